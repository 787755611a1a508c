"""A digest of the code behind a method. Whoever edits it must not be shown its old results."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import brogue.methods
from brogue.methods.base import SequenceClassifier
from brogue.methods.registry import make_method

PACKAGE = brogue.methods.__name__
FOLDER = Path(brogue.methods.__file__).parent
HARNESS = ("trials", "answers", "material", "protocols", "insights")  # in lab/; they shape a trial


@cache
def code_digest(method: str) -> str:
    """Only the files that the method uses count, so that editing one leaves the others' results."""
    files = [*sorted(method_files(method)), *(Path(__file__).with_stem(name) for name in HARNESS)]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


def method_files(method: str) -> set[Path]:
    found, pending = set(), ["state", *_modules(make_method(method))]
    while pending:
        if (path := FOLDER / f"{pending.pop()}.py") not in found:
            found.add(path)
            pending += _imported(path)
    return found


def _modules(option: object) -> Iterator[str]:
    """Of a method, and of those that it combines."""
    if isinstance(option, SequenceClassifier):
        yield type(option).__module__.removeprefix(f"{PACKAGE}.")
        option = list(option.get_params().values())
    if isinstance(option, list):
        yield from (name for each in option for name in _modules(each))


@cache
def _imported(path: Path) -> list[str]:
    """The package's modules that a file imports, inside functions too."""
    names = []
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            names += [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
    return [name.split(".")[2] for name in names if name.startswith(f"{PACKAGE}.")]
