"""What an accent classifier sees of a window. Training and the call path both come through here."""

import numpy as np

from brogue.audio.clip import WIDEBAND_RATE, Audio
from brogue.audio.features import extract_features
from brogue.hearing.encoder import Encoding
from brogue.hearing.windows import Window

ENCODER_FRAMES = "encoder"  # the states of one middle layer, 50 rows a second of speech
ENCODER_POOLS = "encoder-pooled"  # several layers' mean activity, about one row a second
ENCODER_FEATURES = (ENCODER_FRAMES, ENCODER_POOLS)


def window_features(name: str, window: Window, encoding: Encoding | None = None) -> np.ndarray:
    """(rows, features). `name` is one of ENCODER_FEATURES, which need `encoding`, or acoustic."""
    if encoding is not None and name in ENCODER_FEATURES:
        return encoding.states[window.voiced] if name == ENCODER_FRAMES else encoding.pooled
    return extract_features(Audio(window.samples, WIDEBAND_RATE), name)
