"""The call log as CSV for a spreadsheet, or as JSON Lines."""

import csv
import io
from collections.abc import Iterable, Iterator

from pydantic import TypeAdapter

from brogue.store.logged_call import LoggedCall

CSV_COLUMNS = (
    *("id", "started", "seconds", "transport", "caller", "called", "outcome", "route"),
    *("corrected_route", "target", "asked", "reply_ms", "accent", "language", "request"),
    *("transcript", "detail"),
)
FORMULA_STARTS = ("=", "+", "-", "@")
CALL_JSON = TypeAdapter(LoggedCall)

Pages = Iterable[list[LoggedCall]]


def as_csv(pages: Pages) -> Iterator[str]:
    yield "\N{BYTE ORDER MARK}" + _lines([CSV_COLUMNS])  # Excel reads UTF-8 only after this mark.
    for page in pages:
        yield _lines([_cell(getattr(call, name)) for name in CSV_COLUMNS] for call in page)


def as_json_lines(pages: Pages) -> Iterator[str]:
    for page in pages:
        yield "".join(f"{CALL_JSON.dump_json(call).decode()}\n" for call in page)


def _cell(value: object) -> object:
    """A caller chooses their own name, and a spreadsheet would run one that is a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS)
    return f"'{value}" if is_formula else value


def _lines(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    # Quotes on every cell keep it whole where the spreadsheet's separator is the semicolon.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()
