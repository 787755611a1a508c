"""Voice identification and emotion on `test` speakers through a telephone line, and their cost."""

import argparse
import time
from pathlib import Path

import numpy as np

from benchmarks.material import rows_of
from brogue import Router
from brogue.audio.reading import read_audio
from brogue.audio.telephone import Line
from brogue.corpus.manifest import read_manifest
from brogue.hearing.voices import voice_model
from brogue.lab.bundled.voice_samples import choose_samples, voices_of
from brogue.lab.bundled.voice_training import ENROLLED_RECORDINGS, equal_error_rate, trials
from brogue.lab.intervals import balanced_accuracy_interval, bootstrap
from brogue.lab.workers import Workers

RESAMPLES = 300
TIMED_CLIPS = 30


def voices(data: Path, router: Router) -> None:
    with Workers() as workers:
        heard = voices_of(choose_samples(data, "test"), "small", workers)
    model = voice_model(router.encoder.model.weights)
    print("| Corpus | Enrolled from | Equal error rate | Impostors pass | Owners pass |")
    for corpus in (None, *sorted({sample.corpus for sample in heard})):
        chosen = {one: voice for one, voice in heard.items() if corpus in (None, one.corpus)}
        for enrolled in (ENROLLED_RECORDINGS, 1)[: 1 if corpus else 2]:
            row = verification(*trials(model, chosen, enrolled), model.strict)
            print(f"| {corpus or 'all'} | {enrolled} | {row} |", flush=True)


def verification(scores: np.ndarray, genuine: np.ndarray, who: np.ndarray, strict: float) -> str:
    statistics = (
        lambda rows: equal_error_rate(scores[rows], genuine[rows]),
        lambda rows: np.mean(scores[rows][~genuine[rows]] >= strict),
        lambda rows: np.mean(scores[rows][genuine[rows]] >= strict),
    )
    return " | ".join(f"{bootstrap(one, who, resamples=RESAMPLES):.1%}" for one in statistics)


def emotion(data: Path, router: Router) -> None:
    rows = rows_of(data, "crema-d")
    verdicts = [router.accent(Line().transmit(read_audio(row.path))).emotion for row in rows]
    best = np.array([verdict.best if verdict else "" for verdict in verdicts])
    truth = np.array([row.columns["emotion"] for row in rows])
    accuracy = balanced_accuracy_interval(truth, best, [row.voice for row in rows])
    print(f"Emotion, {len(rows)} recordings: {accuracy:.1%}")
    calls = read_manifest(data / "harper-valley" / "manifest.csv")
    labels = [router.accent(read_audio(call.path).excerpt(0, 20)).emotion.label for call in calls]
    print("Routine bank calls:", {label: labels.count(label) for label in set(labels)})


def cost(data: Path, router: Router) -> None:
    rows = read_manifest(data / "speechocean762" / "manifest.csv")[-TIMED_CLIPS - 1 :]
    plain, seconds = Router(), []
    for audio in (Line().transmit(read_audio(row.path)) for row in rows):
        times = [time.perf_counter()]
        for each in (plain, router):
            each.route(audio)
            times.append(time.perf_counter())
        seconds.append(np.diff(times))
    timed = np.array(seconds[1:])  # The first clip loads the models.
    added = bootstrap(lambda n: timed[n, 1].sum() / timed[n, 0].sum() - 1, range(TIMED_CLIPS))
    print(f"Language, emotion and voice together add {added:.1%} to `route`")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    data, router = parser.parse_args().data, Router(emotion=True)
    voices(data, router)
    emotion(data, router)
    attentive = Router(emotion=True, languages=["en", "fr"])
    attentive.listener.hears_voices = True
    cost(data, attentive)


if __name__ == "__main__":
    main()
