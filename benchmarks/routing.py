"""Accuracy, calibration and speed of text routing, on one thread.

python benchmarks/routing.py [--data FOLDER] [ten] [calls] [speed] [full]
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.stats import binomtest

from brogue.lab.intervals import Interval, bootstrap
from brogue.lab.metrics import expected_calibration_error
from brogue.routing.classifier import RouteClassifier
from brogue.routing.embedding import Embedder
from brogue.routing.routes_file import load_routes
from brogue.tables import read_table

BANK_ROUTES = Path(__file__).parents[1] / "examples" / "bank-routes.yaml"
WORDS_PER_HOUR = 9000
WARM_START = """
import time
start = time.perf_counter()
from brogue.routing import classifier, routes_file
imported = time.perf_counter()
classifier.RouteClassifier.for_routes(routes_file.load_routes(None))
print(imported - start, time.perf_counter() - imported)
"""


def share(hits: list[bool]) -> str:
    """With Wilson's 95% interval."""
    test = binomtest(sum(hits), len(hits))
    interval = Interval(test.statistic, *test.proportion_ci(method="wilson"))
    return f"{interval:.1%} ({sum(hits)} of {len(hits)})"


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def column(path: Path, name: str) -> list[str]:
    return [row.cells[name] for row in read_table(path, [name])]


def score_intents(data: Path, training: str) -> None:
    folder = data / "intents"
    for corpus in ("banking77", "clinc150"):
        start = time.perf_counter()
        classifier = RouteClassifier.for_routes(load_routes(folder / f"{corpus}-{training}.csv"))
        print(f"{corpus}-{training}: trained in {time.perf_counter() - start:.1f} s")
        score_test(classifier, folder / f"{corpus}-test.csv")
        strangers = classifier.decide_each(column(folder / "clinc150-out-of-scope.csv", "text"))
        print(f"  unsure, out of scope  {share([each.label is None for each in strangers])}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"peak memory so far: {peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MB")


def score_test(classifier: RouteClassifier, path: Path) -> None:
    start = time.perf_counter()
    verdicts = list(classifier.decide_each(column(path, "text")))
    rate = len(verdicts) / (time.perf_counter() - start)
    right = np.array([each.best for each in verdicts]) == np.array(column(path, "intent"))
    sure = np.array([each.label is not None for each in verdicts])
    confidence = np.array([each.probabilities[each.best] for each in verdicts])
    error = bootstrap(
        lambda rows: expected_calibration_error(confidence[rows], right[rows]), range(len(right))
    )
    print(f"  requests a second     {rate:.0f}")
    print(f"  top label right       {share(right.tolist())}")
    print(f"  right when sure       {share(right[sure].tolist())}")
    print(f"  calibration error     {error}")
    print(f"  unsure, in scope      {share((~sure).tolist())}")


def score_calls(data: Path) -> None:
    classifier = RouteClassifier.for_routes(load_routes(BANK_ROUTES))
    rows = read_table(data / "harper-valley" / "manifest.csv", ["text", "intent"])
    calls = [row.cells for row in rows if row.cells["text"]]
    right = [classifier.decide([call["text"]]).label == call["intent"] for call in calls]
    print(f"harper-valley transcripts, unsure counting as wrong: {share(right)}")


def time_default_routes(data: Path) -> None:
    routes = load_routes(None)
    print(f"default routes: trained in {seconds(RouteClassifier.for_routes, routes):.1f} s")
    starts = [subprocess.check_output([sys.executable, "-c", WARM_START]).split() for _ in range(5)]
    imports, load = np.median(np.array(starts, float), axis=0)
    print(f"  warm start            {load:.3f} s, after {imports:.3f} s of imports")

    classifier = RouteClassifier.for_routes(routes)
    requests = [example for destination in routes.destinations for example in destination.examples]
    each = np.median([seconds(classifier.decide, [request]) for request in requests])
    print(f"  a short request       {each * 1000:.1f} ms")
    # Distinct sentences, because a repeated one is scored only once.
    talk = column(data / "intents" / "banking77-train.csv", "text")
    hour = talk[: np.searchsorted(np.cumsum([len(text.split()) for text in talk]), WORDS_PER_HOUR)]
    print(f"  an hour of talk       {seconds(classifier.decide, hour):.1f} s")


PARTS: dict[str, Callable[[Path], None]] = {
    "speed": time_default_routes,
    "ten": lambda data: score_intents(data, "train10"),
    "calls": score_calls,
    "full": lambda data: score_intents(data, "train"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)} (default: all but full)")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part named {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as cache:
        os.environ["BROGUE_CACHE"] = cache  # empty, so that training is timed
        Embedder()
        for part in options.parts or ["speed", "ten", "calls"]:
            PARTS[part](options.data)


if __name__ == "__main__":
    main()
