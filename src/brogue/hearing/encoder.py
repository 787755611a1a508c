"""One pass of the Whisper encoder over a window, cropped to its length."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from onnxruntime import InferenceSession

from brogue.errors import BrogueError
from brogue.hearing.mel import log_mel, power_spectrum
from brogue.hearing.whisper.converted import QUANTISATION, converted_model
from brogue.hearing.windows import Window
from brogue.modelfiles.loading import loaded_once
from brogue.modelfiles.sessions import open_session

POOL_FRAMES = 50  # about a second of speech in each pool


class Encoder:
    def __init__(self, model: str = "small", threads: int = 1) -> None:
        self.model, self.threads = converted_model(model), threads

    @property
    def identity(self) -> dict[str, str]:
        """What a model trained on this encoder records."""
        model = self.model
        return {"model": model.name, "weights": model.weights, "quantisation": QUANTISATION}

    def matches(self, identity: Mapping[str, str]) -> bool:
        """A copy of a checkpoint under another name is the same encoder."""
        return all(identity.get(key) == self.identity[key] for key in ("weights", "quantisation"))

    def check(self, identity: Mapping[str, str], what: str, command: str) -> None:
        """`what` was trained on the encoder `identity`, and `command` would train another."""
        if not self.matches(identity):
            raise BrogueError(
                f"{what} was trained on {described(identity)}, but the encoder is "
                f"{described(self.identity)}. Choose that one with --model, "
                f"or train on this one with `{command}`."
            )

    def encode(self, window: Window) -> Encoding:
        return Encoding(self, window)

    @loaded_once
    def early(self) -> InferenceSession:
        return open_session(self.model.folder / "early.onnx", self.threads)

    @loaded_once
    def lower(self) -> InferenceSession:
        return open_session(self.model.folder / "lower.onnx", self.threads)

    @loaded_once
    def upper(self) -> InferenceSession:
        return open_session(self.model.folder / "upper.onnx", self.threads)

    @loaded_once
    def adapter(self) -> InferenceSession:
        return open_session(self.model.folder / "adapter.onnx", self.threads)


class Encoding:
    """What the encoder makes of a window. Each layer runs at most once, and only when needed."""

    def __init__(self, encoder: Encoder, window: Window) -> None:
        self.encoder, self.window = encoder, window

    @cached_property
    def power(self) -> np.ndarray:
        """The power spectrum, (2 * frames, 201)."""
        return power_spectrum(self.window.samples)

    @cached_property
    def early(self) -> list[np.ndarray]:
        """The output of the stem and of each early layer, (frames, width)."""
        mel = log_mel(self.power, self.encoder.model.shape.mel_bands)
        return [output[0] for output in self.encoder.early.run(None, {"mel": mel[None]})]

    @cached_property
    def moments(self) -> np.ndarray:
        """Over the speech, the means of `early` and of its square: (2, layers * width)."""
        frames = np.hstack([layer[self.window.voiced] for layer in self.early])
        return np.array([frames.mean(axis=0), np.square(frames).mean(axis=0)])

    @property
    def states(self) -> np.ndarray:
        """A middle layer's output, (frames, width)."""
        return self._lower[0][0]

    @property
    def pooled(self) -> np.ndarray:
        """The tapped layers' mean activity in each second or so of speech, (pools, features)."""
        return self._lower[1][0]

    @cached_property
    def output(self) -> np.ndarray:
        """The last layer's output, (frames, width), which only the decoder needs."""
        return self.encoder.upper.run(None, {"states": self.states[None]})[0][0]

    @cached_property
    def _lower(self) -> list[np.ndarray]:
        feed = {"early": self.early[-1][None], "pooling": _pooling(self.window.voiced)}
        return self.encoder.lower.run(None, feed)


def described(identity: Mapping[str, str]) -> str:
    facts = ", ".join(f"{key} {value}" for key, value in identity.items() if key != "model")
    return f"{identity.get('model')} ({facts})"


def _pooling(voiced: np.ndarray) -> np.ndarray:
    """Weights (pools, frames) that average equal shares of the voiced frames."""
    frames = np.flatnonzero(voiced)
    pools = np.array_split(frames, max(1, round(len(frames) / POOL_FRAMES)))
    weights = np.zeros((len(pools), len(voiced)), np.float32)
    for row, pool in zip(weights, pools, strict=True):
        row[pool] = 1 / len(pool)
    return weights
