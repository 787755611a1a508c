"""Methods by name, and their saved form.

gmm                         a method
gmm:components=32:seed=1    with options
forest+lstm:units=50        a vote, by mean probability
forest+lstm@product         a vote under another rule
gmm@by=sex                  two stages: first the column `sex`, then the accent
lstm@evolve                 an evolutionary search over the method's sizes
"""

from collections.abc import Mapping
from importlib import import_module
from itertools import product
from typing import Any

import numpy as np

from brogue.audio.features import DEFAULT_FEATURES
from brogue.errors import BrogueError
from brogue.methods.base import SequenceClassifier
from brogue.methods.state import decode, encode

# Name -> "module.Class" within this package, imported on first use.
METHODS = {
    "gmm": "gmm.Gmm",
}
COMBINERS = {
    "vote": "voting.Vote",
    "two-stage": "two_stage.TwoStage",
    "evolve": "size_search.SizeSearch",
}
ENCODER_FEATURES = "encoder"


def method_class(name: str) -> type[SequenceClassifier]:
    module, _, attribute = (METHODS | COMBINERS)[name].rpartition(".")
    return getattr(import_module(f"brogue.methods.{module}"), attribute)


def method_name(model: SequenceClassifier) -> str:
    where = f"{type(model).__module__.removeprefix('brogue.methods.')}.{type(model).__name__}"
    return {place: name for name, place in (METHODS | COMBINERS).items()}[where]


def make_method(spec: str, seed: int = 0) -> SequenceClassifier:
    """An untrained method from its description; see the top of this file."""
    name, *options = spec.strip().split(":")
    if name not in METHODS:
        raise BrogueError(f"there is no method '{name}'. Choose from {', '.join(METHODS)}.")
    model = method_class(name)(seed=seed)
    defaults = model.get_params()
    for key, _, text in (option.partition("=") for option in options):
        model.set_params(**{key: type(defaults.get(key, ""))(text)})
    return model


def default_features(spec: str) -> str:
    """The name of a feature set, or "encoder" for the encoder's frames."""
    return ENCODER_FEATURES if spec.startswith("encoder") else DEFAULT_FEATURES


def tuning_candidates(spec: str) -> list[str]:
    """Descriptions to choose among in nested folds; options that `spec` sets stay as set."""
    grid = {k: v for k, v in make_method(spec).tuning_grid.items() if f":{k}=" not in spec}
    choices = [[f":{key}={value}" for value in values] for key, values in grid.items()]
    return [spec + "".join(chosen) for chosen in product(*choices)]


def export_method(model: SequenceClassifier) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """A trained method as JSON and named arrays."""
    arrays: dict[str, np.ndarray] = {}
    return encode(model, "method", arrays, method_name), arrays


def import_method(
    metadata: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> SequenceClassifier:
    """The method that `export_method` saved. It predicts without PyTorch or scikit-learn."""
    try:
        return decode(SequenceClassifier, metadata, arrays, method_class)
    except (KeyError, TypeError, ValueError) as error:
        raise BrogueError(
            f"the saved method is damaged or from another version of brogue ({error!r}). "
            "Train it again."
        ) from error
