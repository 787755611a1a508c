"""A small network that nudges the encoder's output towards what the decoder understands."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from brogue.errors import BrogueError
from brogue.hearing.encoder import Encoding
from brogue.modelfiles.format import ModelFile, load_model, save_model

WEIGHTS = ("down", "down_bias", "up", "up_bias")


@dataclass(frozen=True)
class Key:
    """Whom an adapter is for. One without an accent is for everyone."""

    channels: tuple[str, ...]
    language: str
    accent: str | None = None


@dataclass(frozen=True, eq=False)
class Adapter:
    """`encoder` is the `Encoder.identity` that it was trained on; `card` holds free-form facts."""

    name: str
    key: Key
    weights: Mapping[str, np.ndarray]
    encoder: Mapping[str, str]
    card: Mapping[str, Any] = field(default_factory=dict)

    @property
    def units(self) -> int:
        return len(self.weights["down_bias"])

    def change(self, encoding: Encoding, gains: np.ndarray | None = None) -> np.ndarray:
        """What to add to `encoding.output`. `gains` scale the hidden units, to suit one speaker."""
        frames = np.pad(encoding.output, ((1, 1), (0, 0)))
        feed = {
            "context": np.hstack([frames[:-2], frames[1:-1], frames[2:]]),
            "gains": np.ones(self.units, "f4") if gains is None else gains.astype("f4"),
        }
        return encoding.encoder.adapter.run(None, {**feed, **self.weights})[0]

    def save(self, path: Path) -> None:
        facts = {"key": asdict(self.key), "encoder": dict(self.encoder), "card": dict(self.card)}
        arrays = {name: array.astype(np.float16) for name, array in self.weights.items()}
        save_model(path, ModelFile("adapter", {"name": self.name, **facts}, arrays))

    @classmethod
    def load(cls, path: Path) -> "Adapter":
        file = load_model(path, "adapter")
        try:
            facts = file.metadata
            key = Key(**{**facts["key"], "channels": tuple(facts["key"]["channels"])})
            weights = {name: file.arrays[name].astype(np.float32) for name in WEIGHTS}
            return cls(facts["name"], key, weights, facts["encoder"], facts["card"])
        except (KeyError, TypeError) as error:
            raise BrogueError(f"{path} is damaged. Copy or train it again.") from error
