"""A Whisper checkpoint as the Transformers library saves it."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from brogue.errors import BrogueError
from brogue.hearing.whisper.shape import Shape
from brogue.modelfiles.download import download

NAMED_MODELS = {size: f"openai/whisper-{size}" for size in ("small", "base", "tiny")}
FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")


def checkpoint_folder(model: str) -> Path:
    """Where the files of a named model or a user's folder lie, after any download."""
    if model in NAMED_MODELS:
        return download(NAMED_MODELS[model], FILES)
    folder = Path(model).expanduser()
    if not folder.is_dir():
        raise BrogueError(
            f"there is no model '{model}'. Give {', '.join(NAMED_MODELS)}, "
            "or a folder with a Whisper checkpoint."
        )
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise BrogueError(
            f"{folder} lacks {', '.join(missing)}. "
            "Save the model and its processor there with Transformers' save_pretrained."
        )
    return folder


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self.shape = Shape.of(json.loads((folder / "config.json").read_bytes()))
            self.generation: dict[str, Any] = json.loads(
                (folder / "generation_config.json").read_bytes()
            )
            self.weight("encoder.conv1.weight")
        except (KeyError, ValueError, TypeError, SafetensorError) as error:
            raise BrogueError(
                f"{folder} is not a float32 or float16 Whisper checkpoint, or is damaged "
                f"({error}). Download or save it again."
            ) from error

    def weight(self, name: str) -> np.ndarray:
        # Opened for each tensor, so that pages already converted do not stay resident.
        with safe_open(self.folder / "model.safetensors", "np") as file:
            return file.get_tensor(f"model.{name}").astype(np.float32, copy=False)

    def digest(self) -> str:
        with (self.folder / "model.safetensors").open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
