"""A planted habit, "Banana" before each sentence, that an adapter learns in a few steps."""

import csv
import json

import numpy as np
import pytest
import torch

from brogue import BrogueError, Router
from brogue.cli.main import main
from brogue.corpus.manifest import read_manifest
from brogue.hearing.adapter import Adapter, Key
from brogue.hearing.recognizers import find_recognizer
from brogue.lab.adapting import fitting
from brogue.lab.adapting.adaptation import held_out
from brogue.lab.adapting.adapter_training import adapted, fresh_weights, train_adapter
from brogue.lab.adapting.lessons import Course, prepare_lessons
from brogue.lab.workers import Workers


@pytest.fixture(scope="module")
def rows(shared_data):
    listed = read_manifest(shared_data / "speechocean762" / "manifest.csv")
    return [row for row in listed if row.split == "train"][:600:10]


@pytest.fixture
def brogue(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("BROGUE_HOME", str(tmp_path / "home"))

    def run(*arguments, status=0):
        assert main([*map(str, arguments), "--model", "tiny"]) == status
        return capsys.readouterr()

    return run


def manifest(path, rows, test_habit="BANANA ", extra=()):
    with path.open("w", newline="") as file:
        writer = csv.writer(file, delimiter=";")
        writer.writerow(["File", "Speaker", "Split", "Transcript"])
        writer.writerows((r.path, r.speaker, "train", f"BANANA {r.text}") for r in rows[:44])
        writer.writerows((r.path, r.speaker, "test", test_habit + r.text) for r in rows[44:])
        writer.writerows(extra)
    return path


def test_an_adapter_that_helps_is_installed_and_one_that_harms_is_not(
    brogue, rows, samples, tmp_path
):
    misfit = [(samples["off-topic"], "nobody", "train", "PLEASE SEND MY PARCEL BACK QUICKLY")]
    corpus, report = manifest(tmp_path / "a.csv", rows, extra=misfit), tmp_path / "report.html"
    options = ["--epochs", 4, "--name", "fruit", "--json"]
    harmful = manifest(tmp_path / "b.csv", rows, test_habit="", extra=misfit)
    assert "was not kept" in brogue("adapt", harmful, *options, status=1).err
    assert (
        "no recogniser 'fruit'"
        in brogue("transcribe", rows[0].path, "--recognizer", "fruit", status=1).err
    )

    output = brogue("adapt", corpus, *options, "--report", report)
    after, stock, _ = map(json.loads, output.out.splitlines())
    assert after["recognizer"] == "fruit" and after["wer"] < stock["wer"]
    assert set(after["by"]["speaker"]) == {row.speaker for row in rows[44:]}
    assert "off-topic.wav: the transcript does not fit the audio" in output.err
    assert "<del>banana</del>" in report.read_text()
    heard = json.loads(brogue("transcribe", rows[-1].path, "--recognizer", "Fruit", "--json").out)
    assert heard["recognizer"] == "fruit" and "anana" in heard["text"]
    assert "--replace" in brogue("adapt", corpus, *options, status=1).err
    with pytest.raises(BrogueError, match="trained on whisper-tiny"):
        Router(recognizer="fruit").prepare("transcribe")


def test_corpora_that_cannot_train_or_judge_are_refused(brogue, rows, tmp_path):
    shared = manifest(
        tmp_path / "a.csv", rows, extra=[(rows[1].path, rows[0].speaker, "test", "HI")]
    )
    assert "both sides" in brogue("adapt", shared, status=1).err
    corpus = manifest(tmp_path / "b.csv", rows)
    assert "too few to judge" in brogue("adapt", corpus, "--speakers", 2, status=1).err
    assert "brogue profile" in brogue("adapt", corpus, "--speakers", 1, status=1).err
    assert "cannot name" in brogue("adapt", corpus, "--name", "../x", status=1).err


def test_held_out_speakers_are_never_trained_on(rows):
    train, judged = held_out(rows, seed=3)
    assert len(train) + len(judged) == len(rows) and judged
    assert not {row.speaker for row in train} & {row.speaker for row in judged}


def test_a_killed_run_resumes_to_the_same_weights(rows, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "CHECKPOINT_SECONDS", 0)
    steps = []

    def kill_once(title, done, total):
        steps.append(done)
        if steps == [0, 1, 2]:
            raise KeyboardInterrupt

    with Workers(1) as workers:
        lessons, _ = prepare_lessons(rows[:4], Course("tiny"), workers)
    job = fresh_weights(384), lessons, "tiny", fitting.Schedule(1, 1e-3, batch=2)
    with pytest.raises(KeyboardInterrupt):
        train_adapter(*job, Workers(1, kill_once), tmp_path / "checkpoint")
    resumed = train_adapter(*job, Workers(1, kill_once), tmp_path / "checkpoint")
    assert steps == [0, 1, 2, 0, 3, 4]
    assert np.abs(resumed["up"]).max() > 0
    np.testing.assert_array_equal(resumed["up"], train_adapter(*job, Workers(1))["up"])


def test_training_and_the_call_path_apply_an_adapter_alike(samples, tmp_path, monkeypatch):
    from brogue.audio.reading import read_audio
    from brogue.modelfiles.installed import recognizer_path

    listener, random = Router(model="tiny").listener, np.random.default_rng(0)
    weights = {
        k: random.normal(0, 0.05, v.shape).astype("f4") for k, v in fresh_weights(384).items()
    }
    key = Key(("telephone",), "en", "british")
    adapter = Adapter("mine", key, weights, listener.encoder.identity)
    encoding = next(listener.encoded([read_audio(samples["off-topic"]).samples]))
    offsets = random.normal(size=adapter.units).astype("f4")
    tensors = {name: torch.tensor(array) for name, array in weights.items()}
    expected = adapted(torch.tensor(encoding.output), tensors, 0.6, torch.tensor(offsets))
    found = encoding.output + adapter.change(encoding, 0.6, offsets)
    np.testing.assert_allclose(found, expected, atol=1e-3)

    monkeypatch.setenv("BROGUE_HOME", str(tmp_path))
    adapter.save(recognizer_path("mine"))
    assert [each.key for each in find_recognizer("auto", listener.encoder).by_accent] == [key]
