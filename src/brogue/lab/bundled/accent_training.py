"""Fits a bundled accent model, and calibrates it on unseen speakers and unseen words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from brogue.corpus.folds import speaker_folds
from brogue.hearing.accent import AccentModel, Evidence
from brogue.hearing.features import ENCODER_POOLS
from brogue.lab.bundled.accent_recipe import PRIOR, UNLISTED, Recipe
from brogue.lab.bundled.pieces import Piece, Take
from brogue.lab.bundled.views import CLEAN, LATE, LINE
from brogue.methods.calibration import fit_calibration
from brogue.methods.pooled_head import CORPUS_COLUMN, PooledHead

CALIBRATION_FOLDS = 3
PARAGRAPH_CORPORA = ("saa", "saa-rare")  # everyone reads the same words
NO_SPEAKER_IDS = "commonvoice-v1"  # cannot be held out, so it is never scored


def train_accent_model(
    pieces: Sequence[Piece], recipe: Recipe, encoder: Mapping[str, str] | None = None
) -> AccentModel:
    held_out: dict[Take, Evidence] = {}
    for train, test in piece_folds(pieces, recipe, CALIBRATION_FOLDS):
        known = [piece for piece in test if recipe.label(piece.take.recording) != UNLISTED]
        whole = [piece for piece in known if _is_whole(piece.take)]
        head, early = fit_head(train, recipe), without_late_words(train)
        held_out |= evidence_by_take(head, whole)
        # Scores on the paragraph that a head has learnt would make it too sure of other words.
        if late := [piece for piece in known if piece.take.view == LATE]:
            head = head if len(early) == len(train) else fit_head(early, recipe)
            held_out |= evidence_by_take(head, late)
    head = fit_head(pieces, recipe)
    classes = head.classes_.tolist()
    seconds = np.array([evidence.seconds for evidence in held_out.values()])
    calibration = fit_calibration(
        np.array([evidence.total for evidence in held_out.values()]) / seconds[:, None],
        np.array([classes.index(recipe.label(take.recording)) for take in held_out]),
        seconds,
        prior=np.array([PRIOR.get(label, 1.0) for label in classes]),
        unlisted=UNLISTED in classes,
    )
    card = {"method": "encoder", "name": recipe.name, "licence": recipe.licence}
    return AccentModel(head, ENCODER_POOLS, calibration, encoder, card)


def fit_head(pieces: Sequence[Piece], recipe: Recipe) -> PooledHead:
    used = [piece for piece in pieces if piece.take.view != LATE]
    return PooledHead().fit(
        [piece.pools for piece in used],
        [recipe.label(piece.take.recording) for piece in used],
        speakers=[piece.take.recording.voice for piece in used],
        columns={CORPUS_COLUMN: [_origin(piece.take) for piece in used]},
    )


def without_late_words(pieces: Sequence[Piece]) -> list[Piece]:
    """Of the paragraph, only its first half."""
    return [piece for piece in pieces if piece.early or piece.take.corpus not in PARAGRAPH_CORPORA]


def evidence_by_take(head: PooledHead, pieces: Sequence[Piece]) -> dict[Take, Evidence]:
    """The same sums that the call path makes."""
    summed: dict[Take, Evidence] = defaultdict(Evidence)
    for piece in pieces:
        scores = head.decision_function([piece.pools])[0]
        summed[piece.take] += Evidence(scores * piece.seconds, piece.seconds)
    return summed


def piece_folds(
    pieces: Sequence[Piece], recipe: Recipe, count: int
) -> Iterator[tuple[list[Piece], list[Piece]]]:
    """Splits by speaker. Accents without a label are held out whole, as unknown ones would be."""
    fixed = [piece for piece in pieces if piece.take.corpus == NO_SPEAKER_IDS]
    rest = [piece for piece in pieces if piece.take.corpus != NO_SPEAKER_IDS]
    strata, groups = [], []
    for take in (piece.take for piece in rest):
        label = recipe.label(take.recording)
        strata.append(f"{take.corpus} {label}")
        groups.append((label == UNLISTED and take.recording.accent) or take.recording.voice)
    for fold in speaker_folds(strata, groups, count):
        yield fixed + [rest[row] for row in fold.train], [rest[row] for row in fold.test]


def _is_whole(take: Take) -> bool:
    return take.view == LINE or (take.view != LATE and take.corpus not in PARAGRAPH_CORPORA)


def _origin(take: Take) -> str:
    """Wideband counts as a corpus of its own, so that bandwidth tells the head nothing."""
    family = next((name for name in ("saa", "commonvoice") if take.corpus.startswith(name)), None)
    return f"{family or take.corpus} {take.view == CLEAN}"
