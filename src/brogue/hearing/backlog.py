"""Windows that wait for the decoder, so that several can share each of its steps."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from brogue.hearing.decoder import Search
from brogue.hearing.reading import Reading
from brogue.hearing.segments import Segment
from brogue.hearing.stepper import Feed, Step, Stepper
from brogue.hearing.whisper.converted import SLOTS

MOST_FRAMES = 20_000  # that may wait: over six minutes of speech, in 90 MB

Running = list[tuple[Search[None], Feed]]


@dataclass(eq=False)
class Backlog:
    """For one thread, and for windows of one model."""

    _waiting: list[tuple[Reading, str, list[Segment]]] = field(default_factory=list)
    _frames: int = 0

    def add(self, reading: Reading, language: str) -> list[Segment]:
        """The list may be empty until `clear` has run."""
        segments: list[Segment] = []
        self._waiting.append((reading, language, segments))
        self._frames += reading.frames
        if self._frames >= MOST_FRAMES:
            self.clear()
        return segments

    def clear(self) -> None:
        if not self._waiting:
            return
        stepper = self._waiting[0][0].decoder.stepper
        searches, running = self._searches(), Running()
        while True:
            while len(running) < SLOTS and (search := next(searches, None)):
                running += _resumed(search, None)
            if not running:
                return
            running = _stepped(running, stepper)

    def _searches(self) -> Iterator[Search[None]]:
        """The longest first, so that the slots empty together."""
        waiting, self._waiting, self._frames = self._waiting, [], 0
        waiting.sort(key=lambda entry: entry[0].frames)
        while waiting:
            yield _filling(*waiting.pop())


def _filling(reading: Reading, language: str, segments: list[Segment]) -> Search[None]:
    segments += yield from reading.segments(language)


def _stepped(running: Running, stepper: Stepper) -> Running:
    paired = zip(running, stepper.step([feed for _, feed in running]), strict=True)
    return [each for (search, _), step in paired for each in _resumed(search, step)]


def _resumed(search: Search[None], step: Step | None) -> Running:
    """The search with what it asks for next, or nothing once it is over."""
    try:
        return [(search, search.send(step) if step else next(search))]
    except StopIteration:
        return []
