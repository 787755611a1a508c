"""The rules of a file in the JSpeech Grammar Format (JSGF 1.0), as trees."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import isfinite
from pathlib import Path

from brogue.errors import BrogueError
from brogue.phones.lexicon import words_of
from brogue.tables import read_text

LARGEST_BYTES = 2_000_000  # a directory of 100,000 names
DEEPEST = 50  # brackets within brackets

_TOKEN = re.compile(
    r"""(?P<skip>\s+ | //[^\n]* | /\*.*?\*/ | \{(?:[^\\}]|\\.)*+\} | \#JSGF[^;\n]*;?)
      | (?P<weight>/[^/*\n]{1,30}/) | (?P<rule><[^<>\s]+>) | (?P<mark>[=;|*+()\[\]])
      | (?P<word>"(?:[^"\\\n]|\\.)*+" | [^\s=;|*+()\[\]<>{}/"]+) | (?P<stray>.)""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_CLOSING = {"(": ")", "[": "]"}


@dataclass(frozen=True)
class Node:
    """`kind` is word, rule, sequence, choice or repeat (once or more)."""

    kind: str
    line: int
    name: str = ""
    parts: tuple[Node, ...] = ()
    weights: tuple[float, ...] = ()  # of a choice's parts


@dataclass(frozen=True)
class Rules:
    bodies: dict[str, Node]
    public: tuple[str, ...]


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    line: int


def read_rules(path: Path) -> Rules:
    """Tags and comments are skipped."""
    if path.is_file() and path.stat().st_size > LARGEST_BYTES:
        raise BrogueError(
            f"{path} is over the {LARGEST_BYTES:,} bytes that a grammar may have. "
            "Shorten it, or give example sentences with --text."
        )
    return _Parser(path).rules()


def _tokens(text: str) -> Iterator[_Token]:
    line = 1
    for match in _TOKEN.finditer(text):
        if match.lastgroup != "skip":
            yield _Token(match[0] if match["mark"] else match.lastgroup or "", match[0], line)
        line += match[0].count("\n")
    yield _Token("end", "the end of the file", line)


class _Parser:
    def __init__(self, path: Path) -> None:
        self.path, self.tokens = path, _tokens(read_text(path))
        self.next = next(self.tokens)

    def rules(self) -> Rules:
        bodies: dict[str, Node] = {}
        public = []
        while self.next.kind != "end":
            if self.next.text.lower() == "import":
                raise self._fault("imports are not supported. Copy those rules into this file.")
            if self._skip("grammar"):
                self._take("word", "the grammar's name")
            else:
                is_public = self._skip("public")
                name = self._take("rule", "a rule, as in 'public <reply> = yes | no;'").text[1:-1]
                if name in bodies:
                    raise self._fault(f"<{name}> is defined twice. Join the two with '|'.")
                self._take("=", "'='")
                bodies[name] = self._choice(0)
                public += [name] * is_public
            self._take(";", "';'")
        if not public:
            raise BrogueError(f"{self.path} has no public rule. Put 'public' before the main one.")
        return Rules(bodies, tuple(public))

    def _choice(self, depth: int) -> Node:
        if depth > DEEPEST:
            raise self._fault(f"brackets are nested over {DEEPEST} deep. Flatten the rule.")
        line, options = self.next.line, [(self._weight(), self._sequence(depth))]
        while self._skip("|"):
            options.append((self._weight(), self._sequence(depth)))
        weights, parts = zip(*options, strict=True)
        return parts[0] if len(parts) == 1 else Node("choice", line, parts=parts, weights=weights)

    def _weight(self) -> float:
        if self.next.kind != "weight":
            return 1.0
        try:
            weight = float(self.next.text[1:-1].strip().rstrip("fF"))
        except ValueError:
            weight = -1
        if weight < 0 or not isfinite(weight * LARGEST_BYTES):
            raise self._fault(f"{self.next.text} is no weight. Write a number, as in /2.5/.")
        self._take("weight", "a weight")
        return weight

    def _sequence(self, depth: int) -> Node:
        parts = [self._item(depth)]
        while self.next.kind in ("word", "rule", *_CLOSING):
            parts.append(self._item(depth))
        return parts[0] if len(parts) == 1 else Node("sequence", parts[0].line, parts=tuple(parts))

    def _item(self, depth: int) -> Node:
        token = self.next
        if token.kind in _CLOSING:
            self._skip(token.kind)
            node = self._choice(depth + 1)
            self._take(_CLOSING[token.kind], f"'{_CLOSING[token.kind]}'")
        elif token.kind == "rule":
            node = Node("rule", token.line, self._take("rule", "a rule").text[1:-1])
        else:
            words = words_of(self._take("word", "a word, a <rule> or a bracket").text)
            parts = tuple(Node("word", token.line, word) for word in words)
            node = parts[0] if len(parts) == 1 else Node("sequence", token.line, parts=parts)
        may_skip = self._skip("*")
        if may_skip or self._skip("+"):
            node = Node("repeat", token.line, parts=(node,))
        if may_skip or token.kind == "[":
            nothing = Node("sequence", token.line)
            node = Node("choice", token.line, parts=(node, nothing), weights=(1, 1))
        return node

    def _skip(self, text: str) -> bool:
        if found := self.next.text.lower() == text:
            self.next = next(self.tokens)
        return found

    def _take(self, kind: str, wanted: str) -> _Token:
        token = self.next
        if token.kind != kind:
            found = token.text if token.kind == "end" else repr(token.text[:40])
            raise self._fault(f"found {found} in place of {wanted}. Correct the JSGF.")
        self.next = next(self.tokens)
        return token

    def _fault(self, message: str) -> BrogueError:
        return BrogueError(f"{self.path}, line {self.next.line}: {message}")
