"""Opening a port and taking a connection, with one way to say why it cannot be done."""

import logging
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager

from brogue.calls.leg import Malformed
from brogue.errors import BrogueError

log = logging.getLogger("brogue.calls")


@contextmanager
def opening(what: str, address: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = (error.strerror or "").partition(" (while")[0].rpartition(": ")[2]
        raise BrogueError(
            f"cannot listen for {what} on {address}: {cause}. "
            "Choose a free port, on one of this machine's addresses."
        ) from error


async def introduced(introduction: Awaitable[bool]) -> bool:
    try:
        return await introduction
    except BrogueError as error:  # The tickets' database is away.
        log.warning("cannot take a call: %s", error)
    except Malformed, TimeoutError:
        pass
    return False


def address_text(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
