"""Learns the few vectors that follow every window, through the frozen decoder."""

from collections.abc import Sequence

import numpy as np
import torch

from brogue.hearing.encoder import Encoder
from brogue.hearing.tail import silence_tail
from brogue.lab.adapting.fitting import Schedule, fit
from brogue.lab.adapting.frozen_decoder import FrozenDecoder
from brogue.lab.adapting.lessons import Lesson
from brogue.lab.workers import Progress

VECTORS = 16
SCHEDULE = Schedule(epochs=2, peak_rate=0.03, batch=6)
FIRST_SILENT_FRAME = 150


def train_tail(lessons: Sequence[Lesson], model: str, progress: Progress) -> np.ndarray:
    decoder, silence = FrozenDecoder(model), silence_tail(Encoder(model)).frames
    spread = np.linspace(FIRST_SILENT_FRAME, len(silence) - 1, VECTORS).astype(int)
    vectors = torch.tensor(silence[spread], device=decoder.device, requires_grad=True)

    def speech(lesson: Lesson, encoded: torch.Tensor) -> torch.Tensor:
        return torch.cat([encoded, vectors])

    fit(decoder, [vectors], speech, lessons, SCHEDULE, progress, f"Training the tail of {model}")
    return vectors.detach().cpu().numpy()
