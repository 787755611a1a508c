"""Writes everything that a checkpoint needs at run time into one folder."""

import json
import shutil
from dataclasses import asdict
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.progress import track

from brogue.hearing.whisper.adapter_graph import build_adapter
from brogue.hearing.whisper.checkpoint import Checkpoint
from brogue.hearing.whisper.converted import SLOTS
from brogue.hearing.whisper.decoder_graph import build_decoder
from brogue.hearing.whisper.encoder_graph import (
    build_early_encoder,
    build_lower_encoder,
    build_upper_encoder,
)
from brogue.hearing.whisper.graph import Graph
from brogue.modelfiles.tokenizer import Tokenizer


def convert(checkpoint: Checkpoint, name: str, folder: Path) -> None:
    shape, generation = checkpoint.shape, checkpoint.generation
    vocabulary = Tokenizer(checkpoint.folder).vocabulary()
    special = {
        role: vocabulary[f"<|{role}|>"]
        for role in ("endoftext", "startoftranscript", "startofprev", "transcribe", "notimestamps")
    }
    # Checkpoints spell the no-speech token in two ways, and keep it in one place.
    no_speech = special["notimestamps"] - 1
    languages = {tag.strip("<|>"): token for tag, token in generation.get("lang_to_id", {}).items()}
    vocabulary_size = len(checkpoint.weight("decoder.embed_tokens.weight"))
    banned = [
        *(generation.get("suppress_tokens") or ()),
        *range(special["endoftext"] + 1, vocabulary_size),
    ]
    control = [no_speech, *languages.values()]
    upper_heads = [
        (layer, head)
        for layer in range(shape.decoder_layers // 2, shape.decoder_layers)
        for head in range(shape.heads)
    ]
    timing_heads = generation.get("alignment_heads") or upper_heads
    builders = {
        "early": build_early_encoder,
        "lower": build_lower_encoder,
        "upper": build_upper_encoder,
        "adapter": build_adapter,
        "decoder": partial(
            build_decoder, banned=banned, control=control, timing_heads=timing_heads, slots=SLOTS
        ),
    }
    steps = track(builders, f"Converting {name} (once)", console=Console(stderr=True))
    for part in steps:
        builders[part](Graph(folder / f"{part}.onnx", checkpoint.weight), shape)  # type: ignore[operator]

    shutil.copyfile(checkpoint.folder / "tokenizer.json", folder / "tokenizer.json")
    facts = {
        "shape": asdict(shape),
        "weights": checkpoint.digest(),
        "special": special,
        "languages": languages,
    }
    (folder / "model.json").write_text(json.dumps(facts), encoding="utf-8")
