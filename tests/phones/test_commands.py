"""`brogue phones` on real speech, with a recogniser trained on twelve speakers."""

import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile

from brogue.audio.clip import Audio
from brogue.audio.reading import read_audio
from brogue.audio.telephone import Line
from brogue.cli.main import main
from brogue.corpus.manifest import read_manifest
from brogue.errors import BrogueError
from brogue.hearing.windows import speech_windows
from brogue.lab.phones import adapting, training
from brogue.modelfiles.format import load_model, save_model
from brogue.modelfiles.installed import recognizer_path
from brogue.phones.lexicon import english, missing_words, words_of
from brogue.phones.recognizer import PhoneRecognizer
from brogue.phones.stored import load_recognizer, save_recognizer
from brogue.verdict import Verdict


def brogue(*arguments):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = main(["phones", *map(str, arguments)])
    return SimpleNamespace(status=status, out=out.getvalue(), err=err.getvalue())


def records(result):
    return [json.loads(line) for line in result.out.splitlines()]


def manifest(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["path", "speaker", "accent", "split", "text"])
        writer.writerows([r.path, r.speaker, r.accent, r.split, r.text] for r in rows)
    return path


def some(data, corpus, split, speakers, each):
    rows = read_manifest(data / corpus / "manifest.csv")
    rows = [r for r in rows if r.split == split and not missing_words(words_of(r.text), english())]
    names = sorted({row.speaker for row in rows})[:speakers]
    return [row for name in names for row in [r for r in rows if r.speaker == name][:each]]


def stretch(row, channel="wideband"):
    audio = read_audio(row.path)
    audio = Line().transmit(audio).resampled(16_000) if channel == "telephone" else audio
    return Audio(next(speech_windows([audio.samples])).samples, 16_000)


@pytest.fixture(scope="module")
def home(shared_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("phones")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BROGUE_HOME", str(folder))
        yield folder


@pytest.fixture(scope="module")
def unseen(shared_data):
    return some(shared_data, "librispeech", "test", 1, 6)


@pytest.fixture(scope="module")
def trained(shared_data, home, unseen):
    native = some(shared_data, "librispeech", "train", 7, 12)
    native[0] = replace(native[0], text="the zzyzzy flurbs")
    native[1] = replace(native[1], text=native[30].text)
    foreign = some(shared_data, "speechocean762", "train", 5, 8)
    corpora = manifest(home / "a.csv", native + unseen), manifest(home / "b.csv", foreign)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(training, "GROUP_SECONDS", 60)
        options = "--name", "small", "--mixtures", 4, "--assume-accent", "british", "--json"
        result = brogue("train", *corpora, *options)
    assert result.status == 0, result.err
    return SimpleNamespace(result=result, native=native, path=recognizer_path("small"))


@pytest.fixture(scope="module")
def menu(trained, home, unseen):
    """The recogniser under a grammar of five of the unseen speaker's six sentences."""
    sentences = " | ".join(f'"{row.text}"' for row in unseen[:5])
    (home / "menu.gram").write_text(f"public <sentence> = {sentences};")
    options = "--name", "menu", "--grammar", home / "menu.gram"
    assert brogue("language", "--recognizer", "small", *options).status == 0
    return recognizer_path("menu")


def test_training_gives_a_model_for_each_channel_and_group_and_names_faulty_files(trained):
    found = {each["model"]: each for each in records(trained.result)}
    assert {name: each["speakers"] for name, each in found.items()} == {
        f"{channel}/{group}": speakers
        for channel in ("telephone", "wideband")
        for group, speakers in {"pooled": 12, "native": 7, "non-native": 5}.items()
    }
    assert found["wideband/native"]["test"]["speakers"] == 1
    unknown, swapped = trained.native[:2]
    assert f"{unknown.path}: the dictionary lacks zzyzzy, flurbs." in trained.result.err
    assert f"{swapped.path}: its transcript does not fit" in trained.result.err
    assert trained.result.err.count("does not fit") < 6


@pytest.mark.parametrize("channel", ["telephone", "wideband"])
def test_a_grammar_hears_its_sentences_and_nothing_else(menu, unseen, channel):
    recognizer = PhoneRecognizer.load(menu)
    heard = [recognizer.transcribe(stretch(row, channel), channel, None)[0] for row in unseen]
    assert heard == [*(row.text.lower() for row in unseen[:5]), ""]


def test_the_switch_goes_by_channel_and_accent_and_falls_back_to_pooled(menu, unseen):
    recognizer, audio = PhoneRecognizer.load(menu), stretch(unseen[0])
    chosen = {
        accent: recognizer.transcribe(audio, "telephone", Verdict(accent, {"american": 1.0}))[1]
        for accent in ("american", "mandarin", "arabic", None)
    }
    groups = "native", "non-native", "pooled", "pooled"
    assert list(chosen.values()) == [f"telephone/{group}" for group in groups]


def test_threads_share_a_recogniser_and_silence_gives_no_words(trained, unseen):
    recognizer = PhoneRecognizer.load(trained.path)
    silences = [Audio(np.zeros(length), 16_000) for length in (0, 100, 32_000)]
    clips = [*silences, Audio(np.full(400, 1e-4), 16_000), *map(stretch, unseen[:3])]

    def heard(audio):
        return recognizer.transcribe(audio, "wideband", None)[0]

    alone = list(map(heard, clips))
    assert [bool(text) for text in alone] == [False] * 4 + [True] * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(heard, clips * 2)) == alone * 2


def test_a_text_sets_the_vocabulary_and_a_dictionary_adds_words(trained, home, unseen):
    first, *rest = words_of(unseen[0].text)
    (home / "words.dict").write_text(f"zorp {' '.join(english()[first][0])}")
    (home / "calls.txt").write_text(f"Zorp {' '.join(rest)}.\nYes, flurb!\n{unseen[1].text}")
    files = "--text", home / "calls.txt", "--dictionary", home / "words.dict"
    result = brogue("language", "--recognizer", "small", "--name", "calls", *files)
    assert "the dictionary lacks flurb." in result.err
    recognizer = PhoneRecognizer.load(recognizer_path("calls"))
    assert recognizer.transcribe(stretch(unseen[0]), "wideband", None)[0].split() == ["zorp", *rest]


def test_alignment_times_words_across_a_long_pause_and_reports_each_faulty_row(
    trained, home, unseen
):
    one, two = (read_audio(row.path) for row in unseen[:2])
    soundfile.write(home / "two.wav", np.r_[one.samples, np.zeros(48_000), two.samples], 16_000)
    soundfile.write(home / "silent.wav", np.zeros(16_000), 16_000)
    (home / "broken.wav").write_text("not audio")
    rows = [
        unseen[1],
        replace(unseen[0], path=home / "two.wav", text=f"{unseen[0].text} {unseen[1].text}"),
        replace(unseen[2], text=unseen[3].text),
        replace(unseen[3], text="zzyzzy"),
        replace(unseen[4], text=""),
        *(replace(unseen[0], path=home / f"{name}.wav") for name in ("silent", "broken", "gone")),
    ]
    result = brogue("align", manifest(home / "align.csv", rows), "--recognizer", "small", "--json")
    alone, joined, *faulty = records(result)
    assert result.status == 1
    assert [each["path"] for each in records(result)] == [str(row.path) for row in rows]
    causes = "not fit", "lacks zzyzzy", "no transcript", "no speech", "not audio", "no such file"
    assert all(cause in each["error"] for cause, each in zip(causes, faulty, strict=True))
    assert [each["word"] for each in joined["words"]] == words_of(rows[1].text)
    for word in joined["words"]:
        assert tuple(phone["phone"] for phone in word["phones"]) in english()[word["word"]]
    assert all(a["start"] < a["end"] <= b["start"] for a, b in pairwise(joined["words"]))
    later = zip(joined["words"][-len(alone["words"]) :], alone["words"], strict=True)
    shifts = [a["start"] - b["start"] for a, b in later]
    assert np.median(shifts) == pytest.approx(one.seconds + 3, abs=0.02)


def test_a_profile_adapts_both_channels_and_only_its_own_recogniser(trained, menu, home, unseen):
    corpus, profile = manifest(home / "me.csv", unseen[1:5]), home / "me.safetensors"
    result = brogue("adapt", corpus, "--recognizer", "small", "-o", profile, "--json")
    assert [each["model"].split("/")[0] for each in records(result)] == ["telephone", "wideband"]
    text, name = PhoneRecognizer.load(menu, profile).transcribe(
        stretch(unseen[0]), "wideband", None
    )
    assert (text, name) == (unseen[0].text.lower(), f"{records(result)[1]['model']}+profile")
    acoustics, language = load_recognizer(trained.path)
    moved = {name: replace(each, means=each.means + 1) for name, each in acoustics.models.items()}
    save_recognizer(home / "other", replace(acoustics, models=moved), language)
    with pytest.raises(BrogueError, match="made for another recogniser"):
        PhoneRecognizer.load(home / "other", profile)


def test_adaptation_declines_and_leaves_an_earlier_profile(trained, home, unseen, monkeypatch):
    (profile := home / "kept.safetensors").write_text("earlier")

    def refusal(rows):
        result = brogue(
            "adapt", manifest(home / "x.csv", rows), "--recognizer", "small", "-o", profile
        )
        assert (result.status, profile.read_text()) == (1, "earlier")
        return result.err

    swapped = refusal([replace(unseen[2], text=unseen[3].text)])
    assert f"{unseen[2].path}: its transcript does not fit" in swapped
    assert f"{unseen[2].path}: 0.0 s of speech is usable" in swapped
    assert "--where speaker=" in refusal([unseen[0], trained.native[5]])
    monkeypatch.setattr(adapting, "held_out_gain", lambda *arguments: -0.01)
    assert "fit worse" in refusal(unseen[:2])


def test_mistakes_are_refused_before_any_training(trained, home, unseen):
    (home / "odd.gram").write_text("public <a> = zzyzzy | 42;")
    (home / "french.dict").write_text("oui w i")
    few = manifest(home / "few.csv", trained.native[2:4])
    gone = manifest(home / "gone.csv", [replace(trained.native[2], path=home / "gone.wav")])
    mistakes = {
        "add --replace": ("train", few, "--name", "small"),
        "cannot name a recogniser": ("train", few, "--name", "../x"),
        "needs at least 30 s": ("train", few, "--name", "new"),
        "gone.wav: there is no such file": ("train", gone, "--name", "new"),
        "lacks zzyzzy, 42": ("train", few, "--name", "new", "--grammar", home / "odd.gram"),
        "Use --split all": ("train", manifest(home / "test.csv", unseen), "--name", "new"),
        "no recogniser 'new'": ("align", few, "--recognizer", "new"),
        "lacks: i, w": (
            "align",
            few,
            "--recognizer",
            "small",
            "--dictionary",
            home / "french.dict",
        ),
    }
    for cause, arguments in mistakes.items():
        result = brogue(*arguments)
        assert result.status == 1 and cause in result.err, cause
    assert not recognizer_path("new").exists()


def test_a_damaged_or_newer_file_is_refused(trained, home):
    file = load_model(trained.path, "phones")
    changes = {"newer brogue": {"metadata": {"layout": 99}}, "damaged": {"arrays": {}}}
    for message, change in changes.items():
        save_model(home / "odd.safetensors", replace(file, **change))
        with pytest.raises(BrogueError, match=message):
            PhoneRecognizer.load(home / "odd.safetensors")
