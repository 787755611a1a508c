"""A converted model in the cache, found by name or made on first use."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from brogue.hearing.whisper.checkpoint import NAMED_MODELS, Checkpoint, checkpoint_folder
from brogue.hearing.whisper.shape import Shape
from brogue.modelfiles.cache import built_once, damaged

GRAPH_VERSION = 7  # raise with any change to the graphs, so that caches are rebuilt
QUANTISATION = "int8-per-frame"
SLOTS = 8  # windows that share a step of the decoder; each idle one slows a lone window a little


@dataclass(frozen=True)
class ConvertedModel:
    name: str
    folder: Path
    shape: Shape
    weights: str  # a digest of the checkpoint
    special: dict[str, int]  # Whisper's special tokens
    languages: dict[str, int]  # code to token, in the order of the decoder's control logits


def cache_name(model: str) -> str:
    if model in NAMED_MODELS:
        return f"models/whisper-{model}-v{GRAPH_VERSION}"
    weights = (checkpoint_folder(model) / "model.safetensors").absolute()
    stamp = f"{weights} {weights.stat().st_size} {weights.stat().st_mtime_ns}"
    return f"models/{hashlib.sha256(stamp.encode()).hexdigest()[:16]}-v{GRAPH_VERSION}"


def converted_model(model: str) -> ConvertedModel:
    """`model` is small, base, tiny or a folder. Only the first use needs the network."""
    name = f"whisper-{model}" if model in NAMED_MODELS else checkpoint_folder(model).absolute().name

    def build(folder: Path) -> None:
        from brogue.hearing.whisper.conversion import convert

        convert(Checkpoint(checkpoint_folder(model)), name, folder)

    folder = built_once(cache_name(model), build)
    try:
        facts = json.loads((folder / "model.json").read_bytes())
        return ConvertedModel(name, folder, Shape(**facts.pop("shape")), **facts)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged(folder) from error
