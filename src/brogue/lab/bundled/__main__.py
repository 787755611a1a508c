"""Rebuilds the bundled models from `train` rows. Encoded audio is cached, so a rerun resumes."""

import argparse
from functools import partial
from pathlib import Path

from brogue.hearing.whisper.checkpoint import NAMED_MODELS
from brogue.lab.bundled.accent_recipe import RECIPES
from brogue.lab.workers import Workers

# In the order in which they depend on each other.
PARTS = ("tail", *RECIPES, "adapters", "eigenvoices", "emotion", "voices")


def show_progress(title: str, done: int, total: int) -> None:
    print(f"\r{title}: {done} of {total}", end="\n" * (done == total), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m brogue.lab.bundled", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("--models", nargs="+", choices=NAMED_MODELS, default=list(NAMED_MODELS))
    parser.add_argument(
        "--parts",
        nargs="+",
        choices=["samples", *PARTS],
        help="default: all but the samples for small, and the accent models for the others",
    )
    args = parser.parse_args()
    if "samples" in (args.parts or ()):
        from brogue.lab.bundled.samples import write_samples

        write_samples()
    from brogue.lab.bundled import builds

    builders = {name: partial(builds.build_accents, recipe) for name, recipe in RECIPES.items()}
    with Workers(progress=show_progress) as workers:
        for model in args.models:
            wanted = args.parts or (PARTS if model == "small" else RECIPES)
            for part in (part for part in PARTS if part in wanted):
                build = builders.get(part) or getattr(builds, f"build_{part}")
                for outcome in build(args.data, model, workers):
                    print(outcome, flush=True)


if __name__ == "__main__":
    main()
