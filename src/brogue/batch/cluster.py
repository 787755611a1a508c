"""A connection to a Dask scheduler."""

import logging
import sys
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from importlib.metadata import version
from typing import Any, Self

from brogue.errors import BrogueError
from brogue.extras import require

CONNECT_SECONDS = 10


class Cluster:
    """When a worker dies, Dask gives its work to another. Workers may join at any time."""

    def __init__(self, address: str) -> None:
        require("dask")
        from distributed import Client

        # It would print tracebacks for faults that are reported here in a line.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BrogueError(
                f"no Dask scheduler answers at {address}. "
                "Start one with `dask scheduler`, and give the address that it prints."
            ) from error
        self._executor = self._client.get_executor(pure=False)
        self._address, self._version = address, version("brogue")
        if not self._client.nthreads():
            print(f"Waiting for a worker. Start one with: dask worker {address}", file=sys.stderr)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        from distributed import KilledWorker
        from distributed.comm import CommClosedError

        is_lost = self._client.status != "running"
        self._client.close()
        if isinstance(error, KilledWorker):
            raise BrogueError(
                "the same work ended several workers, most likely for lack of memory. "
                "Give each 1.5 GB for every thread (--memory-limit), and run again."
            ) from error
        if isinstance(error, CancelledError | CommClosedError) or (
            is_lost and isinstance(error, Exception)
        ):
            raise BrogueError(
                f"the scheduler at {self._address} has gone. Start it, and run again."
            ) from error

    def count_threads(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def submit[Value](self, work: Callable[..., Value], *arguments: Any) -> Future[Value]:
        """`work` must be importable."""
        return self._executor.submit(_on_worker, self._version, work, _Sealed(arguments))


class _Sealed:
    """Dask searches through its arguments' lists and dataclasses, which is slow on a corpus."""

    def __init__(self, arguments: tuple[Any, ...]) -> None:
        self.arguments = arguments


def _on_worker[Value](expected: str, work: Callable[..., Value], sealed: _Sealed) -> Value:
    if (found := version("brogue")) != expected:
        raise BrogueError(
            f"a worker has brogue {found}, not {expected}. Install one version on all."
        )
    return work(*sealed.arguments)
