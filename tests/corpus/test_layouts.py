import math

import numpy as np
import pytest
import soundfile

from brogue.corpus.layouts import read_corpus
from brogue.corpus.sound import read_sound
from brogue.errors import BrogueError


def make(root, files):
    for name, text in files.items() if isinstance(files, dict) else ((f, "") for f in files):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def described(root, path=None):
    return {
        each.path.relative_to(root).as_posix(): (each.speaker, each.accent, each.split, each.text)
        for each in read_corpus(path or root)
    }


def test_a_folder_with_a_manifest_is_that_manifest(tmp_path):
    make(tmp_path, {"Manifest.TSV": "path\taccent\naudio/a.wav\tirish\n", "audio/a.wav": ""})
    assert described(tmp_path) == {"audio/a.wav": (None, "irish", None, None)}


def test_a_folder_per_label_knows_only_speakers_that_have_a_folder(tmp_path):
    make(tmp_path, ["irish/a.WAV", "irish/._a.WAV", "irish/notes.txt", "welsh/1/day2/b.mp3"])
    (tmp_path / "welsh/1/loop").symlink_to(tmp_path / "welsh")
    assert described(tmp_path) == {
        "irish/a.WAV": (None, "irish", None, None),
        "welsh/1/day2/b.mp3": ("welsh/1", "welsh", None, None),
    }


def test_label_folders_may_lie_under_splits(tmp_path):
    make(tmp_path, ["Train/irish/ann/a.wav", "test/irish/bo/b.wav"])
    assert described(tmp_path) == {
        "Train/irish/ann/a.wav": ("irish/ann", "irish", "train", None),
        "test/irish/bo/b.wav": ("irish/bo", "irish", "test", None),
    }


@pytest.mark.parametrize("column", ["accent", "accents"])
def test_common_voice_puts_validated_clips_on_their_speakers_side(tmp_path, column):
    header = f"client_id\tpath\tsentence\tup_votes\tdown_votes\tage\tgender\t{column}\tlocale\n"
    india = "India and South Asia (India, Pakistan, Sri Lanka)"
    rows = [
        f'c1\ta.mp3\t"Go, she said.\t2\t0\t\t\t{india}\ten\n',
        "c2\tb.mp3\tYes.\t2\t0\t\t\tIrish English\ten\n",
        "c2\tc\tNo.\t2\t0\t\t\t\ten\n",
    ]
    tables = {"en/validated.tsv": header + "".join(rows), "en/test.tsv": header + rows[1]}
    make(tmp_path, {**tables, "en/clips/a.mp3": ""})
    expected = {
        "en/clips/a.mp3": ("c1", india, "train", '"Go, she said.'),
        "en/clips/b.mp3": ("c2", "Irish English", "test", "Yes."),
        "en/clips/c.mp3": ("c2", None, "test", "No."),
    }
    assert described(tmp_path) == described(tmp_path, tmp_path / "en") == expected
    assert list(described(tmp_path, tmp_path / "en/test.tsv")) == ["en/clips/b.mp3"]


def test_timit_in_either_case_with_converted_copies(tmp_path):
    make(
        tmp_path,
        {
            "TIMIT/TRAIN/DR1/FCJF0/SA1.WAV": "",
            "TIMIT/TRAIN/DR1/FCJF0/SA1.WAV.wav": "",
            "TIMIT/TRAIN/DR1/FCJF0/SA1.TXT": "0 46797 She had your dark suit.\n",
            "TIMIT/TRAIN/DR1/FCJF0/SA1.PHN": "",
            "TIMIT/test/dr5/mbpm0/sx407.wav": "",
            "TIMIT/DOC/PROMPTS.TXT": "",
        },
    )
    assert list(described(tmp_path).values()) == [
        ("fcjf0", "new-england", "train", "She had your dark suit."),
        ("mbpm0", "southern", "test", None),
    ]
    assert [each.columns["sex"] for each in read_corpus(tmp_path)] == ["female", "male"]


def test_l2_arctic_names_first_languages_and_keeps_a_speakers_story_with_them(tmp_path):
    make(
        tmp_path,
        {
            "ABA/wav/arctic_a0001.wav": "",
            "ABA/transcript/arctic_a0001.txt": "Author of the danger trail",
            "TNI/TNI/wav/arctic_a0001.wav": "",
            "suitcase_corpus/wav/aba.wav": "",
        },
    )
    assert list(described(tmp_path).values()) == [
        ("ABA", "arabic", None, "Author of the danger trail"),
        ("TNI", "hindi", None, None),
        ("ABA", "arabic", None, None),
    ]


def test_kaldi_segments_give_their_part_of_their_channel(tmp_path):
    ramp = np.linspace(0, 0.5, 48_000)
    soundfile.write(tmp_path / "call.sph", np.stack([ramp, -ramp], 1), 16_000, format="NIST")
    files = {
        "wav.scp": "A call.sph\nB /opt/sph2pipe -f wav -p -c 2 call.sph |\n",
        "segments": "u1 A 0.0 1.0 0\nu2 B 1.5 -1\nu3 B 9 10\n",
        "utt2spk": "u1 ann\nu2 bo\nu3 bo\n",
        "spk2utt": "ann u1\nbo u2 u3\n",
        "spk2accent": "ann irish\nbo welsh\n",
        "spk2gender": "ann f\nbo m\n",
        "text": "u1 HELLO THERE\nu2\n",
    }
    make(tmp_path / "data/train", files)
    first, second, late = read_corpus(tmp_path / "data")
    assert (first.speaker, first.accent, first.split) == ("ann", "irish", "train")
    assert (first.text, first.columns["gender"], second.span) == (
        "HELLO THERE",
        "f",
        (1.5, math.inf),
    )
    np.testing.assert_allclose(read_sound(first).samples, ramp[:16_000], atol=1e-4)
    np.testing.assert_allclose(read_sound(second).samples, -ramp[24_000:], atol=1e-4)
    with pytest.raises(BrogueError, match=r"ends at 3\.0 s"):
        read_sound(late)


def test_kaldi_speakers_named_after_their_utterances_are_unknown(tmp_path):
    scp = "u1 flac -c -d -s a.flac |\nu2 sox b.mp3 -t wav -r 16000 - |\n"
    make(tmp_path, {"wav.scp": scp, "utt2spk": "u1 u1\nu2 u2\n", "utt2lang": "u1 ga\nu2 cy\n"})
    assert described(tmp_path) == {
        "a.flac": (None, "ga", None, None),
        "b.mp3": (None, "cy", None, None),
    }


@pytest.mark.parametrize("command", ["touch {} |", "sox a.wav -t wav - speed 0.9 |"])
def test_kaldi_commands_are_never_run(tmp_path, command):
    make(tmp_path, {"wav.scp": f"u1 {command.format(tmp_path / 'ran')}\n"})
    with pytest.raises(BrogueError, match="'u1' is a command"):
        read_corpus(tmp_path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("segment", ["u1 A 2 1", "u1 Z 0 1", "u1 A zero 1", "u1 A 0"])
def test_a_bad_kaldi_segment_is_named(tmp_path, segment):
    make(tmp_path, {"wav.scp": "A a.wav\n", "segments": segment})
    with pytest.raises(BrogueError, match=f"'{segment}' is no segment"):
        read_corpus(tmp_path)


def test_a_folder_without_labels_says_how_to_give_them(tmp_path):
    make(tmp_path, ["a.wav"])
    with pytest.raises(BrogueError, match="folder of its own"):
        read_corpus(tmp_path)
