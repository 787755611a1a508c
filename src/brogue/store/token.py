"""The token that opens the API and the console."""

import os
import secrets
from pathlib import Path

from brogue.errors import BrogueError
from brogue.modelfiles.installed import home_folder
from brogue.tables import read_text


def token_path() -> Path:
    return home_folder() / "token"


def chosen_token() -> str | None:
    return os.environ.get("BROGUE_TOKEN", "").strip() or None


def saved_token() -> str | None:
    """The user's own, or else the one that a server on this machine generated."""
    path = token_path()
    return chosen_token() or (read_text(path).strip() if path.is_file() else "") or None


def server_token() -> str:
    """Generated once, and then kept so that links, cookies and scripts outlast a restart."""
    if token := saved_token():
        return token
    from filelock import FileLock

    path = token_path()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not (token := saved_token()):
                token = secrets.token_urlsafe(24)
                path.touch(mode=0o600)
                path.write_text(f"{token}\n")
    except OSError as error:
        raise BrogueError(
            f"cannot write {path}: {error.strerror}. Set BROGUE_TOKEN, or set BROGUE_HOME to a "
            "folder that you can write to."
        ) from error
    return token
