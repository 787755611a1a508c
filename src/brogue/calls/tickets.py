"""Per-call state that must outlive one HTTP request, and may be read by another server."""

from typing import Protocol

TICKET_SECONDS = 60.0  # the next request of a call follows within moments


class Tickets(Protocol):
    """Short texts that expire. Both methods may block, and are called from worker threads."""

    def put(self, key: str, value: str, seconds: float) -> None:
        """Keep `value` for `seconds`, in place of any that `key` has."""

    def take(self, key: str) -> str | None:
        """Remove and return the value, if unexpired. Of two who ask at once, one gets None."""
