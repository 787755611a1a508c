"""The bundled accent recipes, by five folds of speakers with calibration nested inside each.

With --shipped, the shipped models are scored instead, on `test` speakers, and on a noisy line too.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np

from brogue.hearing.accent import AccentModel, find_accent_model
from brogue.hearing.encoder import Encoder
from brogue.lab.bundled.accent_recipe import DEFAULT, OPEN, RECIPES, Recipe
from brogue.lab.bundled.accent_training import (
    evidence_by_take,
    piece_folds,
    train_accent_model,
    without_late_words,
)
from brogue.lab.bundled.pieces import Piece, Take, encoded_pieces
from brogue.lab.bundled.views import CLEAN, LATE, LINE, NOISY
from brogue.lab.intervals import Interval, balanced_accuracy_interval, bootstrap
from brogue.lab.metrics import balancing_weights, expected_calibration_error, recall
from brogue.lab.workers import Workers
from brogue.verdict import Verdict

FOLDS = 5
TEN_LARGEST = set(DEFAULT.labels) - {"australian", "indian"}
THREE = {"american", "british", "indian"}

Verdicts = dict[Take, Verdict]


def judged(model: AccentModel, pieces: list[Piece]) -> Verdicts:
    summed = evidence_by_take(model.method, pieces)
    return {take: model.verdict(evidence) for take, evidence in summed.items()}


def nested(pieces: list[Piece], recipe: Recipe, keep: Callable = list) -> Verdicts:
    verdicts: Verdicts = {}
    for train, test in piece_folds(pieces, recipe, FOLDS):
        verdicts |= judged(train_accent_model(keep(train), recipe), test)
    return verdicts


class Slice:
    """The takes of one corpus and view, of some accents. One without speech counts as wrong."""

    def __init__(self, verdicts: Verdicts, takes: list[Take], corpus: str, view: str, accents=None):
        label = DEFAULT.label
        self.takes = [
            take
            for take in takes
            if (take.corpus, take.view) == (corpus, view)
            and (accents is None or label(take.recording) in accents)
        ]
        found = [verdicts.get(take, Verdict(None, {"": 0.0})) for take in self.takes]
        self.truth = np.array([label(take.recording) for take in self.takes])
        self.best = np.array([verdict.best for verdict in found])
        self.confidence = np.array([verdict.probabilities[verdict.best] for verdict in found])
        self.unsure = np.array([verdict.label is None for verdict in found])
        self.speakers = [take.recording.voice for take in self.takes]

    def accuracy(self) -> Interval:
        return balanced_accuracy_interval(self.truth, self.best, self.speakers)

    def share(self, outcomes: np.ndarray) -> Interval:
        return bootstrap(lambda rows: outcomes[rows].mean(), self.speakers)

    def calibration_error(self, balanced: bool) -> Interval:
        def error(rows: np.ndarray) -> float:
            weights = balancing_weights(self.truth[rows]) if balanced else None
            right = self.truth[rows] == self.best[rows]
            return expected_calibration_error(self.confidence[rows], right, weights)

        return bootstrap(error, self.speakers, self.truth)

    def recalls(self) -> str:
        return ", ".join(f"{k} {v:.0%}" for k, v in recall(self.truth, self.best).items())


def show(name: str, figure: Interval | str, spec: str = ".1%") -> None:
    print(f"| {name} | {figure if isinstance(figure, str) else format(figure, spec)} |", flush=True)


def show_common_voice(verdicts: Verdicts, takes: list[Take]) -> None:
    line, clean = (Slice(verdicts, takes, "commonvoice", view, THREE) for view in (LINE, CLEAN))
    show(f"Common Voice, {len(line.takes)} clips: mean recall", line.accuracy())
    show("  by accent", line.recalls())
    show("  without the line", clean.accuracy())
    show("  calibration error", line.calibration_error(balanced=False), ".3f")
    show("  the same, accents weighted equally", line.calibration_error(balanced=True), ".3f")
    show("  same top label with and without the line", line.share(line.best == clean.best))
    show("  unsure", line.share(line.unsure))


def show_paragraph(verdicts: Verdicts, takes: list[Take], recipe: Recipe) -> None:
    known = TEN_LARGEST & set(recipe.labels)
    whole = Slice(verdicts, takes, "saa", LINE, known)
    show(f"saa, {len(known)} accents, {len(whole.takes)} whole recordings", whole.accuracy())
    show("  by accent", whole.recalls())
    show("  calibration error", whole.calibration_error(balanced=True), ".3f")
    show("  unsure", whole.share(whole.unsure))
    rare = Slice(verdicts, takes, "saa-rare", LINE)
    show(f"saa-rare, {len(rare.takes)} recordings: unsure", rare.share(rare.unsure))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--model", default="small")
    parser.add_argument("--shipped", action="store_true")
    parser.add_argument("--parts", nargs="+", default=[*RECIPES, "unseen"])
    args = parser.parse_args()
    recipes = [recipe for recipe in RECIPES.values() if recipe.name in args.parts]

    def pieces_of(takes: list[Take]) -> list[Piece]:
        with Workers() as workers:
            return encoded_pieces(takes, args.model, workers)

    takes = DEFAULT.takes(args.data)
    if args.shipped:
        tested = [t for t in takes if t.recording.split == "test" and t.view in (LINE, CLEAN)]
        tested = [take for take in tested if take.corpus != "speechocean762"]
        if "noisy" in args.parts:
            tested += [Take(t.corpus, t.recording, NOISY) for t in tested if t.view == LINE]
        for recipe in recipes:
            print(f"\n| {recipe.name}, as shipped | `test` speakers |\n|---|---|")
            model = find_accent_model(recipe.name, Encoder(args.model))
            verdicts = judged(model, pieces_of(tested))
            show_paragraph(verdicts, tested, recipe)
            show_common_voice(verdicts, tested)
            for corpus, accents in (
                ("saa", TEN_LARGEST & set(recipe.labels)),
                ("commonvoice", THREE),
            ):
                if (noisy := Slice(verdicts, tested, corpus, NOISY, accents)).takes:
                    show(f"{corpus} on the noisy line", noisy.accuracy())
        return

    for recipe in recipes:
        print(f"\n| {recipe.name} | Nested folds |\n|---|---|")
        verdicts = nested(pieces_of(recipe.takes(args.data)), recipe)
        show_common_voice(verdicts, takes)
        if recipe is OPEN:  # It has never heard the paragraph, so all of it is a fair test.
            paragraph = [t for t in takes if t.corpus.startswith("saa") and t.view == LINE]
            verdicts = judged(
                find_accent_model(OPEN.name, Encoder(args.model)), pieces_of(paragraph)
            )
        show_paragraph(verdicts, takes, recipe)
    if "unseen" in args.parts:
        print("\n| default, trained on less | Nested folds |\n|---|---|")
        pieces = pieces_of(takes)
        late = Slice(nested(pieces, DEFAULT, without_late_words), takes, "saa", LATE, TEN_LARGEST)
        show("saa, 5 s of the second half, trained on the first", late.accuracy())
        show("  calibration error", late.calibration_error(balanced=True), ".3f")
        show("  unsure", late.share(late.unsure))
        others = [piece for piece in pieces if piece.take.corpus != "speechocean762"]
        mandarin = [piece for piece in pieces if piece.take.corpus == "speechocean762"]
        verdicts = judged(train_accent_model(others, DEFAULT), mandarin)
        for view in sorted({piece.take.view for piece in mandarin}):
            heard = Slice(verdicts, takes, "speechocean762", view)
            show(f"speechocean762 ({view}), Mandarin learnt from saa alone", heard.accuracy())


if __name__ == "__main__":
    main()
