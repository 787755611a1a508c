"""A language's folder of Mozilla Common Voice: `clips/` beside `validated.tsv` and its splits."""

from pathlib import Path

from brogue.corpus.layouts.walking import subfolders
from brogue.corpus.manifest import OTHER_NAMES, Recording
from brogue.tables import read_table

SPLITS = ("train", "dev", "test")


def read(path: Path) -> list[Recording]:
    if not path.is_dir():
        is_ours = path.suffix.lower() == ".tsv" and (path.parent / "clips").is_dir()
        return _clips(path, {}) if is_ours else []
    # An archive unpacks to a release's folder with the language's folder inside.
    languages = [each for each in (path, *subfolders(path)) if _tables(each)]
    return _language(languages[0]) if len(languages) == 1 else []


def _tables(folder: Path) -> dict[str, Path]:
    tables = {name: folder / f"{name}.tsv" for name in ("validated", *SPLITS)}
    return {n: t for n, t in tables.items() if t.is_file() and (folder / "clips").is_dir()}


def _language(folder: Path) -> list[Recording]:
    tables = _tables(folder)
    # The splits leave many validated clips out. Those go to their speaker's side.
    held_out: dict[str, str] = {
        row.cells["speaker"]: split
        for split in ("dev", "test")
        if split in tables
        for row in read_table(tables[split], ["path", "speaker"], OTHER_NAMES)
    }
    chosen = [tables["validated"]] if "validated" in tables else tables.values()
    return [clip for table in chosen for clip in _clips(table, held_out)]


def _clips(table: Path, held_out: dict[str, str]) -> list[Recording]:
    clips = []
    for row in read_table(table, ["path"], OTHER_NAMES):
        if held_out:
            row.cells["split"] = held_out.get(row.cells.get("speaker", ""), "train")
        name = Path(row.cells["path"].replace("\\", "/"))
        # The release of February 2019 leaves the suffix out.
        name = name if name.suffix else Path(f"{name}.mp3")
        folder = table.parent / "clips" if len(name.parts) == 1 else table.parent
        clips.append(Recording.of(folder / name, row.cells))
    return clips
