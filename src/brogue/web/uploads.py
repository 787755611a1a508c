"""Hears uploaded recordings with the processor time that live calls leave."""

import asyncio
import re
import shutil
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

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
from brogue.web.problems import no_room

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

        def hear(path: Path) -> Result:
            checkpoint(_stated_seconds(path))
            return job(_PacedSource(path, raw, checkpoint))

        before_run.set(checkpoint)
        return with_upload(file, hear)

    def _must_wait(self, upload: threading.Event) -> bool:
        return self._board.hearing or (bool(self._board.active) and self._queue[:1] != [upload])


def with_upload[Read](file: UploadFile, read: Callable[[Path], Read]) -> Read:
    """The copy keeps its name, for errors, and since only a suffix tells what call.gsm holds."""
    name = re.sub(r"[^\w.-]", "_", Path(file.filename or "").name)[-60:]
    with ExitStack() as opened:
        try:
            folder = opened.enter_context(TemporaryDirectory(prefix="brogue-"))
            with (path := Path(folder, name if name.strip(".") else "upload")).open("wb") as copy:
                shutil.copyfileobj(file.file, copy)
        except OSError as error:
            raise no_room(error) from error
        try:
            return read(path)
        except BrogueError as error:
            raise type(error)(str(error).replace(f"{folder}/", "")) from error


def _stated_seconds(path: Path) -> float:
    """By the header, so that most recordings which are too long are refused unheard."""
    try:
        with av.open(str(path), options={"format_whitelist": CONTAINERS}) as container:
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
