"""Turns what the user named (files, folders, manifests, standard input) into recordings."""

import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from brogue.corpus.layouts.walking import audio_files_under
from brogue.corpus.manifest import read_manifest
from brogue.errors import BrogueError

STANDARD_INPUT = "-"
MANIFEST_SUFFIXES = (".csv", ".tsv")


@dataclass(frozen=True)
class Input:
    """`problem` is set for a folder or manifest that gave no recordings."""

    name: str
    problem: str | None = None

    @contextmanager
    def file(self) -> Iterator[Path]:
        if self.problem:
            raise BrogueError(self.problem)
        if self.name != STANDARD_INPUT:
            yield Path(self.name)
            return
        # A pipe can be read once, but M4A needs seeking and each channel needs a pass.
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder) / "input"
            with copy.open("wb") as file:
                shutil.copyfileobj(sys.stdin.buffer, file)
            yield copy


def find_inputs(names: Sequence[str]) -> list[Input]:
    inputs: list[Input] = []
    for name in names:
        try:
            inputs += map(Input, _recordings(name))
        except BrogueError as error:
            inputs.append(Input(name, str(error)))
        except OSError as error:
            inputs.append(Input(name, f"{error.strerror}. Check the path and its permissions."))
    return inputs


def _recordings(name: str) -> list[str]:
    path = Path(name)
    if name != STANDARD_INPUT and path.is_dir():
        if found := audio_files_under(path):
            return list(map(str, found))
        raise BrogueError("the folder holds no audio files. Name the files, if they lack a suffix.")
    if path.suffix.lower() in MANIFEST_SUFFIXES:
        return [str(recording.path) for recording in read_manifest(path)]
    return [name]
