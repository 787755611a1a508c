"""Recognisers and speaker profiles as model files."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from brogue.errors import BrogueError
from brogue.modelfiles.format import (
    ModelFile,
    check_shapes,
    check_type,
    damage_named,
    expect,
    load_model,
    save_model,
)
from brogue.phones.acoustic import STATES, AcousticModel
from brogue.phones.eigenspace import Eigenspace
from brogue.phones.features import BANDS_HZ, STATIC_FEATURES, Normaliser
from brogue.phones.grammar import MOST_PARTS
from brogue.phones.language import Language
from brogue.phones.lexicon import LONGEST_PRONUNCIATION, SILENCE, phones_of
from brogue.phones.wordgraph import NO_WORD, WordGraph

KIND, PROFILE_KIND = "phones", "phones-profile"
LAYOUT = 1  # of both kinds; raise it when their arrays or the features change meaning
POOLED = "pooled"
WIDTH = 3 * STATIC_FEATURES
LARGEST = 1e6  # of any number stored: far above a trained one, and no score can then overflow


type Record = AcousticModel | Eigenspace | Normaliser


@dataclass(frozen=True)
class Acoustics:
    """Models are named by channel and group of speakers, such as telephone/native."""

    phones: tuple[str, ...]
    normalisers: Mapping[str, Normaliser]  # by channel
    models: Mapping[str, AcousticModel]
    eigenspaces: Mapping[str, Eigenspace]  # of those models that had enough speakers
    groups: Mapping[str, str]  # by accent

    @property
    def identity(self) -> str:
        means = (self.models[name].means.astype(np.float32) for name in sorted(self.models))
        return hashlib.sha256(b"".join(each.tobytes() for each in means)).hexdigest()[:16]

    def channel_for(self, channel: str) -> str:
        """Where only one channel was trained, it hears everything."""
        return channel if channel in self.normalisers else next(iter(self.normalisers))

    def model_for(self, channel: str, accent: str | None) -> str:
        """The switch."""
        name = f"{channel}/{self.groups.get((accent or '').casefold())}"
        return name if name in self.models else f"{channel}/{POOLED}"


def save_recognizer(path: Path, acoustics: Acoustics, language: Language) -> None:
    arrays = {"graph:arcs": language.graph.arcs, "graph:weights": language.graph.weights}
    parts: dict[str, Mapping[str, Any]] = {
        "normaliser": acoustics.normalisers,
        "model": acoustics.models,
        "eigenspace": acoustics.eigenspaces,
    }
    for kind, records in parts.items():
        for name, record in records.items():
            for field in fields(record):
                array = getattr(record, field.name)
                narrow = np.float32 if array.dtype.kind == "f" else np.int32
                arrays[f"{kind}:{name}:{field.name}"] = array.astype(narrow)
    metadata = {
        "layout": LAYOUT,
        "phones": acoustics.phones,
        "groups": dict(acoustics.groups),
        "words": language.graph.words,
        "lexicon": {word: list(map(" ".join, each)) for word, each in language.lexicon.items()},
        "is_grammar": language.is_grammar,
    }
    save_model(path, ModelFile(KIND, metadata, arrays))


def load_recognizer(path: Path) -> tuple[Acoustics, Language]:
    with _opened(path, KIND) as file:
        facts, arrays = file.metadata, file.arrays
        acoustics = Acoustics(
            tuple(facts["phones"]),
            _records(Normaliser, "normaliser", arrays),
            _records(AcousticModel, "model", arrays),
            _records(Eigenspace, "eigenspace", arrays),
            facts["groups"],
        )
        graph = WordGraph(tuple(facts["words"]), arrays["graph:arcs"], arrays["graph:weights"])
        lexicon = {w: [tuple(v.split()) for v in each] for w, each in facts["lexicon"].items()}
        language = Language(graph, lexicon, facts["is_grammar"])
        _check_acoustics(acoustics)
        _check_language(language, acoustics.phones)
        return acoustics, language


def save_profile(path: Path, acoustics: Acoustics, transforms: Mapping[str, np.ndarray]) -> None:
    """`transforms` are by the name of the model that each adapts, one for a channel."""
    arrays = {name: transform.astype(np.float32) for name, transform in transforms.items()}
    metadata = {"layout": LAYOUT, "recognizer": acoustics.identity}
    save_model(path, ModelFile(PROFILE_KIND, metadata, arrays))


def load_profile(path: Path, acoustics: Acoustics) -> dict[str, np.ndarray]:
    with _opened(path, PROFILE_KIND) as file:
        if file.metadata["recognizer"] != acoustics.identity:
            raise BrogueError(
                f"{path} was made for another recogniser ({file.metadata['recognizer']}, and this "
                f"is {acoustics.identity}). Make it again with `brogue phones adapt`."
            )
        for name, transform in file.arrays.items():
            _check_transforms(acoustics.models[name], (transform, "CDW"))
        return file.arrays


@contextmanager
def _opened(path: Path, kind: str) -> Iterator[ModelFile]:
    file = load_model(path, kind)
    with damage_named(path):
        if file.metadata["layout"] > LAYOUT:
            raise BrogueError(f"{path} was written by a newer brogue. Upgrade brogue.")
        check_type(file, ModelFile)
        expect(*(np.abs(a).max() < LARGEST for a in file.arrays.values() if a.dtype.kind == "f"))
        yield file


def _check_acoustics(acoustics: Acoustics) -> None:
    """The compiled search checks no bounds, so whatever it will index is checked here."""
    check_type(acoustics, Acoustics)
    channels, states = acoustics.normalisers.keys(), STATES * len(acoustics.phones)
    expect("telephone" in channels, channels <= BANDS_HZ.keys(), acoustics.phones[0] == SILENCE)
    for channel, normaliser in acoustics.normalisers.items():
        expect(f"{channel}/{POOLED}" in acoustics.models)
        check_shapes(*_axes(normaliser, "F D D"), F=STATIC_FEATURES, D=WIDTH)
    for model in acoustics.models.values():
        check_shapes(*_axes(model, "SM SMD SMD S S"), S=states, D=WIDTH)
        expect(model.weights.min() > 0, model.variances.min() > 1 / LARGEST)
        expect(np.isfinite(model.moves).all(), model.classes.dtype.kind == "i")
        expect(0 <= model.classes.min() <= model.classes.max() < states)
    for name, space in acoustics.eigenspaces.items():
        _check_transforms(acoustics.models[name], *_axes(space, "CDW ECDW"))


def _check_transforms(model: AcousticModel, *arrays: tuple[np.ndarray, str]) -> None:
    check_shapes(*arrays, C=model.classes.max() + 1, D=WIDTH, W=WIDTH + 1)


def _check_language(language: Language, phones: tuple[str, ...]) -> None:
    graph, lexicon = language.graph, language.lexicon
    check_type(graph, WordGraph)
    check_type(language.is_grammar, bool)
    check_shapes((graph.arcs, "AK"), (graph.weights, "A"), K=3)
    states, words = graph.arcs[:, :2], graph.arcs[:, 2]
    expect(graph.arcs.dtype.kind == "i", set(graph.words) <= lexicon.keys(), all(lexicon.values()))
    expect(0 <= states.min() <= states.max() < 3 * MOST_PARTS + len(graph.words))
    expect(NO_WORD <= words.min() <= words.max() < len(graph.words))
    expect(graph.weights.max() <= 0)  # The search would go round a loop that gains for ever.
    lengths = {len(each) for variants in lexicon.values() for each in variants}
    expect(0 < min(lengths) <= max(lengths) <= LONGEST_PRONUNCIATION)
    expect(set(phones_of(lexicon)) <= set(phones))


def _axes(record: Record, letters: str) -> list[tuple[np.ndarray, str]]:
    arrays = (getattr(record, field.name) for field in fields(record))
    return list(zip(arrays, letters.split(), strict=True))


def _records[Kind: Record](
    make: type[Kind], kind: str, arrays: dict[str, np.ndarray]
) -> dict[str, Kind]:
    names = sorted({key.split(":")[1] for key in arrays if key.startswith(f"{kind}:")})
    return {
        name: make(*(arrays[f"{kind}:{name}:{field.name}"] for field in fields(make)))
        for name in names
    }
