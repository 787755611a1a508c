"""The thesis's speaker-dependent classifier, `fcca`, trained on the enrolled callers.

It always names one of them, so it chooses a recogniser and never says who is calling.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from brogue.audio.clip import Audio
from brogue.audio.features import extract_features
from brogue.audio.telephone import Line
from brogue.methods.registry import make_method
from brogue.modelfiles.format import ModelFile, from_bytes, to_bytes

KIND = "voice-features"
FEATURES = "mfcc25"  # The accent classifiers' usual features are made to hide the speaker.
METHOD = "fcca:components=8"  # A few sentences are too little for more.


class Picker:
    """Trained in memory, so that erasing a voice leaves no model of it behind."""

    def __init__(self, stored: Mapping[int, bytes]) -> None:
        frames = [from_bytes(each, KIND).arrays["frames"] for each in stored.values()]
        self._method = make_method(METHOD).fit(frames, [*map(str, stored)])

    @staticmethod
    def features(recordings: Sequence[Audio]) -> bytes:
        """Of the recordings as a phone would carry them."""
        frames = np.vstack([_frames(Line().transmit(audio)) for audio in recordings])
        return to_bytes(ModelFile(KIND, {"features": FEATURES}, {"frames": frames}))

    def pick(self, audio: Audio) -> int | None:
        frames = _frames(audio)
        return int(self._method.predict([frames])[0]) if len(frames) else None


def _frames(audio: Audio) -> np.ndarray:
    return extract_features(audio, FEATURES).astype(np.float32)
