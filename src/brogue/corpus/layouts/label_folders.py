"""`[SPLIT/]ACCENT/[SPEAKER/]FILE`. Without the speaker's folder, the speaker is unknown."""

from collections.abc import Iterator
from pathlib import Path

from brogue.corpus.layouts.walking import audio_files_under, subfolders
from brogue.corpus.manifest import Recording

SPLITS = {"train", "training", "dev", "val", "valid", "validation", "test", "testing", "eval"}


def read(root: Path) -> list[Recording]:
    parts = [folder for folder in subfolders(root) if folder.name.lower() in SPLITS]
    if not parts:
        return list(_labelled(root, {}))
    return [each for part in parts for each in _labelled(part, {"split": part.name})]


def _labelled(root: Path, cells: dict[str, str]) -> Iterator[Recording]:
    for folder in subfolders(root):
        for path in audio_files_under(folder):
            *inner, _ = path.relative_to(folder).parts
            # Speakers are often numbered from 1 within each accent.
            speaker = f"{folder.name}/{inner[0]}" if inner else ""
            yield Recording.of(path, {**cells, "accent": folder.name, "speaker": speaker})
