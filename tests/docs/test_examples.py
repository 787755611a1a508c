"""Follows each page of the manual, from its first example to its last."""

import io
import os
import re
import subprocess
import tomllib
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pytest
from docs.pages import PAGES, ROOT, each_page, examples_on
from docs.stand_ins import StandIns
from docs.terminal import Terminal

from brogue.audio.reading import read_audio
from brogue.routing.routes_file import load_routes
from brogue.web.config_file import load_config

NOT_RUN = {
    r"^make ": "it would run these tests again",
    r"^(python3\.14 -m venv|source|pip) ": ".ci/install does, as it needs a package index",
    r"^(useradd|chown|systemctl) ": "it needs root and a live systemd",
}
NOT_RUN_BLOCKS = {"ini": "it needs Asterisk", "nginx": "it needs nginx"}
IN_TEST_FORMATS = {"csv", "json", "text", "python"}
# What a command prints or writes, where the page says so in prose.
OUTCOMES = {
    r"^brogue route call\.wav(?!.*(menu|bank))": r"charged me twice(?s:.*)billing",
    r"bank-routes\.yaml": r"pay_bill",
    r"calls/.* -o \w+\.(csv|parquet)": r"(?i)charged me twice(?s:.*)my password",
    r"--emotion": r"neutral|happy|angry|sad|fearful|disgusted",
    r"--labels": r"american\W+australian\W+british\W+indian\W+mandarin",
    r"my parcel never came": r"route +orders",
    r"^brogue (compare|train) ": r"(?i)balanced accuracy",
    r"^brogue compare my-corpus": r"(?s)(?=.*dml-nses)(?=.*fcca)(?=.*forest.*lstm)(?=.*encoder)",
    r"--by sex": r"female",
    r"^brogue evaluate \S*auto": r"(?s)auto.*stock",
    r"^brogue (adapt|phones train|phones language) ": r"Use it with --recognizer",
    r"^brogue phones adapt ": r"held-out gain \d",
    r"--report ": r"(?i)<!doctype html",
    r"^brogue call requests/": r'(?s)("outcome": "transferred".*){2}',
    r"^brogue init --assistant": r"PIN is \d{4}",
    r"^brogue serve home/": r"Assistant +for Robert",
    r"^brogue erase [^-]*$": r"Erased 3 call\(s\), 1 correction\(s\)",
    r"^brogue doctor": r"ok +hearing",
    r"^brogue fetch ": r"ljspeech-medium is ready",
    r"^brogue completion bash": r"complete .*brogue",
    r"secrets\.env": r"^BROGUE_TOKEN=[0-9a-f]{48}$",
    r"^sipp ": r"Successful call +\| +\d+ +\| +1 ",
    r"^from openai|Router\(": r"charged me twice",
    r"study\.ranking": r"\A((gmm|fcca) [\d.]+% .*\n){2}\Z",
    r"make_method": r"american|arabic",
}
WRITES = r" (?:-o|--out|--report|>) /?([\w./-]+)"
VARIES = r"(\.\.\.|/home/you|\d+\.\d+|(?<=:)\d{4}\b|\d+(?= ms))"


@pytest.fixture
def terminal(samples, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    secrets = dict.fromkeys(["WEBHOOK_SECRET", "SIP_PASSWORD", "TWILIO_AUTH_TOKEN"], "x" * 32)
    home = {"BROGUE_HOME": str(tmp_path / ".local/share/brogue"), "BROGUE_TOKEN": ""}
    stand_ins = StandIns(samples, lambda: request.getfixturevalue("shared_data"))
    with (
        patch.dict(os.environ, secrets | home, no_proxy="127.0.0.1"),
        Terminal(stand_ins) as opened,
    ):
        yield opened


@each_page
def test_the_examples_work(page, terminal, samples):
    calls = {}  # They play in real time, so they overlap.
    for example in examples_on(page):
        if example.kind == "yaml":
            Path("example.yaml").write_text(terminal.localised(example.text))
            is_routes = example.text.startswith("routes:\n")
            (load_routes if is_routes else load_config)(Path("example.yaml"))
        elif example.kind == "python" and "import " in example.text:
            speech = read_audio(samples["charged-twice"], 8000).samples
            code = compile(terminal.localised(example.text), page.name, "exec")
            with redirect_stdout(io.StringIO()) as printed:
                exec(code, {"__name__": "__main__", "samples": speech})
            check(example, printed.getvalue())
        elif example.text.startswith("brogue call "):
            calls[example] = terminal.start(example.text)
        elif example.kind == "sh" and not matching(NOT_RUN, example):
            check(example, terminal.run(example.text))
        else:
            assert example.kind in {"sh", *NOT_RUN_BLOCKS, *IN_TEST_FORMATS}, example
    for example, call in calls.items():
        check(example, call.result())


def test_the_commands_that_are_not_run_name_real_targets_and_extras():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for example in (x for x in every_example() if matching(NOT_RUN, x)):
        subprocess.run(["bash", "-nc", example.text], check=True)
        for target in re.findall(r"^make (\w+)", example.text):
            assert f"\n{target}:" in (ROOT / "Makefile").read_text()
        for named in re.findall(r"\[([\w,]+)\]", example.text):
            assert set(named.split(",")) <= project["optional-dependencies"].keys()


def test_the_service_keeps_its_data_where_its_unit_may_write(terminal):
    for example in examples_on(ROOT / "docs" / "installing.md"):
        if "/etc/brogue" in example.text and not matching(NOT_RUN, example):
            terminal.run(example.text)
    unit = (ROOT / "examples" / "brogue.service").read_text()
    (state,) = re.findall(r"(?m)^StateDirectory=(.+)", unit)
    assert load_config(Path("etc/brogue/brogue.yaml")).data == Path("/var/lib", state)


def test_no_rule_has_outlived_its_example():
    for rules in (NOT_RUN, OUTCOMES):
        assert {pattern for x in every_example() for pattern in matching(rules, x)} == set(rules)


def every_example():
    return (example for page in PAGES for example in examples_on(page))


def matching(rules, example):
    return [pattern for pattern in rules if re.search(pattern, example.text, re.MULTILINE)]


def check(example, printed):
    assert re.search(as_pattern(example.shown), "".join(printed.split())), (example, printed)
    outcome = printed + "".join(map(contents, re.findall(WRITES, example.text)))
    for pattern in matching(OUTCOMES, example):
        assert re.search(OUTCOMES[pattern], outcome), (example, outcome[:2000])


def as_pattern(shown):
    """Spaces, elisions, the home folder, ports, fractions and delays may differ."""
    fixed = re.split(VARIES, shown)[::2]
    return ".+?".join(re.escape("".join(part.split())) for part in fixed)


def contents(name):
    if name.endswith(".parquet"):
        from pyarrow import parquet

        return str(parquet.read_table(name).to_pylist())
    written = Path(name).read_text("utf-8", "replace")
    assert written, name
    return written
