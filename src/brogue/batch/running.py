"""Works through inputs on a few threads, and gives their outcomes in order."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from brogue.batch.inputs import Input
from brogue.errors import BrogueError
from brogue.result import Result

AHEAD_PER_WORKER = 8  # inputs; enough that one long file does not leave the other workers idle


def outcomes(
    work: Callable[[Path], Result], inputs: Sequence[Input], workers: int
) -> Iterator[Result | BrogueError]:
    """A bad input gives its error, and the others go on. ONNX Runtime releases the GIL."""

    def attempt(item: Input) -> Result | BrogueError:
        try:
            with item.file() as path:
                return work(path)
        except BrogueError as error:
            return error

    if workers == 1:
        yield from map(attempt, inputs)
        return
    pool = ThreadPoolExecutor(workers)
    running: deque[Future[Result | BrogueError]] = deque()
    try:
        for item in inputs:
            running.append(pool.submit(attempt, item))
            if len(running) >= workers * AHEAD_PER_WORKER:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
