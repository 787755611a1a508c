from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brogue.corpus.manifest import Recording
from brogue.corpus.selection import labels_of, voices_of
from brogue.lab.protocols import divide, inner_divisions

pytestmark = pytest.mark.usefixtures("kept_workers")


def corpus(speakers_by_accent):
    return [
        Recording(Path(f"{accent}-{speaker}-{take}"), f"{accent}-{speaker}", str(accent))
        for accent, speakers in enumerate(speakers_by_accent)
        for speaker in range(speakers)
        for take in range(2)
    ]


@given(
    st.lists(st.integers(2, 7), min_size=2, max_size=4),
    st.sampled_from(["speaker-folds", "leave-one-speaker-out"]),
    st.integers(0, 9),
)
def test_inner_folds_see_no_outer_test_speaker_and_train_every_class(sizes, protocol, seed):
    recordings = corpus(sizes)
    labels, voices = np.array(labels_of(recordings)), np.array(voices_of(recordings))
    for outer in divide(protocol, recordings, 3, seed):
        for inner in inner_divisions(outer, labels, voices, 3, seed):
            groups = [set(voices[r]) for r in (inner.rows.train, inner.rows.test, outer.rows.test)]
            assert sum(map(len, groups)) == len(set(voices)) == len(set().union(*groups))
            assert set(labels[inner.rows.train]) == set(labels)


@pytest.mark.parametrize("protocol", ["speaker-dependent", "frame-folds"])
@given(frames=st.integers(2, 300))
def test_leaky_protocols_still_never_test_a_training_frame(protocol, frames):
    recordings = corpus([3, 3])
    tested = np.zeros(frames, int)
    for outer in divide(protocol, recordings, None, seed=0):
        train, test = outer.train_part.mask(frames, 5), outer.test_part.mask(frames, 5)
        assert (train != test).all()
        tested += test
        for inner in inner_divisions(outer, labels_of(recordings), voices_of(recordings), 3, 0):
            assert inner.train_part == inner.test_part == outer.train_part
    halves = [0] * (frames - frames // 2) + [1] * (frames // 2)
    assert tested.tolist() == ([1] * frames if protocol == "frame-folds" else halves)


def test_tuning_is_blind_to_the_test_labels(brogue, accented_rows, manifest_of):
    def tuned(rows):
        options = "--methods", "lda", "--tune", "--protocol", "split", "--json"
        return brogue("compare", manifest_of(rows), *options)[1][0]

    other = {"brisk": "slow", "slow": "brisk"}
    swapped = [
        r | {"accent": other[r["accent"]]} if r["split"] == "test" else r for r in accented_rows
    ]
    plain, contrary = tuned(accented_rows), tuned(swapped)
    assert plain["tuned_settings"][0].startswith("lda:components=")
    assert plain["tuned_settings"] == contrary["tuned_settings"]
    assert plain["confusion"] == contrary["confusion"][::-1]
    assert plain["unsure"] == contrary["unsure"]
