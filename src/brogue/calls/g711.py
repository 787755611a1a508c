"""The telephone network's two codecs, as tables that libsndfile fills."""

import io
from functools import cache
from typing import Literal

import numpy as np
import soundfile

from brogue.audio.clip import TELEPHONE_RATE

Law = Literal["ULAW", "ALAW"]


def decode(data: bytes, law: Law) -> np.ndarray:
    return _tables(law)[0][np.frombuffer(data, np.uint8)]


def encode(samples: np.ndarray, law: Law) -> bytes:
    return _tables(law)[1][samples.view(np.uint16)].tobytes()


@cache
def _tables(law: Law) -> tuple[np.ndarray, np.ndarray]:
    raw = {"samplerate": TELEPHONE_RATE, "format": "RAW", "subtype": law}
    decoded, _ = soundfile.read(io.BytesIO(bytes(range(256))), dtype="int16", channels=1, **raw)
    encoded = io.BytesIO()
    every_sample = np.arange(2**16, dtype=np.uint16).view(np.int16)
    soundfile.write(encoded, np.maximum(every_sample, -32767), **raw)
    return decoded, np.frombuffer(encoded.getvalue(), np.uint8)
