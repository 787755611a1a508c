import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("kept_workers")
GMM = "gmm:components=8"


def untimed(records):
    timings = ("train_seconds", "predict_ms_per_second")
    return [{key: value for key, value in r.items() if key not in timings} for r in records]


def test_a_planted_accent_is_found_and_each_method_gets_one_line(brogue, accented):
    status, records, errors = brogue("compare", accented, "--methods", f"{GMM},lda", "--json")
    assert status == 0
    assert [record["method"] for record in records] == [GMM, "lda"]
    first = records[0]
    assert first["balanced_accuracy"] == 1 > first["interval"][0]
    assert (first["protocol"], first["leaky"], first["warnings"]) == ("speaker-folds", False, [])
    assert first["confusion"] == [[12, 0], [0, 12]]
    assert 0.5 < first["by_seconds"]["1"]["value"] < first["by_seconds"]["5"]["value"]
    assert first["calibration_error"]["value"] < 0.1
    assert "Training: 10/10" in errors


@pytest.mark.parametrize(("protocol", "tested"), [("leave-one-speaker-out", 12), ("split", 4)])
def test_the_other_honest_protocols(brogue, accented, protocol, tested):
    _, (record,), _ = brogue(
        "compare", accented, "--methods", GMM, "--protocol", protocol, "--json"
    )
    assert (record["balanced_accuracy"], record["speakers"], record["leaky"]) == (1, tested, False)


def test_only_leaky_protocols_reward_knowing_the_voice_and_they_say_so(brogue, voices_only):
    command = "compare", voices_only, "--methods", "knn", "--features", "mfcc25", "--folds", 3
    _, (honest,), _ = brogue(*command, "--json")
    assert honest["interval"][0] < 0.5 < honest["interval"][1]
    for protocol in ("speaker-dependent", "frame-folds"):
        _, (leaky,), _ = brogue(*command, "--protocol", protocol, "--json")
        assert leaky["balanced_accuracy"] > 0.8
        assert leaky["leaky"] and leaky["warnings"][0].startswith("Leaky")
        _, table, _ = brogue(*command, "--protocol", protocol)
        assert re.search(rf"^knn .*\[leaky: {protocol}\]$", table, re.MULTILINE)


def test_shuffled_labels_give_chance(brogue, accented):
    command = "compare", accented, "--methods", GMM, "--shuffle-labels", "--folds", 3, "--json"
    records = [brogue(*command, "--seed", seed)[1][0] for seed in range(4)]
    assert all(record["shuffled_labels"] for record in records)
    assert sum(record["balanced_accuracy"] for record in records) / 4 < 0.7


def test_several_features_and_a_breakdown(brogue, accented):
    options = "--features", "mfcc13,bird26", "--line", "noisy", "--by", "sex,age", "--folds", 2
    _, records, _ = brogue("compare", accented, "--methods", GMM, *options, "--json")
    assert [record["features"] for record in records] == ["mfcc13", "bird26"]
    groups = records[0]["by_column"]
    assert list(groups["sex"]) == ["female", "male"]
    assert list(groups["age"]) == ["20 to 34", "36 to 50", "52 to 66"]


def test_a_method_that_refuses_does_not_stop_the_others(brogue, accented):
    methods = f"{GMM}@by=height,{GMM}"
    status, (refused, done), _ = brogue("compare", accented, "--methods", methods, "--json")
    assert status == 1
    assert "height" in refused["error"]
    assert done["balanced_accuracy"] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--methods", "gmm,gnn"), "no method 'gnn'"),
        (("--methods", "gmm", "--features", "mfcc7"), "no features 'mfcc7'"),
        (("--methods", "gmm", "--protocol", "fair"), "no protocol 'fair'"),
        (("--methods", "gmm", "--by", "height"), "no 'height' column"),
        (("--methods", "gmm", "--accents", "slow"), "gives only slow"),
        (
            ("--methods", "gmm", "--protocol", "split", "--split", "train"),
            "both 'train' and 'test'",
        ),
    ],
)
def test_a_mistake_is_refused_before_the_slow_part(brogue, accented, options, message):
    status, _, errors = brogue("compare", accented, *options)
    assert status == 1
    assert message in errors
    assert "Extracting" not in errors and "Training" not in errors


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="finds processes in /proc")
def test_a_killed_run_leaves_no_worker_and_resumes_to_the_same_result(brogue, accented, lab_cache):
    trials = lab_cache / "lab" / "trials"
    before = set(trials.glob("*.safetensors"))
    command = ["compare", str(accented), "--methods", "nses:generations=8:components=16", "--json"]
    run = subprocess.Popen([sys.executable, "-m", "brogue", *command, "--threads", "1"])
    while not set(trials.glob("*.safetensors")) - before and run.poll() is None:
        time.sleep(0.002)
    workers = Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split()
    os.kill(run.pid, signal.SIGKILL)
    run.wait()
    for _ in range(1000):
        if any(map(is_running, workers)):
            time.sleep(0.01)
    assert workers and not any(map(is_running, workers))

    _, resumed, errors = brogue(*command)
    assert re.search(r"Training \([1-4] done earlier\)", errors)
    for path in set(trials.glob("*.safetensors")) - before:
        path.unlink()
    _, fresh, errors = brogue(*command)  # on two workers
    assert "Training: 5/5" in errors
    assert untimed(resumed) == untimed(fresh)
