"""One pass of the Whisper encoder over a window, cropped to its length."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from onnxruntime import InferenceSession

from brogue.hearing.mel import log_mel, power_spectrum
from brogue.hearing.whisper.converted import QUANTISATION, converted_model
from brogue.hearing.windows import Window
from brogue.modelfiles.sessions import open_session


@dataclass(frozen=True, eq=False)
class Encoding:
    """What the lower part of the encoder makes of a window."""

    window: Window
    states: np.ndarray  # (frames, width), 50 a second
    pooled: np.ndarray  # (features,): the tapped layers' mean activity over voiced frames

    @property
    def voiced_states(self) -> np.ndarray:
        return self.states[self.window.voiced]


class Encoder:
    def __init__(self, model: str = "small", threads: int = 1) -> None:
        self.model, self.threads = converted_model(model), threads

    @property
    def identity(self) -> dict[str, str]:
        """What a head trained on this encoder's states depends on."""
        return {"weights": self.model.weights, "quantisation": QUANTISATION}

    def encode(self, window: Window) -> Encoding:
        mel = log_mel(power_spectrum(window.samples), self.model.shape.mel_bands)
        pooling = (window.voiced / window.voiced.sum()).astype(np.float32)
        states, pooled = self._lower.run(None, {"mel": mel[None], "pooling": pooling[None]})
        return Encoding(window, states[0], pooled.ravel())

    def finish(self, encoding: Encoding) -> np.ndarray:
        """Run the remaining layers, which only the decoder needs: (frames, width)."""
        return self._upper.run(None, {"states": encoding.states[None]})[0][0]

    @cached_property
    def _lower(self) -> InferenceSession:
        return open_session(self.model.folder / "lower.onnx", self.threads)

    @cached_property
    def _upper(self) -> InferenceSession:
        return open_session(self.model.folder / "upper.onnx", self.threads)
