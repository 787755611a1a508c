"""Independent jobs over a few processes, within one cap on threads, or over a cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Self

from brogue.cores import allowed_threads, keep_libraries_to_one_thread
from brogue.errors import BrogueError
from brogue.lab.shared_cluster import SharedCluster

Progress = Callable[[str, int, int], None]  # a stage's title, its jobs done, and all its jobs

MOST_PENDING = 2000  # jobs: enough to feed a cluster, and each holds kilobytes until it ends


class Workers:
    """One process per thread allowed. Each job gets one thread, so no result depends on the cap.

    The processes start with the first job, and end with the `with` block or with their parent.
    """

    def __init__(
        self,
        threads: int | None = None,
        progress: Progress | None = None,
        scheduler: str | None = None,
    ) -> None:
        self.threads = allowed_threads(threads)
        self.progress = progress or (lambda title, done, total: None)
        self._pool: ProcessPoolExecutor | None = None
        self._cluster = SharedCluster(scheduler) if scheduler else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._cluster:
            self._cluster.__exit__(kind, error, traceback)
        if self._pool:
            self._lifeline.close()
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    def map[Job, Result](
        self, title: str, work: Callable[[Job], Result], jobs: Sequence[Job]
    ) -> list[Result]:
        """`work` must be importable. Jobs start in order, and results come back in order."""
        if not jobs:
            return []
        self.progress(title, 0, len(jobs))
        pending: dict[Future[Result], int] = {}
        ended: SimpleQueue[Future[Result]] = SimpleQueue()
        results: dict[int, Result] = {}
        try:
            pool = self._cluster or self._started()
            for done in range(len(jobs)):
                for number in range(done + len(pending), min(done + MOST_PENDING, len(jobs))):
                    pending[future := pool.submit(work, jobs[number])] = number
                    future.add_done_callback(ended.put)
                future = ended.get()
                results[pending.pop(future)] = future.result()
                self.progress(title, done + 1, len(jobs))
        except BrokenProcessPool as error:
            raise BrogueError(
                "a worker was killed, most likely for lack of memory. Run again with a lower "
                "--threads or fewer --speakers; finished work is kept."
            ) from error
        return [results[number] for number in range(len(jobs))]

    def _started(self) -> ProcessPoolExecutor:
        if not self._pool:
            context = multiprocessing.get_context("spawn")
            held, self._lifeline = context.Pipe(duplex=False)
            self._pool = ProcessPoolExecutor(self.threads, context, _start_worker, (held,))
        return self._pool


def _start_worker(lifeline: Connection) -> None:
    from threadpoolctl import threadpool_limits

    keep_libraries_to_one_thread()
    threadpool_limits(1)  # for those that a calling script's imports have loaded already
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_when_closed, args=(lifeline,), daemon=True).start()


def _exit_when_closed(lifeline: Connection) -> None:
    """The pipe closes even when the parent is killed outright, so no worker is left behind."""
    lifeline.poll(None)
    os._exit(0)
