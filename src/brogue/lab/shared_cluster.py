"""A cluster for the lab, whose jobs pass features and results through the cache folder."""

import os
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from brogue.batch.cluster import Cluster
from brogue.errors import BrogueError
from brogue.modelfiles.cache import cache_folder
from brogue.modelfiles.installed import home_folder


class SharedCluster(Cluster):
    """Its workers take this process's folders for their own."""

    def __init__(self, address: str) -> None:
        super().__init__(address)
        cache_folder().mkdir(parents=True, exist_ok=True)
        # A worker that cannot see this file has a cache of its own at the same path.
        self._marker = NamedTemporaryFile(dir=cache_folder().absolute(), prefix="shared-")  # noqa: SIM115

    def submit[Value](self, work: Callable[..., Value], *arguments: Any) -> Future[Value]:
        folders = Path.cwd(), home_folder().absolute(), Path(self._marker.name)
        return super().submit(_in_folders, folders, work, arguments)


def _in_folders[Value](
    folders: tuple[Path, Path, Path], work: Callable[..., Value], arguments: tuple[Any, ...]
) -> Value:
    current, home, marker = folders
    if not (marker.exists() and current.is_dir()):
        raise BrogueError(
            f"a worker does not share the folders {marker.parent} and {current}. Run from a shared "
            "file system, and set BROGUE_CACHE to a folder on it."
        )
    os.chdir(current)
    os.environ.update(BROGUE_CACHE=str(marker.parent), BROGUE_HOME=str(home))
    return work(*arguments)
