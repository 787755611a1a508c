"""The routes file: where calls can go, with example requests for each destination."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

import yaml

from brogue.errors import BrogueError
from brogue.routing.keywords import plain
from brogue.tables import read_table
from brogue.yaml_files import Misplaced, entries, one_line, text_of, yaml_file

DEFAULT_ROUTES = Path(__file__).parents[1] / "data" / "routes.yaml"

# Limits that keep first-use training within a few minutes and gigabytes.
MAX_FILE_BYTES = 8_000_000
MAX_DESTINATIONS = 500
MAX_EXAMPLES = 25_000
MAX_EXAMPLE_CHARACTERS = 1_000

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
COLUMN_ALIASES = {
    "text": ("example", "utterance", "request", "sentence", "query"),
    "intent": ("destination", "route", "label", "category"),
}
FIELDS = ("examples", "keywords", "name", "key", "transfer")


@dataclass(frozen=True)
class Destination:
    """`label` is what results call it, `name` what a caller hears, `key` what they can press."""

    label: str
    name: str
    examples: tuple[str, ...]
    keywords: tuple[str, ...] = ()
    key: str | None = None
    transfer: str | None = None


@dataclass(frozen=True)
class Routes:
    destinations: tuple[Destination, ...]

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(destination.label for destination in self.destinations)

    @property
    def wording(self) -> list[str]:
        """All that callers are expected to say."""
        return [text for d in self.destinations for text in (d.name, *d.examples, *d.keywords)]

    def __getitem__(self, label: str) -> Destination:
        return dict(zip(self.labels, self.destinations, strict=True))[label]

    def corrected(self, corrections: Iterable[tuple[str, str]]) -> Routes:
        """With each (text, label) as an example of that label alone. The last for a text wins."""
        labels = set(self.labels)
        owners = {plain(text): label for text, label in corrections if label in labels}

        def examples(destination: Destination) -> tuple[str, ...]:
            label, own = destination.label, destination.examples
            kept = [text for text in own if owners.get(plain(text), label) == label]
            return (*kept, *(text for text, owner in owners.items() if owner == label)) or own

        return Routes(tuple(replace(d, examples=examples(d)) for d in self.destinations))


def load_routes(path: Path | None = None) -> Routes:
    """Read and check a YAML routes file or a `text,intent` table. None gives the default routes."""
    path = path or DEFAULT_ROUTES
    if not path.is_file():
        raise BrogueError(f"there is no routes file at {path}. Check the path.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise BrogueError(f"{path} is over {MAX_FILE_BYTES // 10**6} MB. Use fewer examples.")
    is_table = path.suffix.lower() in TABLE_SUFFIXES
    routes = Routes(tuple(_from_table(path) if is_table else _from_yaml(path)))
    _check(path, routes)
    return routes


def spoken(label: str) -> str:
    """A label as words: `lost_card`, `lost-card` and `LostCard` all give "lost card"."""
    return " ".join(re.sub(r"[_\-./]|(?<=[a-z])(?=[A-Z])", " ", label).lower().split()) or label


def _from_table(path: Path) -> Iterator[Destination]:
    examples: dict[str, list[str]] = {}
    for row in read_table(path, ["text", "intent"], COLUMN_ALIASES):
        for column in ("text", "intent"):
            if not row.cells[column]:
                raise BrogueError(
                    f"{path}, line {row.line}: the {column} is empty. Fill it in or delete the row."
                )
        examples.setdefault(one_line(row.cells["intent"]), []).append(one_line(row.cells["text"]))
    for label, texts in examples.items():
        yield Destination(label, spoken(label), tuple(dict.fromkeys(texts)))


def _from_yaml(path: Path) -> Iterator[Destination]:
    with yaml_file(path) as top:
        sections = entries(top) if isinstance(top, yaml.MappingNode) else {}
        if "routes" not in sections:
            raise BrogueError(
                f"{path} has no `routes:` section. Start from a copy of {DEFAULT_ROUTES}, "
                "or, if it is a text,intent table, name it .csv."
            )
        for label, node in entries(sections["routes"]).items():
            yield _destination(label, node)


def _destination(label: str, node: yaml.Node) -> Destination:
    fields = {"examples": node} if isinstance(node, yaml.SequenceNode) else entries(node)
    for field, value in fields.items():
        if field not in FIELDS:
            known = " or ".join(get_close_matches(field.lower(), FIELDS, 1) or FIELDS)
            raise Misplaced(value, f"'{label}' has an unknown field '{field}'. Use {known}.")
    fields = {field: value for field, value in fields.items() if value.value not in ("null", "~")}
    name, key, transfer = (text_of(fields[f]) if f in fields else "" for f in FIELDS[2:])
    # An unquoted # starts a comment, which leaves the key empty.
    if "key" in fields and not re.fullmatch(r"[0-9*#]+", key):
        raise Misplaced(fields["key"], f"'{key}' is not a key. Use digits, or * or # in quotes.")
    examples, keywords = (_texts(fields[f]) if f in fields else () for f in FIELDS[:2])
    return Destination(
        label, name or spoken(label), examples, keywords, key or None, transfer or None
    )


def _texts(node: yaml.Node) -> tuple[str, ...]:
    if isinstance(node, yaml.SequenceNode):
        return tuple(dict.fromkeys(filter(None, map(text_of, node.value))))
    if node.value:
        raise Misplaced(node, "expected a list here. Start each item's line with '- '.")
    return ()


def _check(path: Path, routes: Routes) -> None:
    if not 2 <= len(routes.destinations) <= MAX_DESTINATIONS:
        raise BrogueError(
            f"{path} has {len(routes.destinations)} destination(s). "
            f"Give between 2 and {MAX_DESTINATIONS}."
        )
    if sum(len(d.examples) + len(d.keywords) for d in routes.destinations) > MAX_EXAMPLES:
        raise BrogueError(f"{path} has over {MAX_EXAMPLES:,} examples. Use fewer.")
    owners: dict[str, str] = {}
    for destination in routes.destinations:
        label = destination.label
        if not any(map(plain, destination.examples)):
            raise BrogueError(f"{path}: '{label}' has no examples. Give at least one; ten is good.")
        texts = (label, destination.name, *destination.examples, *destination.keywords)
        if len(longest := max(texts, key=len)) > MAX_EXAMPLE_CHARACTERS:
            raise BrogueError(
                f"{path}: '{longest[:40]}...' is over {MAX_EXAMPLE_CHARACTERS:,} characters. "
                "Keep each example to one request."
            )
        if (other := owners.setdefault(f"label {spoken(label.casefold())}", label)) != label:
            raise BrogueError(
                f"{path}: '{other}' and '{label}' differ only in letter case or punctuation. "
                "Spell them alike."
            )
        key = destination.key
        if key and (other := owners.setdefault(f"key {key}", label)) != label:
            raise BrogueError(f"{path}: '{other}' and '{label}' share the key {key}. Change one.")
