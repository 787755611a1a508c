"""The one format for anything trained: safetensors arrays with JSON metadata, never a pickle."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load, save

from brogue.errors import BrogueError
from brogue.modelfiles.cache import replacing

FORMAT_VERSION = 1
HEADER_START = 8  # bytes, which hold the length of a safetensors header


@dataclass(frozen=True)
class ModelFile:
    """`kind` says what the file is for, such as "accent"; `metadata` is anything JSON can hold."""

    kind: str
    metadata: dict[str, Any]
    arrays: dict[str, np.ndarray]


def to_bytes(model: ModelFile) -> bytes:
    header = {"version": FORMAT_VERSION, "kind": model.kind, "metadata": model.metadata}
    arrays = {name: np.asarray(array, order="C") for name, array in model.arrays.items()}
    return save(arrays, {"brogue": json.dumps(header, sort_keys=True)})


def from_bytes(stored: bytes, kind: str) -> ModelFile:
    """For models that are kept in a database."""
    with _damage_named(f"the stored {kind}"):
        end = HEADER_START + int.from_bytes(stored[:HEADER_START], "little")
        found, metadata = _header(json.loads(stored[HEADER_START:end])["__metadata__"], "it")
        _check_kind(found, kind, "it")
        return ModelFile(kind, metadata, load(stored))


def save_model(path: Path, model: ModelFile) -> None:
    with replacing(path) as partial:
        partial.write_bytes(to_bytes(model))


def load_array(path: Path, name: str) -> np.ndarray:
    """One array of a file that `load_model` has accepted."""
    with safe_open(path, "np") as file:
        return file.get_tensor(name)


def load_model(path: Path, kind: str) -> ModelFile:
    if not path.is_file():
        raise BrogueError(f"there is no {kind} model at {path}. Check the path.")
    with _damage_named(path), safe_open(path, "np") as file:
        found, metadata = _header(file.metadata(), path)
        _check_kind(found, kind, path)
        return ModelFile(kind, metadata, {name: file.get_tensor(name) for name in file.keys()})  # noqa: SIM118


def kind_of(path: Path) -> str:
    with _damage_named(path), safe_open(path, "np") as file:
        return _header(file.metadata(), path)[0]


def _header(fields: dict[str, str], source: object) -> tuple[str, dict[str, Any]]:
    header = json.loads(fields["brogue"])
    if (version := int(header["version"])) > FORMAT_VERSION:
        raise BrogueError(
            f"{source} has format version {version}, and this brogue reads up to "
            f"{FORMAT_VERSION}. Upgrade brogue."
        )
    return header["kind"], header["metadata"]


def _check_kind(found: str, kind: str, source: object) -> None:
    if found != kind:
        raise BrogueError(f"{source} holds a model of kind '{found}'. Give one of kind '{kind}'.")


@contextmanager
def _damage_named(source: object) -> Iterator[None]:
    try:
        yield
    except (SafetensorError, OSError, KeyError, TypeError, ValueError) as error:
        raise BrogueError(
            f"{source} is not a brogue model file, or is damaged. Copy or train it again."
        ) from error
