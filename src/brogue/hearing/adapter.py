"""A small network that nudges the encoder's output towards what the decoder understands."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from brogue.hearing.encoder import Encoder, Encoding
from brogue.modelfiles.bundled import BUNDLED_FOLDER
from brogue.modelfiles.format import (
    ModelFile,
    check_shapes,
    check_type,
    damage_named,
    expect,
    load_model,
    save_model,
)

WEIGHTS = ("down", "down_bias", "up", "up_bias")


@dataclass(frozen=True)
class Key:
    """Whom an adapter is for. One without an accent is for everyone."""

    channels: tuple[str, ...]
    language: str
    accent: str | None = None
    longest_seconds: float | None = None  # of speech in one window, if it knows only sentences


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

    def same_as(self, other: Adapter) -> bool:
        return np.array_equal(self.weights["down_bias"], other.weights["down_bias"])

    def change(
        self, encoding: Encoding, share: float = 1.0, offsets: np.ndarray | float = 0.0
    ) -> np.ndarray:
        """What to add to `encoding.output`. `offsets` add to each hidden unit's `share`."""
        frames = np.pad(encoding.output, ((1, 1), (0, 0)))
        feed = {
            "context": np.hstack([frames[:-2], frames[1:-1], frames[2:]]),
            "gains": np.full(self.units, share + offsets, "f4"),
            "up_bias": self.weights["up_bias"] * np.float32(share),
        }
        return encoding.encoder.adapter.run(None, {**self.weights, **feed})[0]

    def save(self, path: Path) -> None:
        facts = {"key": asdict(self.key), "encoder": dict(self.encoder), "card": dict(self.card)}
        arrays = {name: array.astype(np.float16) for name, array in self.weights.items()}
        save_model(path, ModelFile("adapter", {"name": self.name, **facts}, arrays))

    @classmethod
    def load(cls, path: Path) -> Adapter:
        file = load_model(path, "adapter")
        with damage_named(path):
            facts = file.metadata
            key = Key(**{**facts["key"], "channels": tuple(facts["key"]["channels"])})
            weights = {name: file.arrays[name].astype(np.float32) for name in WEIGHTS}
            adapter = cls(facts["name"], key, weights, facts["encoder"], facts["card"])
            check_type(adapter, cls)
            check_shapes(*zip(weights.values(), ("IU", "U", "UW", "W"), strict=True))
            expect(len(weights["down"]) == 3 * len(weights["up_bias"]))
            return adapter


def bundled_adapter_path(name: str, model_name: str) -> Path:
    return BUNDLED_FOLDER / f"adapter-{name}-{model_name}.safetensors"


def bundled_adapters(encoder: Encoder) -> dict[str, Adapter]:
    adapters = map(Adapter.load, sorted(BUNDLED_FOLDER.glob(bundled_adapter_path("*", "*").name)))
    return {each.name: each for each in adapters if encoder.matches(each.encoder)}
