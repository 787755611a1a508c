"""Markdown for results, and verdicts that follow from their intervals."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from brogue.lab.intervals import Interval


@dataclass(frozen=True)
class Claim:
    statement: str
    evidence: str
    verdict: str


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[str]
    claims: Sequence[Claim] = field(default_factory=tuple)

    @property
    def anchor(self) -> str:
        """As GitHub names a heading."""
        return re.sub(r"[^\w -]", "", self.title.lower()).replace(" ", "-")


def percent(interval: Interval, sign: str = "") -> str:
    return format(Interval(*(100 * end for end in vars(interval).values())), f"{sign}.1f")


def points(difference: Interval) -> str:
    return percent(difference, "+")


def beats(statement: str, difference: Interval) -> Claim:
    """A claim that a paired difference is above zero."""
    verdict = "Holds" if difference.low > 0 else "Reversed" if difference.high < 0 else "Not shown"
    return Claim(statement, f"{points(difference)} points", verdict)


def reaches(statement: str, accuracies: Sequence[Interval], goals: Sequence[float]) -> Claim:
    """A claim that each measured figure, without its interval, is at least its goal."""
    met = sum(100 * each.value >= goal for each, goal in zip(accuracies, goals, strict=True))
    verdict = {len(goals): "Reached", 0: "Not reached"}.get(met, f"{met} of {len(goals)} reached")
    return Claim(statement, ", ".join(f"{100 * each.value:.1f}" for each in accuracies), verdict)


def prose(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), 100, break_on_hyphens=False)


def table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
