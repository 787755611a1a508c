"""One speaker's recordings, with their transcripts where there are any."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from brogue.batch.inputs import MANIFEST_SUFFIXES
from brogue.corpus.manifest import Recording, read_manifest
from brogue.corpus.selection import listed
from brogue.errors import BrogueError


def utterances_of(
    paths: Sequence[Path], texts: Sequence[str], speaker: str | None
) -> list[Recording]:
    """`paths` are audio files or manifests. `texts` is empty, or has one for each recording."""
    rows = [
        row
        for path in paths
        for row in (
            read_manifest(path) if path.suffix.lower() in MANIFEST_SUFFIXES else [Recording(path)]
        )
    ]
    speakers = sorted({row.speaker for row in rows if row.speaker})
    if speaker:
        rows = [row for row in rows if (row.speaker or speaker).casefold() == speaker.casefold()]
    if not rows or (len(speakers) > 1 and not speaker):
        raise BrogueError(
            f"a profile is of one speaker. Choose with --speaker from {listed(speakers)}."
        )
    if texts and len(texts) != len(rows):
        raise BrogueError(
            f"there are {len(rows)} recordings and {len(texts)} transcripts. "
            "Give --text once for each, or not at all."
        )
    return (
        [replace(row, text=text) for row, text in zip(rows, texts, strict=True)] if texts else rows
    )
