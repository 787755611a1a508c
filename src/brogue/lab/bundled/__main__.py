"""Rebuilds the bundled models from `train` rows. Encoded audio is cached, so a rerun resumes."""

import argparse
from dataclasses import replace
from pathlib import Path

from brogue.hearing.accent import bundled_path
from brogue.hearing.encoder import Encoder
from brogue.hearing.tail import learnt_tail_path
from brogue.hearing.whisper.checkpoint import NAMED_MODELS
from brogue.lab.bundled.accent_recipe import RECIPES, Recipe
from brogue.lab.bundled.accent_training import train_accent_model
from brogue.lab.bundled.pieces import encoded_pieces
from brogue.lab.training import mark
from brogue.lab.workers import Workers
from brogue.modelfiles.format import ModelFile, save_model


def build_tail(data: Path, model: str, workers: Workers) -> Path:
    from brogue.lab.bundled.tail_lessons import tail_lessons
    from brogue.lab.bundled.tail_training import train_tail

    encoder = Encoder(model)
    vectors = train_tail(tail_lessons(data, model, workers), model, workers.progress)
    path = learnt_tail_path(encoder)
    save_model(path, ModelFile("tail", {"encoder": encoder.identity}, {"vectors": vectors}))
    return path


def build_accent_model(data: Path, model: str, recipe: Recipe, workers: Workers) -> Path:
    encoder = Encoder(model)
    takes = [take for take in recipe.takes(data) if take.recording.split == "train"]
    trained = train_accent_model(encoded_pieces(takes, model, workers), recipe, encoder.identity)
    speakers = {take.recording.speaker for take in takes}
    card = {**trained.card, "trained_on": sorted(mark(name) for name in speakers if name)}
    path = bundled_path(recipe.name, encoder.model.name)
    replace(trained, card=card).save(path)
    return path


def show_progress(title: str, done: int, total: int) -> None:
    print(f"\r{title}: {done} of {total}", end="\n" * (done == total), flush=True)


def main() -> None:
    parts = ["tail", *RECIPES]
    parser = argparse.ArgumentParser(prog="python -m brogue.lab.bundled", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("--models", nargs="+", choices=NAMED_MODELS, default=list(NAMED_MODELS))
    parser.add_argument("--parts", nargs="+", choices=["samples", *parts], default=parts)
    args = parser.parse_args()
    if "samples" in args.parts:
        from brogue.lab.bundled.samples import write_samples

        write_samples()
    with Workers(progress=show_progress) as workers:
        for model in args.models:
            if "tail" in args.parts:
                print(build_tail(args.data, model, workers))
            for name in RECIPES.keys() & args.parts:
                print(build_accent_model(args.data, model, RECIPES[name], workers))


if __name__ == "__main__":
    main()
