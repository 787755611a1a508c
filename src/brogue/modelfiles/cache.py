"""The folder of things that brogue can make again, and safe writing into it."""

import json
import os
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from brogue.errors import BrogueError

CONTENTS = "contents.json"  # each file's size and checksum, as it was built


def cache_folder() -> Path:
    if chosen := os.environ.get("BROGUE_CACHE"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "brogue"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write, which takes the place of `path` only once it is complete."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield partial
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise BrogueError(
            f"cannot write {path}: {error.strerror}. Free some space or choose another place."
        ) from error


def flush_to_disk(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def built_once(name: str, build: Callable[[Path], None]) -> Path:
    """The cache's folder `name`, filled by `build` on first use.

    A second process waits for the first, and an interrupted build leaves nothing that counts.
    """
    folder = cache_folder() / name
    if folder.is_dir():
        check_contents(folder, sizes_only=True)
        return folder
    from filelock import FileLock

    partial = folder.with_name(f"{folder.name}.partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{folder.name}.lock")):
            if not folder.is_dir():
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                build(partial)
                _seal(partial)
                partial.rename(folder)
    except OSError as error:
        raise BrogueError(
            f"cannot write to the cache {cache_folder()}: {error.strerror or error}. "
            "Free some space, or set BROGUE_CACHE to a folder that you can write to."
        ) from error
    return folder


def check_contents(folder: Path, sizes_only: bool = False) -> None:
    """Sizes show a cut copy at no cost. Changed bytes take a reading of every file."""
    try:
        listed = (
            json.loads((folder / CONTENTS).read_bytes()) if (folder / CONTENTS).exists() else {}
        )
        is_whole = all(
            (folder / name).stat().st_size == size
            and (sizes_only or _checksum(folder / name) == checksum)
            for name, (size, checksum) in listed.items()
        )
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise damaged(folder) from error
    if not is_whole:
        raise damaged(folder)


def damaged(folder: Path) -> BrogueError:
    return BrogueError(f"{folder} is damaged. Delete it and run again to rebuild it.")


def unreadable(path: Path, kind: str) -> BrogueError:
    """Only what is in the cache can be rebuilt."""
    if path.is_relative_to(cache_folder()):
        return damaged(path.parent)
    return BrogueError(f"{path} is not a whole {kind}. Copy it again.")


def _seal(folder: Path) -> None:
    files = [path for path in folder.iterdir() if path.is_file()]
    contents = {path.name: (path.stat().st_size, _checksum(path)) for path in files}
    (folder / CONTENTS).write_text(json.dumps(contents), encoding="utf-8")
    for path in (*files, folder / CONTENTS):
        flush_to_disk(path)  # Or a power cut could leave a named folder of empty files.


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
