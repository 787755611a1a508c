"""Turns what the user named (files, folders, manifests, URLs, standard input) into recordings."""

import hashlib
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from brogue.batch import urls
from brogue.corpus.layouts.walking import audio_files_under
from brogue.corpus.manifest import manifest_rows, recording_path
from brogue.errors import BrogueError

STANDARD_INPUT = "-"
MANIFEST_SUFFIXES = (".csv", ".tsv", ".txt")
UNKNOWN_BYTES = 1_000_000  # stands for a size that cannot be had cheaply


@dataclass(frozen=True, slots=True)
class Input:
    """`problem` is set for a folder or manifest that gave no recordings."""

    name: str
    problem: str | None = None

    @property
    def is_file(self) -> bool:
        return self.name != STANDARD_INPUT and not urls.is_url(self.name)

    @property
    def size(self) -> int:
        try:
            return Path(self.name).stat().st_size
        except OSError, ValueError:
            return UNKNOWN_BYTES

    def key(self) -> int:
        """The same however a file is named, and another once it has been written to."""
        facts: object = self.name if self.name != STANDARD_INPUT else uuid4()
        if self.is_file:
            with suppress(OSError, ValueError):
                status = (path := Path(self.name).resolve()).stat()
                facts = os.fsencode(path), status.st_size, status.st_mtime_ns
        return int.from_bytes(hashlib.sha256(ascii(facts).encode()).digest()[:12])

    def from_anywhere(self) -> Input:
        """As a process in another folder would name it."""
        return replace(self, name=str(Path(self.name).absolute())) if self.is_file else self

    @contextmanager
    def file(self) -> Iterator[Path]:
        if self.problem:
            raise BrogueError(self.problem)
        if self.is_file:
            yield Path(self.name)
        elif self.name != STANDARD_INPUT:
            with urls.fetched(self.name) as copy:
                yield copy
        else:
            # A pipe can be read once, but M4A needs seeking and each channel needs a pass.
            with TemporaryDirectory() as folder:
                with (copy := Path(folder, "input")).open("wb") as file:
                    shutil.copyfileobj(sys.stdin.buffer, file)
                yield copy


def find_inputs(names: Sequence[str]) -> list[Input]:
    inputs: list[Input] = []
    for name in names:
        try:
            inputs += map(Input, _recordings(name))
        except BrogueError as error:
            inputs.append(Input(name, str(error).removeprefix(f"{name}, ")))
        except OSError as error:
            inputs.append(Input(name, f"{error.strerror}. Check the path and its permissions."))
    return inputs


def _recordings(name: str) -> list[str]:
    if name == STANDARD_INPUT:
        return [name]
    is_url = urls.is_url(name)
    if is_url and urls.suffix(name) in MANIFEST_SUFFIXES:
        with urls.fetched(name) as copy:
            return [urls.beside(name, row.cells["path"]) for row in manifest_rows(copy)]
    path = Path(name)
    if urls.is_folder(name) if is_url else path.is_dir():
        if found := urls.audio_under(name) if is_url else [*map(str, audio_files_under(path))]:
            return found
        raise BrogueError("the folder holds no audio files. Name the files, if they lack a suffix.")
    if not is_url and path.suffix.lower() in MANIFEST_SUFFIXES:
        cells = (row.cells["path"] for row in manifest_rows(path))
        return [cell if urls.is_url(cell) else str(recording_path(path, cell)) for cell in cells]
    if not is_url:
        path.stat()  # A mistyped name is reported before any model is downloaded for it.
    return [name]
