"""Tables of text, as programs and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from types import MappingProxyType

from brogue.errors import BrogueError

SEPARATORS = ",;\t|"
# Rows. Titles and notes above a header take a few; further down a match would be data.
HEADER_WITHIN = 50
# Cells left off the ends of rows. Each takes memory, though it takes no room in the file.
MOST_OMITTED = 10_000_000
NO_ALIASES: Mapping[str, Sequence[str]] = MappingProxyType({})

# Common Voice leaves quotes unbalanced in its TSV files, while spreadsheets quote properly.
# Both are read right if quotes count only around a whole cell that holds no tab.
_TAB_CELL = re.compile(r'(?:"((?:[^"\t]|"")*+)"|([^\t\n]*+))(\t|\n|\Z)')

Record = tuple[int, list[str]]


@dataclass(frozen=True)
class Row:
    """`line` counts from 1. `cells` has every named column, by its name in lower case."""

    line: int
    cells: dict[str, str]


def read_text(path: Path) -> str:
    """A UTF-8 file's text, without a byte order mark and with plain line ends."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BrogueError(f"cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BrogueError(
            f"{path}, line {line}: this is not UTF-8 text. "
            "Save it as UTF-8 (in a spreadsheet, as 'CSV UTF-8')."
        ) from error


def read_table(
    path: Path, required: Sequence[str], aliases: Mapping[str, Sequence[str]] = NO_ALIASES
) -> list[Row]:
    """The rows below the first one that names every `required` column, empty rows left out.

    `aliases` gives a column's other names, best first. Its cells appear under its own name.
    """
    text = read_text(path)
    separator, header_line, names = _find_header(path, text, required, aliases)
    for name in (*required, *aliases):
        if names.count(name) > 1:
            raise BrogueError(
                f"{path}, line {header_line}: two columns are named '{name}'. Rename one."
            )
    width = max(index for index, name in enumerate(names) if name) + 1
    header: list[str] = []
    rows, omitted = [], 0
    for line, cells in _records(path, text, separator):
        if line == header_line:
            header = cells
        # Files that were joined end to end repeat their header.
        if line <= header_line or not any(cells) or cells == header:
            continue
        if any(cells[width:]):
            raise BrogueError(
                f"{path}, line {line}: there are more cells than the header's {width}. "
                f"Put double quotes around any text that holds {separator!r}."
            )
        if (omitted := omitted + max(width - len(cells), 0)) > MOST_OMITTED:
            raise BrogueError(
                f"{path}, line {header_line}: the header has {width:,} columns, and most rows far "
                "fewer. Delete the columns that are not used."
            )
        cells += [""] * (width - len(cells))
        rows.append(Row(line, {n: cell for n, cell in zip(names, cells, strict=False) if n}))
    return rows


def _find_header(
    path: Path, text: str, required: Sequence[str], aliases: Mapping[str, Sequence[str]]
) -> tuple[str, int, list[str]]:
    """The separator, line and column names of the earliest header, split as finely as it can be."""
    declared = re.match(r'"?sep=(.)"?[,;\t|]*\n', text, re.IGNORECASE)
    lines = list(islice(io.StringIO(text), HEADER_WITHIN))
    for number, line in enumerate(lines, 1):
        found = []
        for separator in declared[1] if declared else SEPARATORS:
            try:
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            except csv.Error, ValueError:
                continue
            names = _column_names(cells, aliases)
            if any(names) and set(required) <= set(names):
                found.append((separator, number, names))
        if found:
            return max(found, key=lambda header: len(header[2]))
    wanted = ", ".join(required)
    if not text.strip():
        raise BrogueError(f"{path} is empty. Give a table with the columns {wanted}.")
    raise BrogueError(
        f"{path}: no row near the top names the columns {wanted}. Add a header row that does."
    )


def _column_names(cells: list[str], aliases: Mapping[str, Sequence[str]]) -> list[str]:
    names = [" ".join(cell.lower().split()) for cell in cells]
    for name, others in aliases.items():
        present = next((other for other in (name, *others) if other in names), name)
        names = [name if each == present else each for each in names]
    return names


def _records(path: Path, text: str, separator: str) -> Iterator[Record]:
    """Each record's first line and trimmed cells."""
    if separator == "\t":
        yield from _tab_records(text)
        return
    # Spaces after a closing quote are harmless, but a strict reader would refuse them.
    mark = re.escape(separator)
    text = re.sub(rf'(?<=[^"{mark}\n])" +(?={mark}|$)', '"', text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise BrogueError(
            f"{path}, line {line}: a cell is badly quoted or too long ({error}). "
            "Close its quotes, and double any quote inside it."
        ) from error


def _tab_records(text: str) -> Iterator[Record]:
    first = line = 1
    cells = []
    for match in _TAB_CELL.finditer(text):
        quoted, plain, end = match.groups()
        cells.append((plain if quoted is None else quoted.replace('""', '"')).strip())
        line += match[0].count("\n")
        if end != "\t":
            yield first, cells
            first, cells = line, []
