"""Hears uploaded recordings with the processor time that live calls leave."""

import asyncio
import re
import shutil
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import NamedTemporaryFile

import av
import numpy as np
from fastapi import HTTPException, Request, UploadFile

from brogue.audio.clip import WIDEBAND_RATE
from brogue.audio.reading import CONTAINERS
from brogue.audio.source import Source
from brogue.calls.switchboard import Switchboard
from brogue.errors import BrogueError
from brogue.modelfiles.sessions import before_run
from brogue.result import Result

MOST_WAITING = 64  # uploads; each holds a file of up to the size limit on disk
PAUSE_SECONDS = 0.02  # between looks at whether live calls still need the cores


class Uploads:
    """While any call is live one upload goes on, and only when no caller is waiting for a reply."""

    def __init__(self, board: Switchboard, workers: int, longest_minutes: float) -> None:
        self._board, self._workers, self._longest_minutes = board, workers, longest_minutes
        self._pool = ThreadPoolExecutor(workers, "upload")
        self._queue: list[threading.Event] = []  # by age; set when the client has gone

    def __len__(self) -> int:
        return len(self._queue)

    async def hear(
        self, request: Request, file: UploadFile, raw: str | None, job: Callable[[Source], Result]
    ) -> Result:
        if len(self) >= self._workers + MOST_WAITING:
            message = f"{len(self)} uploads are waiting already. Send this one again shortly."
            raise HTTPException(503, message, {"Retry-After": "5"})
        unwanted = threading.Event()
        self._queue.append(unwanted)
        # The body has been read, so the only message left to receive says that the client left.
        leaving = asyncio.ensure_future(request.receive())
        leaving.add_done_callback(lambda _: unwanted.set())
        try:
            return await asyncio.wrap_future(self._pool.submit(self._run, file, raw, job, unwanted))
        except BrogueError as error:
            raise BrogueError(str(error).replace("--raw", "the field `raw`")) from error
        finally:
            leaving.cancel()
            self._queue.remove(unwanted)

    def _run(
        self,
        file: UploadFile,
        raw: str | None,
        job: Callable[[Source], Result],
        unwanted: threading.Event,
    ) -> Result:
        def checkpoint(seconds: float = 0) -> None:
            if seconds > self._longest_minutes * 60:
                limit = f"{self._longest_minutes:g} minutes"
                raise HTTPException(413, f"the recording is over {limit}. Send it in parts.")
            while self._must_wait(unwanted) and not unwanted.wait(PAUSE_SECONDS):
                pass
            if unwanted.is_set():
                raise BrogueError("the client has gone.")

        before_run.set(checkpoint)
        # Only its suffix tells what a headerless file, such as call.gsm, holds.
        suffix = re.search(r"(\.[A-Za-z0-9]{1,8})?\Z", file.filename or "")
        with NamedTemporaryFile(prefix="brogue-", suffix=suffix and suffix[0]) as copy:
            shutil.copyfileobj(file.file, copy)
            copy.flush()
            checkpoint(_stated_seconds(copy.name))
            return job(_PacedSource(Path(copy.name), raw, checkpoint))

    def _must_wait(self, upload: threading.Event) -> bool:
        return self._board.hearing or (bool(self._board.active) and self._queue[:1] != [upload])


def _stated_seconds(path: str) -> float:
    """By the header, so that most recordings which are too long are refused unheard."""
    try:
        with av.open(path, options={"format_whitelist": CONTAINERS}) as container:
            return (container.duration or 0) / av.time_base
    except av.FFmpegError:
        return 0  # The reader will say what is wrong with it.


class _PacedSource(Source):
    """Calls `checkpoint` before each block, with the seconds that will then have been read."""

    def __init__(self, path: Path, raw: str | None, checkpoint: Callable[[float], None]) -> None:
        super().__init__(path, raw)
        self._checkpoint = checkpoint

    def _all_channels(self) -> Iterator[np.ndarray]:
        samples = 0
        for block in super()._all_channels():
            samples += block.shape[1]
            self._checkpoint(samples / WIDEBAND_RATE)
            yield block
