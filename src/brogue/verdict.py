"""A calibrated answer that may be "unsure"."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Verdict:
    """`label` is None when unsure. `probabilities` sum to one and run from most to least likely."""

    label: str | None
    probabilities: dict[str, float]

    @property
    def best(self) -> str:
        """The most likely label, sure or not."""
        return next(iter(self.probabilities))

    @classmethod
    def of(cls, labels: Sequence[str], probabilities: Iterable[float], sure: bool) -> Verdict:
        ranked = sorted(zip(labels, map(float, probabilities), strict=True), key=lambda p: -p[1])
        return cls(ranked[0][0] if sure else None, dict(ranked))
