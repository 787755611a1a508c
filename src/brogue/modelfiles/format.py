"""The one format for anything trained: safetensors arrays with JSON metadata, never a pickle."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from brogue.errors import BrogueError
from brogue.modelfiles.cache import replacing

FORMAT_VERSION = 1


@dataclass(frozen=True)
class ModelFile:
    """`kind` says what the file is for, such as "accent"; `metadata` is anything JSON can hold."""

    kind: str
    metadata: dict[str, Any]
    arrays: dict[str, np.ndarray]


def save_model(path: Path, model: ModelFile) -> None:
    header = {"version": FORMAT_VERSION, "kind": model.kind, "metadata": model.metadata}
    arrays = {name: np.asarray(array, order="C") for name, array in model.arrays.items()}
    with replacing(path) as partial:
        partial.write_bytes(save(arrays, {"brogue": json.dumps(header, sort_keys=True)}))


def load_array(path: Path, name: str) -> np.ndarray:
    """One array of a file that `load_model` has accepted."""
    with safe_open(path, "np") as file:
        return file.get_tensor(name)


def load_model(path: Path, kind: str) -> ModelFile:
    if not path.is_file():
        raise BrogueError(f"there is no {kind} model at {path}. Check the path.")
    with _opened(path) as (file, found, metadata):
        if found != kind:
            raise BrogueError(f"{path} holds a model of kind '{found}'. Give one of kind '{kind}'.")
        return ModelFile(kind, metadata, {name: file.get_tensor(name) for name in file.keys()})  # noqa: SIM118


def kind_of(path: Path) -> str:
    with _opened(path) as (_, kind, _):
        return kind


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Any, str, dict[str, Any]]]:
    try:
        with safe_open(path, "np") as file:
            header = json.loads((file.metadata() or {})["brogue"])
            if (version := int(header["version"])) > FORMAT_VERSION:
                raise BrogueError(
                    f"{path} has format version {version}, and this brogue reads up to "
                    f"{FORMAT_VERSION}. Upgrade brogue."
                )
            yield file, header["kind"], header["metadata"]
    except (SafetensorError, OSError, KeyError, TypeError, ValueError) as error:
        raise BrogueError(
            f"{path} is not a brogue model file, or is damaged. Copy or train it again."
        ) from error
