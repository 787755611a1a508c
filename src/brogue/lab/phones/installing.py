"""GMM-HMM recognisers by the names under which they are installed."""

from pathlib import Path

from brogue.errors import BrogueError
from brogue.lab.phones.wording import Wording
from brogue.modelfiles.installed import recognizer_path
from brogue.phones.stored import Acoustics, load_recognizer


def free_path(name: str, replace: bool) -> Path:
    """Asked before any work, so that a taken name costs neither a recogniser nor a training."""
    if (path := recognizer_path(name)).exists() and not replace:
        raise BrogueError(f"a recogniser '{name}' exists. Choose another name, or add --replace.")
    return path


def open_installed(name: str, wording: Wording) -> tuple[Acoustics, Wording]:
    """Its acoustic models, and `wording` with the words that it already knows."""
    if not (path := recognizer_path(name)).is_file():
        raise BrogueError(f"there is no recogniser '{name}'. Make it with `brogue phones train`.")
    acoustics, language = load_recognizer(path)
    return acoustics, wording.for_trained(acoustics, language)
