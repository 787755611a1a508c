import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from brogue.errors import BrogueError
from brogue.modelfiles.cache import cache_folder
from brogue.routing import training
from brogue.routing.classifier import MODEL_FILE, RouteClassifier
from brogue.routing.embedding import Embedder
from brogue.routing.routes_file import Destination, Routes, load_routes
from brogue.tables import read_table

CALLS = yaml.safe_load(Path(__file__).with_name("calls.yaml").read_text(encoding="utf-8"))
ROUTES = {"default": None, "bank": Path(__file__).parents[2] / "examples" / "bank-routes.yaml"}
TINY = Routes(
    (
        Destination("a", "a", ("I want to book a table for dinner",)),
        Destination("b", "b", ("My laptop will not start",), keywords=("Zyntra",)),
    )
)
CHATTER = [
    "Hello, good to talk to you.",
    "My name is Penny Marsh.",
    "Yes, that's it.",
    "Give me a second.",
    "It's nine one one four.",
    "The rain has finally stopped.",
    "Okay, lovely, thanks a lot.",
]


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BROGUE_CACHE", str(folder))
        yield folder


@pytest.fixture(scope="module")
def bank(cache):
    return RouteClassifier.for_routes(load_routes(ROUTES["bank"]))


@pytest.mark.parametrize("name", ROUTES)
def test_reworded_requests_and_whole_calls_are_routed(name):
    classifier = RouteClassifier.for_routes(load_routes(ROUTES[name]))
    right = {"request": [], "call": [], "unsure": []}
    for label, calls in CALLS[name].items():
        for call in calls:
            kind = "unsure" if label == "unsure" else "call" if "|" in call else "request"
            right[kind].append((classifier.decide(call.split("|")).label or "unsure") == label)
    assert all(right["call"])
    assert np.mean(right["request"]) >= 0.85
    assert np.mean(right["unsure"]) >= 0.85


@pytest.mark.parametrize("joiner", [None, " "])
@pytest.mark.parametrize("place", [0, 700, 1500])
def test_one_request_decides_an_hour_of_chatter(bank, place, joiner):
    call = random.Random(place).choices(CHATTER, k=1500)
    call.insert(place, "I've run out of cheques.")
    assert bank.decide([joiner.join(call)] if joiner else call).label == "order_checks"


def test_chatter_alone_is_unsure(bank):
    assert bank.decide(CHATTER * 20).label is None


def test_the_request_outweighs_details_that_suggest_other_destinations(bank):
    call = ["Hi.", "I need to settle up with the gas company.", "The credit card.", "Friday."]
    assert bank.decide(call[2:3]).label == "replace_card"
    assert bank.decide(call).label == "pay_bill"


def test_a_pause_inside_the_request_changes_nothing(bank):
    halves = ["Could you move some", "over to my other one"]
    assert bank.decide(halves).best == bank.decide([" ".join(halves)]).best == "transfer_money"


@pytest.mark.parametrize("call", [[], [""], ["...", "um"]])
def test_no_words_are_unsure_and_favour_nothing(bank, call):
    verdict = bank.decide(call)
    assert verdict.label is None
    assert set(verdict.probabilities.values()) == {1 / 8}


@given(st.lists(st.text(st.characters(), max_size=80), max_size=4))
def test_any_text_gets_probabilities(bank, call):
    verdict = bank.decide(call)
    assert sorted(verdict.probabilities) == sorted(bank.routes.labels)
    assert sum(verdict.probabilities.values()) == pytest.approx(1)


def test_neighbours_and_threads_change_no_result(bank):
    texts = [call for calls in CALLS["bank"].values() for call in calls]
    threaded = RouteClassifier.for_routes(bank.routes, threads=3)
    assert list(threaded.decide_each(texts[::-1]))[::-1] == [bank.decide([t]) for t in texts]


def test_two_destinations_of_one_example_with_a_keyword():
    texts = ["Do you have a table tonight?", "my computer is dead", "is Zyntra any good", "Hello"]
    verdicts = RouteClassifier.for_routes(TINY).decide_each(texts)
    assert [verdict.label for verdict in verdicts] == ["a", "b", "b", None]


def test_an_example_of_two_destinations_is_unsure():
    same = Routes(tuple(Destination(label, label, ("I need a taxi",)) for label in "xy"))
    assert RouteClassifier.for_routes(same).decide(["I need a taxi"]).label is None


def test_small_talk_can_be_a_destination():
    farewell = Destination("bye", "bye", ("Goodbye", "See you later", "Bye for now"))
    classifier = RouteClassifier.for_routes(Routes((*TINY.destinations, farewell)))
    assert classifier.decide(["Bye bye"]).label == "bye"


def test_only_new_words_need_new_training(cache):
    def train(**changes):
        before = set(cache.glob(f"routes/*/{MODEL_FILE}"))
        RouteClassifier.for_routes(Routes((replace(first, **changes), second)))
        return set(cache.glob(f"routes/*/{MODEL_FILE}")) - before

    first, second = TINY.destinations
    train()
    assert not train(key="5", transfer="sip:desk@example.com")
    (model,) = train(examples=("A table for two please",))
    model.write_bytes(b"cut short")
    with pytest.raises(BrogueError, match="is damaged"):
        train(examples=("A table for two please",))


def test_a_warm_start_imports_no_training_library(bank):
    script = (
        "import sys, pathlib\n"
        "from brogue.routing import classifier, routes_file\n"
        "routes = routes_file.load_routes(pathlib.Path(sys.argv[1]))\n"
        "print(classifier.RouteClassifier.for_routes(routes).decide(['I lost my card']).label,\n"
        "      *{'scipy', 'sklearn', 'torch', 'onnx', 'huggingface_hub'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, ROUTES["bank"]], text=True)
    assert output.split() == ["replace_card"]


def test_more_examples_than_landmarks(shared_data, monkeypatch):
    """On training rows of CLINC150: twelve intents learnt from 50 examples, and twelve unknown."""
    texts = {}
    for row in read_table(shared_data / "intents" / "clinc150-train.csv", ["text", "intent"]):
        texts.setdefault(row.cells["intent"], []).append(row.cells["text"])
    labels = random.Random(0).sample(sorted(texts), 24)
    routes = Routes(tuple(Destination(x, x, tuple(texts[x][::2])) for x in labels[:12]))
    monkeypatch.setattr(training, "MAX_LANDMARKS", 500)
    embedder = Embedder()
    model = training.train(routes, lambda batch: np.array([embedder.embed(t) for t in batch]))
    assert len(model.landmarks.points) == 500

    classifier = RouteClassifier(routes, model, embedder, threads=1)
    found = {x: [v.label for v in classifier.decide_each(texts[x][1::10])] for x in labels}
    assert np.mean([label == x for x in labels[:12] for label in found[x]]) >= 0.9
    assert np.mean([label is None for x in labels[12:] for label in found[x]]) >= 0.75


def test_retraining_gives_the_same_model_and_leaves_nothing_in_the_cache():
    first, second = TINY.labels
    moved = TINY[first].examples[0]
    routes = TINY.corrected([("my zorblax hums", first), (moved, second), ("hello", "gone")])
    assert "my zorblax hums" in routes[first].examples and moved not in routes[first].examples
    classifier = RouteClassifier.for_routes(TINY)
    cached = set(cache_folder().glob("routes/*"))
    retrained = classifier.retrained(routes)
    assert set(cache_folder().glob("routes/*")) == cached
    assert retrained.decide(moved) == RouteClassifier.for_routes(routes).decide(moved)
    assert retrained.decide(moved).label == second
