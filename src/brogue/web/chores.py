"""Work that a server repeats in the background."""

import logging
import threading
from collections.abc import Callable

from brogue.errors import BrogueError

log = logging.getLogger(__name__)


class Chore:
    """Has a thread of its own, so that a stalled database or receiver holds up nothing else."""

    def __init__(self, work: Callable[[], object], every_seconds: float) -> None:
        self._work, self._every_seconds = work, every_seconds
        self._stopped = threading.Event()
        self.complaint: str | None = None  # why the last round failed

    def start(self) -> None:
        threading.Thread(target=self._repeat, name=self._work.__name__, daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _repeat(self) -> None:
        while not self._stopped.is_set():
            try:
                self._work()
                self.complaint = None
            except Exception as error:
                if str(error) != self.complaint:
                    log.error("%s", error, exc_info=not isinstance(error, BrogueError))
                self.complaint = str(error)
            self._stopped.wait(self._every_seconds)
