"""Voice activity, by the Silero detector."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from onnxruntime import InferenceSession

from brogue.modelfiles.bundled import BUNDLED_FOLDER
from brogue.modelfiles.sessions import open_session

CHUNK_SAMPLES = 512  # 32 ms at 16 kHz: one decision
CONTEXT_SAMPLES = 64
NO_VOICE, SETTLED_CHUNKS = 0.1, 16  # after half a second of this, the model's state is silence's


@cache
def _session() -> InferenceSession:
    return open_session(BUNDLED_FOLDER / "silero-vad.onnx", threads=1)


class VoiceDetector:
    """Follows one 16 kHz stream. How the stream is cut into blocks makes no difference.

    That is, unless there is a `floor`: between utterances, a block whose RMS is below it is taken
    for silence without running the model.
    """

    def __init__(self, floor: float = 0.0) -> None:
        self._floor, self._quiet = floor, 0
        self._state = [np.zeros((1, 1, 128), np.float32)] * 2
        self._pending = np.zeros(CONTEXT_SAMPLES, np.float32)

    def feed(self, block: np.ndarray) -> list[tuple[np.ndarray, float]]:
        """Each 32 ms chunk that `block` completes, with the probability that it holds speech."""
        pending = np.concatenate([self._pending, block])
        length = CONTEXT_SAMPLES + CHUNK_SAMPLES
        starts = range(0, len(pending) - length + 1, CHUNK_SAMPLES)
        self._pending = pending[len(starts) * CHUNK_SAMPLES :]
        if not starts:
            return []
        frames = np.array([pending[start : start + length] for start in starts])
        chunks = frames[:, CONTEXT_SAMPLES:]
        if self._quiet >= SETTLED_CHUNKS and np.square(chunks).mean(axis=1).max() < self._floor**2:
            return [(chunk, 0.0) for chunk in chunks]
        feed = {"input": frames, "h": self._state[0], "c": self._state[1]}
        probabilities, *self._state = _session().run(["speech_probs", "hn", "cn"], feed)
        self._quiet = self._quiet + len(chunks) if probabilities.max() < NO_VOICE else 0
        return list(zip(chunks, probabilities.ravel().tolist(), strict=True))


def voice_probabilities(blocks: Iterable[np.ndarray]) -> Iterator[tuple[np.ndarray, float]]:
    """What a `VoiceDetector` gives for a whole stream. The last chunk is filled with zeros."""
    detector = VoiceDetector()
    for block in blocks:
        yield from detector.feed(block)
    yield from detector.feed(np.zeros(CHUNK_SAMPLES - 1, np.float32))
