"""The main ways in which speakers' adapters differ: in the gains of one adapter's hidden units."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from brogue.errors import BrogueError
from brogue.hearing.adapter import Adapter, bundled_adapters
from brogue.hearing.encoder import Encoder
from brogue.modelfiles.bundled import BUNDLED_FOLDER
from brogue.modelfiles.format import ModelFile, load_model, save_model


@dataclass(frozen=True, eq=False)
class Eigenvoices:
    adapter: Adapter
    directions: np.ndarray  # (eigenvoices, units), each one standard deviation of speakers long

    @property
    def digest(self) -> str:
        """What a profile records, since its coefficients mean nothing in another space."""
        return hashlib.sha256(self.directions.astype("<f4").tobytes()).hexdigest()[:16]

    def save(self, model_name: str) -> Path:
        path = BUNDLED_FOLDER / f"eigenvoices-{model_name}.safetensors"
        facts = {"adapter": self.adapter.name, "encoder": dict(self.adapter.encoder)}
        save_model(path, ModelFile("eigenvoices", facts, {"directions": self.directions}))
        return path


@lru_cache(maxsize=1)
def bundled_eigenvoices(encoder: Encoder) -> Eigenvoices:
    for path in BUNDLED_FOLDER.glob("eigenvoices-*.safetensors"):
        file = load_model(path, "eigenvoices")
        if encoder.matches(file.metadata["encoder"]):
            adapter = bundled_adapters(encoder)[file.metadata["adapter"]]
            return Eigenvoices(adapter, file.arrays["directions"])
    raise BrogueError(f"{encoder.model.name} has no speaker profiles. Use --model small.")
