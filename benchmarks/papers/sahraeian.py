"""Sahraeian's tables of phone accuracy after adapting to a speaker, and their extensions."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from benchmarks.papers.page import Section, beats, percent, points, prose, reaches, table
from benchmarks.phones import TRAINING, rows_of, trained
from brogue.lab.intervals import Interval
from brogue.lab.phones.adapting import Declined, adapt_channel
from brogue.lab.phones.scoring import rate, word_errors
from brogue.lab.phones.utterances import Utterance, pronounceable, read_utterances
from brogue.lab.workers import Workers
from brogue.modelfiles.cache import cache_folder, replacing
from brogue.phones.acoustic import AcousticModel
from brogue.phones.adaptation import estimate_transform, realigned, speaker_space
from brogue.phones.bigram import bigram
from brogue.phones.eigenspace import Eigenspace
from brogue.phones.estimation import Lesson, align_all
from brogue.phones.lexicon import english
from brogue.phones.mllr import transformed, with_one_class
from brogue.phones.network import Network, build_network
from brogue.phones.search import Beam, search

CHANNEL, MODEL = "telephone", "telephone/pooled"
PHONE_WEIGHT, PHONE_BEAM = 6.0, Beam(40, 1000)  # chosen on held-out training speakers
AMOUNTS = (1, 2, 3, 5)  # utterances
EIGENVOICES = (1, 3, 6, 13, 24, 48)
TITLES = {
    "mllr": "Plain MLLR",
    "ml": "Eigenspace, ML",
    "mce": "Eigenspace, MCE",
    "ga": "Eigenspace, GA from a random population",
    "ga-seeded": "Eigenspace, GA seeded with ML",
    "map": "Eigenspace as a prior (`map`)",
}
PAPER = {"ml": "+0.40, +0.72", "mce": "+1.56, +1.57", "ga": "+1.26"}
SLOW = ("mce", "ga", "ga-seeded")


@dataclass(frozen=True)
class Condition:
    """`method` may also be none, or guarded: `map` with the command's right to decline."""

    method: str
    utterances: int = 2
    one_class: bool = True
    voices: int | None = None


class Experiment:
    """Each speaker's even utterances adapt for the odd ones, and the odd for the even."""

    def __init__(self, data: Path, workers: Workers) -> None:
        self.data, self.workers = data, workers
        self.acoustics = trained(data, workers)
        self.folder = cache_folder() / "papers" / "sahraeian" / self.acoustics.identity
        self.test = self._utterances(TRAINING[:2], "test")
        self.speakers = [each.recording.voice for each in self.test]
        self.lessons = self._lessons(self.test)
        self.said = [
            [self.acoustics.phones[p] for p in (a.phones if a else lesson.phones) if p]
            for lesson, a in zip(self.lessons, align_all(self.model, self.lessons), strict=True)
        ]
        self.lengths = np.array([len(phones) for phones in self.said])

    @property
    def model(self) -> AcousticModel:
        return self.acoustics.models[MODEL]

    def errors(self, condition: Condition) -> np.ndarray:
        path = self.folder / f"{'-'.join(map(str, vars(condition).values()))}.npy"
        if not path.is_file():
            self.workers.progress(str(condition), 0, len(self.test))
            errors = self._measured(condition)
            with replacing(path) as partial, partial.open("wb") as file:
                np.save(file, errors)
        return np.load(path)

    def gain(self, condition: Condition, over: Condition | None = None) -> Interval:
        saved = self.errors(over or Condition("none")) - self.errors(condition)
        return rate(saved, self.lengths, self.speakers)

    def accuracy(self, condition: Condition) -> Interval:
        return rate(self.lengths - self.errors(condition), self.lengths, self.speakers)

    def speakers_worse(self, condition: Condition) -> int:
        codes = np.unique(self.speakers, return_inverse=True)[1]
        extra = self.errors(condition) - self.errors(Condition("none"))
        return int((np.bincount(codes, extra) > 0).sum())

    def _measured(self, condition: Condition) -> np.ndarray:
        rows, errors = defaultdict(list), np.zeros(len(self.test), int)
        for row, speaker in enumerate(self.speakers):
            rows[speaker].append(row)
        for own in rows.values():
            for given, tested in ((own[::2], own[1::2]), (own[1::2], own[::2])):
                model = self._adapted(condition, given[: condition.utterances])
                for row in tested:
                    errors[row] = word_errors(self.said[row], self._phones(model, row))
        return errors

    def _adapted(self, condition: Condition, rows: Sequence[int]) -> AcousticModel:
        model, space, method = self.model, self.acoustics.eigenspaces[MODEL], condition.method
        if method == "guarded":
            pooled = replace(self.acoustics, models={MODEL: model})
            given, how = [self.test[row] for row in rows], ("map", None, lambda warning: None)
            with suppress(Declined):
                found = adapt_channel(given, CHANNEL, pooled, english(), *how)
                return transformed(model, found.transform)
        if method in ("none", "guarded"):
            return model
        if condition.one_class:
            model, space = with_one_class(model), self._one_class_space
        evidence = realigned(
            method, model, [self.lessons[r] for r in rows], space, condition.voices
        )
        return transformed(model, estimate_transform(method, evidence, space, condition.voices))

    def _phones(self, model: AcousticModel, row: int) -> list[str]:
        emissions = model.emissions(self.lessons[row].frames)
        path = search(self._phone_loop, emissions, model.moves, PHONE_BEAM, every_phone=False)
        return [self.acoustics.phones[phone] for phone in self._phone_loop.phones[path.nodes]]

    @cached_property
    def _training(self) -> list[Utterance]:
        return self._utterances(TRAINING, "train")

    @cached_property
    def _phone_loop(self) -> Network:
        phones = self.acoustics.phones
        spelt = ([p for word in each.words for p in english()[word][0]] for each in self._training)
        alone = {phone: [(phone,)] for phone in phones}
        return build_network(bigram(spelt, phones[1:]), alone, phones, PHONE_WEIGHT)

    @cached_property
    def _one_class_space(self) -> Eigenspace:
        lessons = self._lessons(self._training)
        rows = zip(self._training, lessons, align_all(self.model, lessons), strict=True)
        fitting = [((n.frames, a.states), u.recording.speaker) for u, n, a in rows if a and a.fits]
        return speaker_space(with_one_class(self.model), *zip(*fitting, strict=True))

    def _utterances(self, corpora: Sequence[str], split: str) -> list[Utterance]:
        heard = read_utterances(rows_of(self.data, corpora, split), None, self.workers)[0]
        return [each for each in pronounceable(heard, english())[0] if CHANNEL in each.channels]

    def _lessons(self, utterances: Sequence[Utterance]) -> list[Lesson]:
        normaliser, phones = self.acoustics.normalisers[CHANNEL], self.acoustics.phones
        return [
            Lesson.of(each.channels[CHANNEL].frames(normaliser), each.words, english(), phones)
            for each in utterances
        ]


def section(data: Path, workers: Workers) -> Section:
    run = Experiment(data, workers)
    amounts = [f"{n} utterance{'s' * (n > 1)}" for n in AMOUNTS]
    best, guarded = Condition("map", one_class=False), Condition("guarded", one_class=False)
    plain, count = Condition("mllr"), len(set(run.speakers))

    def gains(method: str, one_class: bool) -> list[str]:
        skipped = method in SLOW and not one_class
        return [
            "" if skipped and n != 2 else points(run.gain(Condition(method, n, one_class)))
            for n in AMOUNTS
        ]

    def by_voices(method: str, one_class: bool) -> list[str]:
        return [points(run.gain(Condition(method, 2, one_class, n))) for n in EIGENVOICES]

    classes = run.model.classes.max() + 1
    parts = [
        prose(f"""TIMIT is not available here. In its place, the pooled telephone model of
            [phones.md](phones.md) hears {len(run.test)} utterances by {count} unseen speakers of
            speechocean762 and LibriSpeech through the simulated phone line, with a phone bigram.
            Each speaker's even utterances adapt for the odd ones, and the odd for the even. The
            reference speakers are the training speakers."""),
        prose(f"""Phone accuracy is one less the share of substitutions, deletions and insertions.
            Unadapted it is **{percent(run.accuracy(Condition("none")))}**, against the paper's
            72.4: the band is narrow, most speakers are learners, and the truth is the dictionary's
            phones and not a phonetician's. The tables give the gain in points."""),
        "### One matrix for each speaker, as published",
        prose("""ML, MCE and GA use 13 eigenvoices. Plain MLLR has a ridge towards no change, tuned
            on held-out training speakers. The paper has neither it nor `map`."""),
        table(
            ["Method", *amounts, "The paper: 2, 3"],
            ([title, *gains(m, True), PAPER.get(m, "")] for m, title in TITLES.items()),
        ),
        f"### A matrix for each of {classes} classes of phone, as `brogue phones adapt` does",
        table(
            ["Method", *amounts],
            (
                [title, *gains(method, False)]
                for method, title in (TITLES | {"guarded": "`map`, free to decline"}).items()
            ),
        ),
        prose(f"""From two utterances, {run.speakers_worse(guarded)} of the {count} speakers score
            lower under the command's default, {run.speakers_worse(best)} if it may not decline, and
            {run.speakers_worse(plain)} under plain MLLR with one matrix. Each has only about
            {run.lengths.sum() / count:.0f} test phones, so small losses may be chance."""),
        "### The number of eigenvoices, from two utterances",
        table(
            ["Method", *map(str, EIGENVOICES)],
            [
                ["ML, one matrix", *by_voices("ml", True)],
                [f"ML, {classes} matrices", *by_voices("ml", False)],
                [f"`map`, {classes} matrices", *by_voices("map", False)],
            ],
        ),
    ]
    ml, mce, ga, seeded = map(Condition, ("ml", *SLOW))
    claims = [
        beats("Eigenspace MLLR by ML helps from two utterances", run.gain(ml)),
        reaches("By MCE it gains the paper's 1.56 points", [run.gain(mce)], [1.56]),
        beats("MCE beats ML", run.gain(mce, over=ml)),
        beats("GA beats ML", run.gain(ga, over=ml)),
        beats("Seeding helps the GA", run.gain(seeded, over=ga)),
        beats("A third utterance helps ML", run.gain(Condition("ml", 3), over=ml)),
        beats("Eigenspace MLLR by ML beats plain MLLR", run.gain(ml, over=plain)),
        reaches("Extension: `map` with classes gains 1.5 points", [run.gain(best)], [1.5]),
        beats("Extension: it beats plain MLLR with one matrix", run.gain(best, over=plain)),
        beats(
            "Extension: it beats plain MLLR with the same classes",
            run.gain(best, over=Condition("mllr", one_class=False)),
        ),
    ]
    return Section("Sahraeian: adapting to a speaker", parts, claims)
