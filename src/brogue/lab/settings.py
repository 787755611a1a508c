"""What `compare`, `train` and `evaluate` have in common."""

from dataclasses import dataclass, field

from brogue.audio.telephone import Line
from brogue.corpus.selection import Selection
from brogue.lab.features import Source


@dataclass(frozen=True)
class Settings:
    """`line` is a simulated telephone line for all audio, and `model` is the Whisper encoder.

    `skip_bad` leaves out rows with problems, where otherwise they stop the run.
    """

    selection: Selection = field(default_factory=Selection)
    line: Line | None = None
    model: str = "small"
    seed: int = 0
    skip_bad: bool = False

    def source(self, features: str) -> Source:
        return Source(features, self.line, model=self.model)
