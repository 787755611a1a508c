"""Voice activity, by the Silero detector."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from onnxruntime import InferenceSession

from brogue.modelfiles.bundled import BUNDLED_FOLDER
from brogue.modelfiles.sessions import open_session

CHUNK_SAMPLES = 512  # 32 ms at 16 kHz: one decision
CONTEXT_SAMPLES = 64


@cache
def _session() -> InferenceSession:
    return open_session(BUNDLED_FOLDER / "silero-vad.onnx", threads=1)


def voice_probabilities(blocks: Iterable[np.ndarray]) -> Iterator[tuple[np.ndarray, float]]:
    """Each 32 ms chunk of a 16 kHz stream, with the probability that it holds speech.

    How the stream is cut into blocks makes no difference. The last chunk is filled with zeros.
    """
    state = [np.zeros((1, 1, 128), np.float32)] * 2
    pending = np.zeros(CONTEXT_SAMPLES, np.float32)
    for block in _then_filler(blocks):
        pending = np.concatenate([pending, block])
        if len(pending) < CONTEXT_SAMPLES + CHUNK_SAMPLES:
            continue
        frames = sliding_window_view(pending, CONTEXT_SAMPLES + CHUNK_SAMPLES)[::CHUNK_SAMPLES]
        feed = {"input": frames.copy(), "h": state[0], "c": state[1]}
        probabilities, *state = _session().run(["speech_probs", "hn", "cn"], feed)
        yield from zip(frames[:, CONTEXT_SAMPLES:], probabilities.ravel().tolist(), strict=True)
        pending = pending[len(frames) * CHUNK_SAMPLES :]


def _then_filler(blocks: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    yield from blocks
    yield np.zeros(CHUNK_SAMPLES - 1, np.float32)
