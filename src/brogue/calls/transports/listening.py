"""Opening a port, with one way to say why it cannot be done."""

from collections.abc import Iterator
from contextlib import contextmanager

from brogue.errors import BrogueError


@contextmanager
def opening(what: str, address: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BrogueError(
            f"cannot listen for {what} on {address}: {(error.strerror or '').rpartition(': ')[2]}. "
            "Choose a free port, on one of this machine's addresses."
        ) from error


def address_text(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
