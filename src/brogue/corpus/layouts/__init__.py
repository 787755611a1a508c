"""Corpora as people have them. Each layout's `read` gives no recordings for any other layout."""

from pathlib import Path

from brogue.corpus.layouts import common_voice, kaldi, l2_arctic, label_folders, table, timit
from brogue.corpus.manifest import Recording
from brogue.errors import BrogueError

# The most particular first: almost any folder of audio passes for a folder per label.
LAYOUTS = (common_voice, kaldi, table, timit, l2_arctic, label_folders)


def read_corpus(path: Path) -> list[Recording]:
    if not path.exists():
        raise BrogueError(f"there is no corpus at {path}. Give a manifest or a folder.")
    try:
        for layout in LAYOUTS:
            if recordings := layout.read(path):
                return recordings
    except OSError as error:
        raise BrogueError(
            f"cannot read {error.filename}: {error.strerror}. Check its permissions."
        ) from error
    raise BrogueError(
        f"{path} holds no labelled recordings. Put each accent's audio in a folder of its own, "
        "or add a manifest.csv with the columns path, speaker and accent."
    )
