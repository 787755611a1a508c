"""Accuracy within the groups that a manifest column makes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from brogue.corpus.selection import column_of, labels_of, voices_of
from brogue.lab.intervals import Interval
from brogue.lab.preparation import Corpus
from brogue.lab.study import Assessment

MOST_GROUPS = 8  # rows that a reader can compare; rarer values go together
BANDS = 3  # for a column of many numbers: low, middle and high
BLANK, OTHER = "(blank)", "(other)"


@dataclass(frozen=True)
class Group:
    """`accuracy` is balanced over the `classes` that occur in the group."""

    name: str
    speakers: int
    classes: int
    accuracy: Interval


def breakdown(assessment: Assessment, column: str) -> list[Group]:
    names, decisions = _group_names(assessment.corpus, column), assessment.whole
    present = sorted(set(names[decisions.rows].tolist()), key=_natural_order)
    parts = {name: decisions[names[decisions.rows] == name] for name in present}
    return [
        Group(name, part.speaker_count, len(np.unique(part.truth)), part.accuracy())
        for name, part in parts.items()
    ]


def telling_columns(corpus: Corpus) -> list[str]:
    """Those that divide the corpus into groups, other than the label itself."""
    labels = labels_of(corpus.recordings)
    filled = (name for name, cells in corpus.facts.items() if any(cells) and cells != labels)
    groups = {name: _group_names(corpus, name) for name in filled}
    return [n for n, g in groups.items() if len(set(g)) > 1 and np.mean(g == OTHER) < 0.5]


def _group_names(corpus: Corpus, column: str) -> np.ndarray:
    cells = column_of(corpus.recordings, column)
    if len(set(cells)) <= MOST_GROUPS:
        return np.array([cell or BLANK for cell in cells])
    try:
        return _bands([float(cell.replace(",", ".") or "nan") for cell in cells])
    except ValueError:
        speakers = defaultdict(set)
        for cell, voice in zip(cells, voices_of(corpus.recordings), strict=True):
            speakers[cell].add(voice)
        common = sorted(speakers, key=lambda cell: (-len(speakers[cell]), cell))[:MOST_GROUPS]
        return np.array([(cell or BLANK) if cell in common else OTHER for cell in cells])


def _bands(numbers: Sequence[float]) -> np.ndarray:
    values = np.array(numbers)
    known = np.isfinite(values)
    edges = np.quantile(values[known], np.arange(1, BANDS) / BANDS)
    bands = np.where(known, np.searchsorted(edges, values), -1)
    spans = {band: values[bands == band] for band in set(bands.tolist()) - {-1}}
    names = {band: f"{span.min():g} to {span.max():g}" for band, span in spans.items()}
    return np.array([names.get(band, BLANK) for band in bands.tolist()])


def _natural_order(name: str) -> tuple[bool, float, str]:
    try:
        number = float(name.partition(" ")[0])
    except ValueError:
        number = np.inf
    return name in (BLANK, OTHER), number, name
