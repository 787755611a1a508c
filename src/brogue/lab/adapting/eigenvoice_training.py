"""Trains an adapter for each reference speaker, and finds the main ways in which they differ."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch

from brogue.hearing.adapter import Adapter
from brogue.hearing.eigenvoices import Eigenvoices
from brogue.lab.adapting.adapter_training import adapted, with_tail
from brogue.lab.adapting.fitting import Schedule, fit
from brogue.lab.adapting.frozen_decoder import FrozenDecoder
from brogue.lab.adapting.lessons import Lesson
from brogue.lab.workers import Workers

EIGENVOICES = 6  # each costs two passes of the decoder when a profile is made
SCHEDULE = Schedule(epochs=1, peak_rate=0.03)


def speaker_gains(
    adapter: Adapter,
    lessons: Sequence[Lesson],
    shares: Mapping[str, float],
    model: str,
    workers: Workers,
) -> np.ndarray:
    """(speakers, units). Each speaker starts from their share of `adapter`."""
    torch.set_num_threads(workers.threads)
    decoder, rows = FrozenDecoder(model), {speaker: row for row, speaker in enumerate(shares)}
    weights = {k: torch.tensor(v, device=decoder.device) for k, v in adapter.weights.items()}
    offsets = torch.zeros(len(rows), adapter.units, device=decoder.device, requires_grad=True)

    def speech(lesson: Lesson, encoded: torch.Tensor) -> torch.Tensor:
        return adapted(encoded, weights, shares[lesson.speaker], offsets[rows[lesson.speaker]])

    title = "Adapting to each speaker"
    fit(
        decoder,
        [offsets],
        with_tail(model, speech),
        lessons,
        SCHEDULE,
        workers.progress,
        title,
    )
    return offsets.detach().cpu().numpy() + np.array([*shares.values()], np.float32)[:, None]


def eigenvoices_of(adapter: Adapter, gains: np.ndarray) -> Eigenvoices:
    _, lengths, directions = np.linalg.svd(gains - gains.mean(axis=0), full_matrices=False)
    scaled = directions * lengths[:, None] / np.sqrt(len(gains))
    return Eigenvoices(adapter, scaled[:EIGENVOICES].astype(np.float32))
