"""What all methods promise, and the descriptions that name them."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import recall_score

from brogue.errors import BrogueError
from brogue.methods.holdout import Merit, speaker_holdout
from brogue.methods.registry import (
    METHODS,
    export_method,
    import_method,
    make_method,
    tuning_candidates,
)
from brogue.methods.size_search import evolve
from brogue.methods.training_set import training_set
from brogue.modelfiles.format import ModelFile, load_model, save_model

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SMALLER = {
    "dml-nses": ":generations=2:components=6",
    "nses": ":generations=2:components=6",
    "genetic": ":generations=3:components=6",
    "fcca": ":components=6",
    "forest": ":trees=10",
    "dense": ":first=16:second=8",
    "lstm": ":units=8:span=5:rate=0.02",
}
SPECS = [
    *(name + SMALLER.get(name, "") for name in METHODS),
    *("gmm+svm@accuracy", "svm@by=sex", "hmm@evolve:population=2:generations=0"),
]
SPECS = [s for s in SPECS if find_spec("torch") or not s.startswith(("dense", "lstm"))]
every_method = pytest.mark.parametrize("spec", SPECS)


def speakers(count, seed, width=5, shift=2.0, frames=50):
    rng, accents = np.random.default_rng(seed), np.arange(count) % 3
    means = shift * np.eye(3, width)[accents] + rng.normal(0, 0.2, (count, width))
    sequences = [rng.normal(mean, 1, (frames + n % 7, width)) for n, mean in enumerate(means)]
    return sequences, np.array(["arabic", "british", "dutch"])[accents]


def fitted(spec, sequences, labels):
    sexes = ["female", "male"] * len(labels)
    return make_method(spec).fit(sequences, labels, columns={"sex": sexes[: len(labels)]})


@every_method
def test_it_learns_planted_accents_the_same_way_twice(spec):
    tests, truth = speakers(12, 1)
    method, again = (fitted(spec, *speakers(12, 0)) for _ in range(2))
    assert (method.predict(tests) == truth).all()
    np.testing.assert_allclose(method.predict_proba(tests).sum(axis=1), 1)
    assert (again.decision_function(tests)[3] == method.decision_function(tests[3:4])[0]).all()
    assert method.frame_scores(tests[0]).shape == (50, 3)


@every_method
def test_labels_that_mean_nothing_give_chance(spec):
    tests, truth = speakers(150, 1, shift=0, frames=10)
    accuracy = (fitted(spec, *speakers(12, 0, shift=0)).predict(tests) == truth).mean()
    assert abs(accuracy - 1 / 3) < 0.13


@every_method
@pytest.mark.parametrize("fault", ["constant feature", "all constant", "single frames", "wide"])
def test_awkward_data_gives_finite_scores(spec, fault):
    sequences, labels = speakers(6, 0, width=300 if fault == "wide" else 5, frames=20)
    tests = [sequences[0] * 100, sequences[1][:1].copy()]
    for sequence in sequences:
        sequence[:, : {"constant feature": 1, "all constant": 5}.get(fault, 0)] = 0.1
    training = [s[:1] for s in sequences] if fault == "single frames" else sequences
    assert np.isfinite(fitted(spec, training, labels).decision_function(tests)).all()


def test_saved_methods_predict_alike_without_pytorch_or_scikit_learn(tmp_path):
    tests = speakers(2, 1)[0]
    expected = []
    for number, spec in enumerate(SPECS):
        method = fitted(spec, *speakers(12, 0))
        save_model(tmp_path / f"{number:02}", ModelFile("method", *export_method(method)))
        expected.append(method.decision_function(tests))
    script = """if True:
        import json, pathlib, sys
        sys.modules["torch"] = sys.modules["sklearn"] = None
        from brogue.methods.registry import import_method
        from brogue.modelfiles.format import load_model
        tests = json.load(sys.stdin)
        files = [load_model(p, "method") for p in sorted(pathlib.Path(sys.argv[1]).iterdir())]
        methods = [import_method(file.metadata, file.arrays) for file in files]
        print(json.dumps([method.decision_function(tests).tolist() for method in methods]))"""
    given = json.dumps([test.tolist() for test in tests]).encode()
    found = subprocess.check_output([sys.executable, "-c", script, tmp_path], input=given)
    np.testing.assert_allclose(json.loads(found), expected, rtol=1e-4, atol=1e-4)


def test_methods_saved_by_the_first_release_still_give_their_scores():
    """The file is a vote of every method, and must never be made again."""
    file = load_model(Path(__file__).with_name("saved-by-0.1.safetensors"), "method")
    members = import_method(file.metadata, file.arrays).members_
    scores = [member.decision_function([file.arrays["frames"]])[0] for member in members]
    np.testing.assert_allclose(scores, file.arrays["scores"], rtol=1e-4, atol=1e-4)


def test_a_damaged_state_is_named():
    metadata, arrays = export_method(fitted("gmm", *speakers(6, 0)))
    for broken in (metadata | {"method": "os.system"}, arrays), (metadata, {}):
        with pytest.raises(BrogueError, match="damaged"):
            import_method(*broken)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("gnm", "no method 'gnm'.*gmm"),
        ("gmm+", "no method ''"),
        ("gmm:size=3", "no option 'size'.*components"),
        ("gmm:components=many", "whole number"),
        ("gmm:components=0", "from 1 to"),
        ("gmm:components=99999999", "to 4,096"),
        ("fcca:alpha=nan", "from 0 to 1"),
        ("fcca:rescale=2", "true or false"),
        ("dml:pairs=all", "clusters, pooled"),
        ("gmm@product", "after a vote"),
        ("gmm+knn@median", "majority"),
        ("knn@evolve", "no sizes"),
    ],
)
def test_a_bad_description_names_what_would_work(spec, message):
    with pytest.raises(BrogueError, match=message):
        make_method(spec)


def test_descriptions_nest_and_forgive_case_and_spaces():
    method = clone(make_method(" GMM:components=4 + knn @product@by=Sex", seed=3))
    assert (method.column, method.member.rule, method.seed) == ("sex", "product", 3)
    assert method.member.members[0].components == 4


@every_method
def test_tuning_candidates_are_few_and_valid(spec):
    assert 1 <= len([make_method(each) for each in tuning_candidates(spec)]) <= 6


def test_tuning_leaves_chosen_options_alone():
    assert tuning_candidates("gmm:components=5") == ["gmm:components=5"]


@pytest.mark.parametrize(
    ("sequences", "labels", "message"),
    [
        ([np.ones((3, 2))] * 2, "aa", "two classes"),
        ([np.ones((3, 2))] * 2, "abc", "3 entries for 2"),
        ([np.ones((3, 2)), np.ones((0, 2))], "ab", "sequence 2 has shape"),
        ([np.ones((3, 2)), np.ones((3, 4))], "ab", "4 features where 2"),
        ([np.ones((3, 2)), np.full((3, 2), np.nan)], "ab", "NaN"),
    ],
)
def test_bad_training_data_is_named(sequences, labels, message):
    with pytest.raises(BrogueError, match=message):
        make_method("gmm").fit(sequences, list(labels))


def test_two_stages_solve_what_one_linear_stage_cannot():
    rng, sex, accent = np.random.default_rng(0), np.arange(24) % 2, np.arange(24) // 2 % 2
    sequences = [rng.normal([4 * s, 2 * (s ^ a)], 1, (40, 2)) for s, a in np.c_[sex, accent]]
    columns = {"Sex": [["F", "m"][s] if n else "" for n, s in enumerate(sex[:16])]}
    one, two = (
        make_method(spec).fit(sequences[:16], accent[:16], columns=columns).predict(sequences[16:])
        for spec in ("logistic", "logistic@by=sex")
    )
    assert (two == accent[16:]).all() and (one != accent[16:]).any()
    with pytest.raises(BrogueError, match="no column 'age'"):
        make_method("logistic@by=age").fit(sequences[:16], accent[:16], columns=columns)


def test_a_class_with_few_speakers_is_not_drowned_by_one_with_many():
    rng = np.random.default_rng(0)

    def voices(accents):
        means = rng.normal(size=(len(accents), 12)) + np.array(accents)[:, None]
        return [rng.normal(mean, 1, (80, 12)) for mean in means], accents

    training, (tests, truth) = voices([0] * 6 + [1] * 40), voices([0, 1] * 150)
    plain, balanced = (
        recall_score(truth, make_method(spec).fit(*training).predict(tests), average=None)
        for spec in ("gmm:components=16:balance=false", "gmm:components=16")
    )
    assert balanced.min() > plain.min() + 0.1 and balanced.mean() > plain.mean()


def test_held_out_speakers_are_never_trained_on():
    sequences, labels = speakers(36, 0)
    rng, data = np.random.default_rng(0), training_set(sequences, labels, np.arange(36) % 9)
    training, validation = speaker_holdout(data, rng)
    assert not set(training.speakers) & set(validation.speakers)
    with pytest.raises(BrogueError, match="two training speakers"):
        speaker_holdout(training_set(sequences, labels, np.arange(36) % 3), rng)


def test_evolution_closes_in_on_the_best_sizes():
    def merit(sizes):
        return Merit(0, -np.abs(np.log(np.divide(sizes, (100, 7)))).max())

    tried = evolve(merit, (2, 200), np.array([[2, 200]] * 2), 6, 12, np.random.default_rng(0))
    assert max(tried.values()).margin > -0.3
