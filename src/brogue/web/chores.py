"""Work that a server repeats in the background."""

import logging
import threading
from collections.abc import Callable

from brogue.errors import BrogueError

LAST_ROUND_SECONDS = 5  # how long a stopping server waits for each chore

log = logging.getLogger(__name__)


class Chore:
    """Has a thread of its own, so that a stalled database or receiver holds up nothing else."""

    def __init__(self, work: Callable[[], object], every_seconds: float) -> None:
        self.complaint: str | None = None  # why the last round failed
        self._work, self._every_seconds = work, every_seconds
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._repeat, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def finish(self) -> None:
        """Do one last round."""
        self._stopping.set()
        self._thread.join(LAST_ROUND_SECONDS)

    def _repeat(self) -> None:
        while not self._stopping.wait(self._every_seconds):
            self._round()
        self._round()

    def _round(self) -> None:
        try:
            self._work()
            self.complaint = None
        except Exception as error:  # The next round may succeed.
            if str(error) != self.complaint:
                log.error("%s", error, exc_info=not isinstance(error, BrogueError))
            self.complaint = str(error)
