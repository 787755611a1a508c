"""Recognisers and speaker profiles as model files."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from brogue.errors import BrogueError
from brogue.modelfiles.format import ModelFile, load_model, save_model
from brogue.phones.acoustic import AcousticModel
from brogue.phones.eigenspace import Eigenspace
from brogue.phones.features import Normaliser
from brogue.phones.language import Language
from brogue.phones.wordgraph import WordGraph

KIND, PROFILE_KIND = "phones", "phones-profile"
LAYOUT = 1  # of both kinds; raise it when their arrays or the features change meaning
POOLED = "pooled"

Record = TypeVar("Record", AcousticModel, Eigenspace, Normaliser)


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
        return acoustics, Language(graph, lexicon, facts["is_grammar"])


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
        return file.arrays


@contextmanager
def _opened(path: Path, kind: str) -> Iterator[ModelFile]:
    file = load_model(path, kind)
    try:
        if file.metadata["layout"] > LAYOUT:
            raise BrogueError(f"{path} was written by a newer brogue. Upgrade brogue.")
        yield file
    except (KeyError, TypeError) as error:
        raise BrogueError(f"{path} is damaged. Copy or train it again.") from error


def _records(make: type[Record], kind: str, arrays: dict[str, np.ndarray]) -> dict[str, Record]:
    names = sorted({key.split(":")[1] for key in arrays if key.startswith(f"{kind}:")})
    return {
        name: make(*(arrays[f"{kind}:{name}:{field.name}"] for field in fields(make)))
        for name in names
    }
