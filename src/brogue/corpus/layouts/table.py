"""A manifest, or a folder with one in it."""

from pathlib import Path

from brogue.corpus.layouts.walking import entries
from brogue.corpus.manifest import Recording, read_manifest

NAMES = ("manifest.csv", "manifest.tsv", "metadata.csv", "metadata.tsv")


def read(path: Path) -> list[Recording]:
    if not path.is_dir():
        return read_manifest(path)
    present = {entry.name.lower(): entry for entry in entries(path)}
    return next((read_manifest(present[name]) for name in NAMES if name in present), [])
