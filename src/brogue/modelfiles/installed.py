"""Where the recognisers that a user has trained are kept, by name. Unlike the cache, it is data."""

import os
import re
from pathlib import Path

from brogue.errors import BrogueError

BUILT_IN_RECOGNIZERS = ("auto", "pooled", "stock")


def home_folder() -> Path:
    if chosen := os.environ.get("BROGUE_HOME"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "brogue"


def recognizer_path(name: str) -> Path:
    """Where the recogniser `name` is, or would be, installed."""
    if name.lower() in BUILT_IN_RECOGNIZERS or not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise BrogueError(
            f"'{name}' cannot name a recogniser. Use up to 64 letters, digits, dots and hyphens, "
            f"and none of {', '.join(BUILT_IN_RECOGNIZERS)}."
        )
    return home_folder() / "recognizers" / f"{name.lower()}.safetensors"


def installed_recognizers() -> dict[str, Path]:
    paths = sorted((home_folder() / "recognizers").glob("*.safetensors"))
    return {path.stem: path for path in paths}
