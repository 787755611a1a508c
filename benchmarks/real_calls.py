"""Routes the Harper Valley bank calls with routes that were written before they were heard."""

import argparse
from pathlib import Path

from scipy.stats import binomtest

from brogue import Router
from brogue.corpus.manifest import read_manifest

ROUTES = Path(__file__).parents[1] / "examples" / "bank-routes.yaml"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    calls = read_manifest(parser.parse_args().data / "harper-valley" / "manifest.csv")
    router, right = Router(ROUTES), 0
    for call in calls:
        route = router.route(call.path).route
        label = route and route.label
        right += label == call.columns["intent"]
        if label != call.columns["intent"]:
            print(f"{call.path.name}: {label or 'unsure'}, not {call.columns['intent']}")
    low, high = binomtest(right, len(calls)).proportion_ci(method="wilson")
    print(f"{right} of {len(calls)} right [{low:.0%}, {high:.0%}], unsure counting as wrong")


if __name__ == "__main__":
    main()
