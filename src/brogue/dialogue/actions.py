"""The language between a dialogue and the call loop.

A dialogue is a generator. It yields one action, is sent the event that ended it, and returns how
the call came out. It touches no clock, socket or file, so a test can drive it with plain values.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from brogue.hearing.listener import Heard
from brogue.speech.prompts import Prompt

Outcome = Literal[
    "transferred",  # to a route
    "fallback",  # to the person who takes what cannot be routed
    "voicemail",
    "assisted",  # the assistant said goodbye after helping
    "closed",  # outside opening hours, with no message left
    "unresolved",  # told goodbye: not understood, or nobody to pass the call to
    "abandoned",  # the caller hung up first
    "busy",  # past capacity, or while shutting down
    "timeout",  # too long, or the line went dead
    "error",  # a malformed frame or a fault; the record's `detail` says which
]


@dataclass(frozen=True)
class Meaning:
    """What a dialogue makes of a turn. `patience` is seconds more to wait for the rest of it."""

    patience: float = 0.0


Understand = Callable[[Sequence[str]], Meaning]
Hear = Callable[[np.ndarray, Heard | None], Heard]  # from 16 kHz samples, and the turn before


@dataclass(frozen=True)
class Say:
    """Play to the end. What the caller says or presses meanwhile waits for the next `Ask`."""

    prompts: Sequence[Prompt]


@dataclass(frozen=True)
class Ask:
    """Play until interrupted, and listen. It ends with `Said`, `Pressed` or `Silence`.

    `understand` runs in a worker thread at every pause, on the turn so far, so it must have no
    effects. `wait` is seconds of silence to allow after the prompts, if not the configured ones.
    """

    prompts: Sequence[Prompt]
    understand: Understand
    wait: float | None = None
    expected: Sequence[str] = ()  # words for the recogniser to favour: one alone is easily misheard


@dataclass(frozen=True)
class TakeMessage:
    """Beep, and record until a key or a long silence. True comes back once it is on disk."""

    seconds: float


@dataclass(frozen=True)
class Transfer:
    """True comes back if the call has left. `route` is None for the fallback."""

    route: str | None
    target: str | None


@dataclass(frozen=True)
class Do:
    """Run slow `work` in a thread. Its result, or its error, comes back to the dialogue."""

    work: Callable[[], Any]


@dataclass(frozen=True)
class HearWith:
    """Hear the rest of this call in another way, such as with the caller's own profile."""

    hear: Hear


@dataclass(frozen=True)
class Deafen:
    """While on, only keys arrive: a PIN's tones, or a PIN said aloud, reach no tape and no log."""

    on: bool


@dataclass(frozen=True)
class Note:
    """Set these fields of the call's record."""

    fields: dict[str, Any]


@dataclass(frozen=True)
class NoteKeys:
    """Log these keys. The loop logs none by itself, since they may be a PIN or a card number."""

    keys: str


@dataclass(frozen=True)
class Expect:
    """From here on, a caller who hangs up has had this outcome, and has not abandoned the call."""

    outcome: Outcome


@dataclass(frozen=True)
class Said:
    """`cut_at` is the index of the prompt that the caller spoke over, if they did."""

    sentences: tuple[str, ...]
    meaning: Any  # as `understand` returned it
    cut_at: int | None = None
    heard: Heard | None = None


@dataclass(frozen=True)
class Pressed:
    key: str


@dataclass(frozen=True)
class Silence:
    pass


Action = Say | Ask | TakeMessage | Transfer | Do | HearWith | Deafen | Note | NoteKeys | Expect
Event = Any  # Said, Pressed or Silence after `Ask`; otherwise as each action says
Dialogue = Generator[Action, Event, Outcome]
