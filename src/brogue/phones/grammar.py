"""A hand-written grammar as a word graph."""

from collections import defaultdict
from itertools import pairwise
from math import log
from pathlib import Path

from brogue.errors import BrogueError
from brogue.phones.jsgf import Node, Rules, read_rules
from brogue.phones.wordgraph import END, NO_WORD, START, Arc, WordGraph

MOST_PARTS = 500_000  # once every use of a rule is written out; refused within a second or two
DEEPEST = 200  # rules and brackets within one another, well inside Python's own limit

Open = dict[str, tuple[int, int]]  # the rules being written out, with the states that they join


def read_grammar(path: Path) -> WordGraph:
    """Any of a JSGF file's public rules may be said."""
    rules = read_rules(path)
    writer = _Writer(path, rules)
    for name in rules.public:
        rule = Node("rule", rules.bodies[name].line, name)
        writer.write(rule, START, END, -log(len(rules.public)), {}, 0)
    if not writer.words or END not in _reachable(writer.arcs):
        raise BrogueError(
            f"{path} allows no sentence. Give its public rule words, and a way to end."
        )
    return WordGraph.of(list(writer.words), writer.arcs)


class _Writer:
    def __init__(self, path: Path, rules: Rules) -> None:
        self.path, self.bodies = path, rules.bodies
        self.words: dict[str, int] = {}
        self.arcs: list[Arc] = []
        self.states, self.parts = 2, 0

    def write(
        self, node: Node, source: int, target: int, weight: float, opened: Open, depth: int
    ) -> None:
        """Add paths from `source` to `target` that never re-enter the one or leave the other."""
        self.parts += 1
        if self.parts > MOST_PARTS:
            raise self._fault(node, f"written out, it has over {MOST_PARTS:,} parts. Simplify it.")
        if depth > DEEPEST:
            raise self._fault(node, f"rules and brackets nest over {DEEPEST} deep. Flatten them.")
        for placed in self._placed(node, source, target, weight, opened):
            self.write(*placed, depth + 1)

    def _placed(
        self, node: Node, source: int, target: int, weight: float, opened: Open
    ) -> list[tuple[Node, int, int, float, Open]]:
        """Add the node's own arcs, and say where its parts go."""
        if node.kind == "word":
            word = self.words.setdefault(node.name, len(self.words))
            self.arcs.append((source, target, word, weight))
        elif node.kind == "choice":
            total = sum(node.weights)
            options = zip(node.parts, node.weights, strict=True)
            return [
                (p, source, target, weight + log(w) - log(total), opened) for p, w in options if w
            ]
        elif node.kind == "repeat":
            first, last = self._state(), self._state()
            self._link(source, first, weight)
            self._link(last, first, 0.0)
            self._link(last, target, 0.0)
            return [(node.parts[0], first, last, 0.0, opened)]
        elif node.parts:
            states = [source, *(self._state() for _ in node.parts[1:]), target]
            steps = enumerate(zip(node.parts, pairwise(states), strict=True))
            return [(part, *ends, 0.0 if n else weight, opened) for n, (part, ends) in steps]
        elif node.kind == "sequence" or node.name == "NULL":
            self._link(source, target, weight)
        elif node.name != "VOID":
            return self._rule(node, source, target, weight, opened)
        return []

    def _rule(
        self, node: Node, source: int, target: int, weight: float, opened: Open
    ) -> list[tuple[Node, int, int, float, Open]]:
        name = node.name if node.name in self.bodies else node.name.rpartition(".")[2]
        if name not in self.bodies:
            raise self._fault(
                node, f"<{node.name}> is not defined. Define it, or correct the name."
            )
        if name not in opened:
            first = self._state()
            self._link(source, first, weight)
            return [(self.bodies[name], first, target, 0.0, {**opened, name: (first, target)})]
        if opened[name][1] != target:
            raise self._fault(node, f"<{name}> uses itself before its end. Repeat with + or *.")
        self._link(source, opened[name][0], weight)
        return []

    def _state(self) -> int:
        self.states += 1
        return self.states - 1

    def _link(self, source: int, target: int, weight: float) -> None:
        self.arcs.append((source, target, NO_WORD, weight))

    def _fault(self, node: Node, message: str) -> BrogueError:
        return BrogueError(f"{self.path}, line {node.line}: {message}")


def _reachable(arcs: list[Arc]) -> set[int]:
    following = defaultdict(set)
    for source, target, _, _ in arcs:
        following[source].add(target)
    found, edge = {START}, {START}
    while edge := {state for each in edge for state in following[each]} - found:
        found |= edge
    return found
