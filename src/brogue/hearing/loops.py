"""Spots a decoder that has started to repeat itself."""

from collections.abc import Sequence

LOOP_TOKENS = 24  # so that "0, 0, 0, 0, 0, 0, 0, 0" in a card number is not a loop
LOOP_COPIES = 4  # callers do say a thing two or three times


def loop_start(tokens: Sequence[int], overrun: bool = False) -> int | None:
    """Where the second copy begins, if `tokens` end in a loop.

    `overrun` says that there are more tokens than the speech can hold; two copies then suffice.
    """
    for period in range(1, len(tokens) // 2 + 1):
        matching = 0
        while matching + period < len(tokens) and tokens[~matching] == tokens[~matching - period]:
            matching += 1
        needed = max(2 * period, 8) if overrun else max(LOOP_COPIES * period, LOOP_TOKENS)
        if matching + period >= needed:
            return len(tokens) - matching
    return None
