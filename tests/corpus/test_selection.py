from collections import Counter
from pathlib import Path

import pytest

from brogue.corpus.manifest import Recording
from brogue.corpus.selection import Selection, labels_of, select, shuffle_labels, voices_of
from brogue.errors import BrogueError

CORPUS = [
    Recording.of(
        Path(f"{accent}{speaker}_{take}.wav"),
        {"accent": accent, "speaker": f"{accent}{speaker}", "sex": "fm"[speaker % 2]},
    )
    for accent in ("irish", "welsh", "scots")
    for speaker in range(10)
    for take in range(3)
]


def test_accents_speakers_and_recordings_are_drawn_by_seed():
    def drawn(seed):
        return select(CORPUS, Selection("accent", ("Irish", "welsh"), 4, 2, seed=seed))

    assert Counter(labels_of(drawn(0))) == {"irish": 8, "welsh": 8}
    assert set(Counter(voices_of(drawn(0))).values()) == {2}
    assert drawn(0) == drawn(0) != drawn(1)


def test_more_speakers_or_accents_only_add_to_a_draw():
    few = select(CORPUS, Selection(accents=("welsh",), speakers=3))
    assert set(few) < set(select(CORPUS, Selection(speakers=5)))


def test_any_column_can_be_the_label_or_a_filter():
    chosen = select(CORPUS, Selection(label="Sex", where=(("accent", "irish"),)))
    assert Counter(labels_of(chosen)) == {"f": 15, "m": 15}


def test_a_pattern_finds_speakers_in_file_names():
    nameless = [Recording(each.path, accent=each.accent) for each in CORPUS]
    assert voices_of(select(nameless, Selection(speaker_pattern="^(.+)_"))) == voices_of(CORPUS)


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        (Selection(accents=("irsh",)), "no row has the accent irsh. Choose from irish, welsh"),
        (Selection(label="age"), "no 'age' column.*accent, sex, speaker"),
        (Selection(speaker_pattern="("), "pattern is wrong"),
        (Selection(speaker_pattern="-"), "finds nothing in 'irish0_0'"),
    ],
)
def test_a_wrong_choice_names_the_right_ones(selection, message):
    with pytest.raises(BrogueError, match=message):
        select(CORPUS, selection)


def test_shuffling_moves_labels_between_whole_speakers():
    shuffled = shuffle_labels(CORPUS, seed=0)
    assert Counter(labels_of(shuffled)) == Counter(labels_of(CORPUS))
    assert len({(each.speaker, each.accent) for each in shuffled}) == 30
    assert sum(a.accent == b.accent for a, b in zip(shuffled, CORPUS, strict=True)) < 45


def test_a_stray_capital_in_another_label_column_makes_no_new_class():
    stray = Recording.of(Path("stray.wav"), {"speaker": "stray", "sex": "F"})
    assert set(labels_of(select([*CORPUS, stray], Selection("sex")))) == {"f", "m"}
