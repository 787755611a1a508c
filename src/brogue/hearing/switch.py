"""Chooses a window's adapters from its channel, its language and the accent heard so far."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from brogue.hearing.adapter import Adapter
from brogue.hearing.encoder import Encoding
from brogue.verdict import Verdict

STOCK = "stock"
SHORTEST_SECONDS = 1.0  # of speech; a single word says too little about an accent
# An accent's probability where its adapter starts, and where it is whole. The right adapter gains
# about six times what the wrong one loses.
BLEND_RANGE = (0.05, 0.3)


@dataclass(frozen=True)
class Caller:
    """What is known of a speaker so far."""

    channel: str
    language: str
    accent: Verdict | None = None
    seconds: float = 0.0  # of the speech behind `accent`
    window_seconds: float = 0.0  # of the speech that is to be decoded now


@dataclass(frozen=True)
class Part:
    adapter: Adapter
    share: float = 1.0
    offsets: np.ndarray | float = 0.0


@dataclass(frozen=True)
class Blend:
    """`name` is that of the largest share."""

    name: str = STOCK
    parts: tuple[Part, ...] = ()

    def frames(self, encoding: Encoding) -> np.ndarray:
        changes = (part.adapter.change(encoding, part.share, part.offsets) for part in self.parts)
        return sum(changes, encoding.output)

    def nudged(self, adapter: Adapter, offsets: np.ndarray) -> Blend:
        """With `offsets` on the hidden units of a bundled adapter, be it in the blend or not."""
        same = [part for part in self.parts if part.adapter.same_as(adapter)]
        others = (part for part in self.parts if not part.adapter.same_as(adapter))
        return Blend(self.name, (*others, Part(adapter, sum(p.share for p in same), offsets)))


@dataclass(frozen=True)
class Switch:
    """`fallback` takes the share that no accent claims; without one, that share stays stock."""

    by_accent: Sequence[Adapter] = ()
    fallback: Adapter | None = None

    def choose(self, caller: Caller) -> Blend:
        likely = caller.accent.probabilities if caller.accent else {}
        claims = {
            adapter.key.accent: Part(adapter, _share(likely.get(adapter.key.accent or "", 0.0)))
            for adapter in self.by_accent
            if caller.seconds >= SHORTEST_SECONDS
            and adapter.key.language == caller.language
            and caller.channel in adapter.key.channels
            and caller.window_seconds <= (adapter.key.longest_seconds or np.inf)
        }
        total = sum(part.share for part in claims.values())
        parts = [Part(p.adapter, p.share / max(total, 1)) for p in claims.values() if p.share]
        shares = {part.adapter.name: part.share for part in parts}
        if total < 1 and self.fallback and self.fallback.key.language == caller.language:
            parts.append(Part(self.fallback, 1 - total))
            shares[self.fallback.name] = 1 - total
        elif total < 1:
            shares[STOCK] = 1 - total
        return Blend(max(shares, key=shares.__getitem__), tuple(parts))


def _share(probability: float) -> float:
    return float(np.interp(probability, BLEND_RANGE, (0, 1)))
