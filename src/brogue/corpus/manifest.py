"""A corpus is a list of plain records, and a manifest is that list as a table."""

import os
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from brogue.errors import BrogueError
from brogue.tables import Row, read_table

OTHER_NAMES = {
    "path": ("file", "filename", "file name", "file_name", "filepath", "file_path", "audio", "wav"),
    "speaker": ("speaker_id", "speaker id", "speakerid", "client_id", "spk"),
    "accent": ("accents", "label", "dialect"),
    "split": ("subset",),
    "text": ("sentence", "transcript", "transcription"),
}


@dataclass(frozen=True)
class Recording:
    """What the corpus does not say is None. `columns` has every cell, by lower-case column name.

    `span` is the part of the file meant, as start and end in seconds; None is all of it.
    `channel` counts from 0; None is the loudest.
    """

    path: Path
    speaker: str | None = None
    accent: str | None = None
    split: str | None = None
    text: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict, hash=False)
    span: tuple[float, float] | None = None
    channel: int | None = None

    @classmethod
    def of(cls, path: Path, cells: Mapping[str, str]) -> Recording:
        speaker, accent, text = (cells.get(name) or None for name in ("speaker", "accent", "text"))
        split = cells.get("split", "").lower() or None
        return cls(Path(os.path.abspath(path)), speaker, accent, split, text, cells)  # noqa: PTH100

    @property
    def voice(self) -> str:
        """What splits keep together: the speaker or, where that is unknown, the file."""
        return self.speaker or str(self.path)

    @property
    def exists(self) -> bool:
        """Unlike `Path.is_file`, this takes a name that is too long for any file."""
        return os.path.isfile(self.path)  # noqa: PTH113

    @property
    def name(self) -> str:
        """For messages."""
        return f"{self.path} from {self.span[0]:g} s" if self.span else str(self.path)


def read_manifest(path: Path) -> list[Recording]:
    rows = manifest_rows(path)
    for column in {"speaker", "accent"} & rows[0].cells.keys():
        for row, name in zip(rows, respelt([row.cells[column] for row in rows]), strict=True):
            row.cells[column] = name
    return [Recording.of(recording_path(path, row.cells["path"]), row.cells) for row in rows]


def manifest_rows(path: Path) -> list[Row]:
    """The rows of a table with a `path` column."""
    rows = read_table(path, ["path"], OTHER_NAMES)
    if not rows:
        raise BrogueError(f"{path} has no rows below its header. List one recording per row.")
    if pathless := next((row for row in rows if not row.cells["path"]), None):
        raise BrogueError(
            f"{path}, line {pathless.line}: the path is empty. Fill it in or delete the row."
        )
    return rows


def recording_path(manifest: Path, cell: str) -> Path:
    """Paths count from the manifest's own folder."""
    return Path(os.path.abspath(manifest.parent / cell.replace("\\", "/")))  # noqa: PTH100


def respelt(names: Sequence[str]) -> list[str]:
    """A stray capital or full stop must not make a new accent, nor turn one speaker into two."""
    folded = {name: _folded(name) for name, _ in reversed(Counter(names).most_common())}
    usual = {key: name for name, key in folded.items()}
    return [usual[folded[name]] for name in names]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")
