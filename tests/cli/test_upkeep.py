import json
import os
import shutil
import subprocess
import sys

import pytest

from brogue import extras
from brogue.errors import BrogueError


@pytest.fixture(scope="module")
def carried(tmp_path_factory):
    folder = tmp_path_factory.mktemp("online") / "models"
    fetch = [sys.executable, "-m", "brogue", "fetch", "--model", "tiny", "--to", folder]
    subprocess.run(fetch, check=True)
    return shutil.move(folder, tmp_path_factory.mktemp("offline"))


def test_the_runtime_keeps_no_record_to_report(carried, samples, tmp_path):
    # ONNX Runtime would queue its events under HOME, unless a variable such as CI is set.
    bare = {"HOME": str(tmp_path), "BROGUE_CACHE": carried}
    command = [sys.executable, "-m", "brogue", "route", "--model", "tiny", samples["off-topic"]]
    subprocess.run(command, env=bare, check=True)
    assert not [*tmp_path.iterdir()]


def test_fetched_models_work_with_no_hub_and_damage_is_found(carried, samples, tmp_path):
    (tmp_path / "brogue.yaml").write_text("model: tiny\n")
    offline = {"BROGUE_CACHE": carried, "HF_HOME": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}

    def brogue(*arguments):
        command = [sys.executable, "-m", "brogue", *arguments]
        options = {"cwd": tmp_path, "capture_output": True, "text": True}
        return subprocess.run(command, env=os.environ | offline, **options)

    def findings():
        done = brogue("doctor", "--json")
        found = [json.loads(line) for line in done.stdout.splitlines()]
        problems = [each["detail"] for each in found if each["state"] == "problem"]
        assert done.returncode == bool(problems)
        return {each["subject"]: each["detail"] for each in found}, problems

    details, problems = findings()
    assert not problems
    assert "charged me twice" in details["hearing"]

    (weights,) = tmp_path.joinpath(carried).glob("models/whisper-*/lower.weights")
    with weights.open("r+b") as file:
        file.write(b"rot")
    details, (problem,) = findings()
    assert problem.startswith(f"{weights.parent} is damaged")

    os.truncate(weights, 5000)
    cut = brogue("route", samples["off-topic"], "--model", "tiny")
    assert (cut.returncode, cut.stderr) == (1, f"brogue: {problem}\n")


def test_the_doctor_names_a_broken_config_routes_and_database(brogue, tmp_path):
    (config := tmp_path / "brogue.yaml").write_text("prot: 80\n")
    assert "port" in brogue("doctor", config, status=1).out
    (tmp_path / "brogue.db").write_text("not a database" * 100)
    config.write_text("routes: gone.yaml\ndata: .\n")
    problems = [x for x in brogue("doctor", config, status=1).out.splitlines() if "problem" in x]
    assert [line.split()[1] for line in problems] == ["routes", "database"]


def test_a_missing_extra_is_named_with_its_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(BrogueError, match=r"pip install 'brogue\[parquet\]'"):
        extras.require("parquet")


def test_bash_completes_commands_and_options(brogue):
    script = brogue("completion", "bash").out

    def completed(*words):
        line = f"COMP_WORDS=(brogue {' '.join(words)}); COMP_CWORD={len(words)}"
        ask = f"{script}\n{line}; _shtab_brogue; echo ${{COMPREPLY[@]}}"
        return subprocess.run(["bash"], input=ask, capture_output=True, text=True).stdout.split()

    assert completed("transc") == ["transcribe"]
    assert completed("route", "--sched") == ["--scheduler"]


def test_licences_cover_models_and_libraries_at_any_depth(brogue):
    listed = brogue("licences").out
    assert all(name in listed for name in ("CC BY-NC-SA", "Whisper", "onnxruntime", "markupsafe"))
    assert "pytest" not in listed
