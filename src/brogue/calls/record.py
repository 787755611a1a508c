"""What is known of a call, while it lasts and once it is over."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from brogue.dialogue.actions import Outcome
from brogue.verdict import Verdict


@dataclass(frozen=True)
class Turn:
    at: float  # seconds into the call
    kind: Literal["prompt", "speech", "key", "message"]  # a prompt is brogue's; the rest are not
    text: str
    reply_ms: float | None = None  # on a prompt that answers speech: since that speech ended


@dataclass(frozen=True)
class CallRecord:
    """Texts are as heard: whoever stores or shows them masks them."""

    id: str  # 32 hexadecimal digits
    transport: str  # sip, twilio, audiosocket or browser
    caller: str  # as the line gave it, so perhaps forged or empty
    called: str
    started: datetime  # in UTC
    seconds: float = 0.0
    outcome: Outcome | None = None  # None while the call lasts
    detail: str = ""
    turns: tuple[Turn, ...] = ()
    request: str = ""  # the words that were routed; a correction makes them an example
    verdict: Verdict | None = None  # the classifier's, on `request`
    route: str | None = None  # where the call was sent, after any question or key
    target: str | None = None
    asked: bool = False  # whether the caller had to answer a question
    accent: Verdict | None = None
    recognizer: str | None = None
    channel: str | None = None
    language: str | None = None
    message: Path | None = None  # a WAV file of voicemail
    recording: Path | None = None  # a WAV file of the caller's side, with `keep_audio`

    @property
    def reply_ms(self) -> float | None:
        """From the end of the caller's first request to the first audio of the reply."""
        return next((turn.reply_ms for turn in self.turns if turn.reply_ms is not None), None)

    @property
    def transcript(self) -> str:
        """All that the caller said."""
        return " ".join(turn.text for turn in self.turns if turn.kind in ("speech", "message"))
