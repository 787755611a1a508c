"""The folder of things that brogue can make again, and safe writing into it."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from brogue.errors import BrogueError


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


def built_once(name: str, build: Callable[[Path], None]) -> Path:
    """The cache's folder `name`, filled by `build` on first use.

    A second process waits for the first, and an interrupted build leaves nothing that counts.
    """
    folder = cache_folder() / name
    if folder.is_dir():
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
                partial.rename(folder)
    except OSError as error:
        raise BrogueError(
            f"cannot write to the cache {cache_folder()}: {error.strerror or error}. "
            "Free some space, or set BROGUE_CACHE to a folder that you can write to."
        ) from error
    return folder
