"""JSGF files, checked by the sentences that their graphs allow."""

import re
from itertools import product
from math import exp

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brogue.errors import BrogueError
from brogue.phones import grammar, jsgf
from brogue.phones.grammar import read_grammar
from brogue.phones.wordgraph import END, NO_WORD, START


@pytest.fixture(scope="module")
def graph_of(tmp_path_factory):
    path = tmp_path_factory.mktemp("grammar") / "calls.gram"

    def read(text):
        path.write_bytes(text.encode())
        return read_grammar(path)

    return read


def sentences(graph, longest):
    """Each sentence of up to `longest` words, with its best path's probability."""
    best, edge = {}, [((START, ()), 0.0)]
    while edge:
        (state, said), score = edge.pop()
        if len(said) > longest or best.get((state, said), -1e9) >= score:
            continue
        best[state, said] = score
        for (source, target, word), weight in zip(graph.arcs, graph.weights, strict=True):
            if source == state:
                more = () if word == NO_WORD else (graph.words[word],)
                edge.append(((target, said + more), score + float(weight)))
    return {" ".join(said): exp(score) for (state, said), score in best.items() if state == END}


def test_a_grammar_as_people_write_it(graph_of):
    graph = graph_of(
        "\ufeff#JSGF V1.0 UTF-8 en;\r\ngrammar com.example.bank;\r\n"
        "/** Who answers;\r\n <not> a | rule. */\r\n"
        'public <request> = [Please] <bank.place> {go \\} there}; // "or so\r\n'
        '<place> = /3/ Cards | /1/ "New York" | /0/ never | /1/ <VOID> | /3.0f/ help <NULL>;\r\n'
    )
    found = sentences(graph, 3)
    places = {"cards": 3 / 8, "new york": 1 / 8, "help": 3 / 8}
    expected = {p + place: share / 2 for place, share in places.items() for p in ("", "please ")}
    assert found == pytest.approx(expected)


def test_a_rule_may_end_with_itself_and_any_public_rule_may_be_said(graph_of):
    graph = graph_of("public <a> = one <b> | stop; <b> = two <a>; public <c> = help;")
    assert set(sentences(graph, 5)) == {"stop", "help", "one two stop", "one two one two stop"}


def _joined(form, regex):
    return lambda pair: (form.format(pair[0][0], pair[1][0]), regex.format(pair[0][1], pair[1][1]))


EXPANSIONS = st.recursive(
    st.sampled_from([("a", "a"), ("b", "b")]),
    lambda inner: st.one_of(
        st.tuples(inner, inner).map(_joined(form, regex))
        for form, regex in [
            ("({} {})", "({}{})"),
            ("({} | {})", "({}|{})"),
            ("[{}]", "({})?"),
            ("({})*", "({})*"),
            ("({})+", "({})+"),
        ]
    ),
    max_leaves=10,
)


@given(EXPANSIONS)
def test_a_grammar_allows_what_its_regular_expression_matches(graph_of, expansion):
    text, regex = expansion
    strings = ("".join(each) for length in range(5) for each in product("ab", repeat=length))
    expected = {" ".join(each) for each in strings if re.fullmatch(regex, each)}
    assert set(sentences(graph_of(f"public <s> = {text};"), 4)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("public <a> = yes\n<b> = no;", "line 2: found '=' in place of ';'"),
        ("public <a> = (yes | no;", r"in place of '\)'"),
        ("public <a> = yes | ;", "in place of a word"),
        ("public <a> = yes {open;", "found '{'"),
        ("public <a> = yes", "the end of the file"),
        ("public <a> = /much/ yes | no;", "no weight"),
        ("public <a> = /nan/ yes | no;", "no weight"),
        ("\npublic <a> = <b>;", "line 2: <b> is not defined"),
        ("public <a> = yes; <a> = no;", "defined twice"),
        ("<a> = yes;", "no public rule"),
        ("", "no public rule"),
        ("import <other.*>; public <a> = yes;", "imports are not supported"),
        ("public <a> = <a> and | yes;", "uses itself before its end"),
        ("public <a> = more <a>;", "allows no sentence"),
        ("public <a> = <NULL>;", "allows no sentence"),
        ('<?xml version="1.0"?><grammar/>', "Correct the JSGF"),
        (f"public <a> = {'(' * 5000}yes{')' * 5000};", "nested over 50 deep"),
        ("public " + "".join(f"<r{n}> = <r{n + 1}>;" for n in range(999)), "nest over 200 deep"),
        ("public <a> = " + "yes | " * (jsgf.LARGEST_BYTES // 6) + "no;", "bytes that a grammar"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_grammar_is_refused_with_its_cause(graph_of, text, message):
    with pytest.raises(BrogueError, match=message):
        graph_of(text)


def test_rules_that_double_at_every_step_are_refused(graph_of, monkeypatch):
    monkeypatch.setattr(grammar, "MOST_PARTS", 5_000)
    doubling = "".join(f"<r{n}> = <r{n + 1}> <r{n + 1}>;" for n in range(60))
    with pytest.raises(BrogueError, match="over 5,000 parts"):
        graph_of(f"public {doubling} <r60> = <VOID>;")
