"""A call as the log keeps it, and as the API and the webhook show it."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import groupby

from brogue.store.masking import CARD_DIGITS, GROUP_DIGITS, mask_cards, mask_turns

LIVE = "live"
INTERRUPTED = "interrupted"  # Its server stopped without ending it.


@dataclass(frozen=True)
class LoggedTurn:
    at: float
    kind: str
    text: str
    reply_ms: float | None = None


@dataclass(frozen=True, kw_only=True)
class LoggedCall:
    id: str
    started: datetime
    seconds: float = 0.0
    transport: str
    caller: str = ""
    called: str = ""
    outcome: str
    detail: str = ""
    request: str = ""
    route: str | None = None
    corrected_route: str | None = None
    route_probabilities: dict[str, float] = field(default_factory=dict)
    target: str | None = None
    asked: bool = False
    reply_ms: float | None = None
    accent: str | None = None
    accent_probabilities: dict[str, float] = field(default_factory=dict)
    recognizer: str | None = None
    channel: str | None = None
    language: str | None = None
    audio: tuple[str, ...] = ()
    turns: tuple[LoggedTurn, ...] = ()

    @property
    def transcript(self) -> str:
        """All that the caller said."""
        return " ".join(turn.text for turn in self.turns if turn.kind in ("speech", "message"))

    def masked(self) -> LoggedCall:
        # While a call lasts, any group of digits may prove to be the start of a card number.
        shortest = GROUP_DIGITS if self.outcome == LIVE else CARD_DIGITS
        turns = _keys_joined(self.turns)
        said = [turn.text for turn in turns if turn.kind != "prompt"]
        masked = mask_turns(said, shortest)
        # The request is only some of the turns, so it may hold only some of the number.
        request = mask_cards(self.request, shortest if masked == said else GROUP_DIGITS)
        texts = iter(masked)
        turns = [t if t.kind == "prompt" else replace(t, text=next(texts)) for t in turns]
        return replace(self, turns=tuple(turns), request=request, detail=mask_cards(self.detail))


def _keys_joined(turns: tuple[LoggedTurn, ...]) -> list[LoggedTurn]:
    """Keys pressed one after another make one turn."""
    joined: list[LoggedTurn] = []
    for kind, group in groupby(turns, lambda turn: turn.kind):
        run = list(group)
        keys = "".join(turn.text for turn in run)
        joined += [replace(run[0], text=keys)] if kind == "key" else run
    return joined
