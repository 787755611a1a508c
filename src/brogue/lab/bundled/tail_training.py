"""Learns the few vectors that follow every window, through the frozen decoder."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from brogue.hearing.encoder import Encoder
from brogue.hearing.tail import silence_tail
from brogue.hearing.whisper.checkpoint import Checkpoint, checkpoint_folder
from brogue.lab.bundled.tail_lessons import Lesson
from brogue.lab.frozen_decoder import FrozenDecoder
from brogue.lab.workers import Progress

VECTORS = 16
EPOCHS, BATCH, PEAK_RATE = 2, 6, 0.03
TYPICAL_TOKENS = 100  # in a batch; a fixed divisor gives every token the same weight
FIRST_SILENT_FRAME = 150
IGNORED = -100  # PyTorch's mark for a position without a target


def train_tail(lessons: Sequence[Lesson], model: str, progress: Progress) -> np.ndarray:
    decoder = FrozenDecoder(Checkpoint(checkpoint_folder(model)))
    silence = silence_tail(Encoder(model)).frames
    spread = np.linspace(FIRST_SILENT_FRAME, len(silence) - 1, VECTORS).astype(int)
    vectors = torch.tensor(silence[spread], requires_grad=True)
    random = np.random.default_rng(0)
    batches = [batch for _ in range(EPOCHS) for batch in _batches(lessons, random)]
    optimiser = torch.optim.Adam([vectors])
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, PEAK_RATE, len(batches), pct_start=0.1
    )
    for done, batch in enumerate(batches, 1):
        optimiser.zero_grad()
        _loss(decoder, vectors, batch).backward()
        torch.nn.utils.clip_grad_norm_([vectors], 1.0)
        optimiser.step()
        schedule.step()
        progress(f"Training the tail of {model}", done, len(batches))
    return vectors.detach().numpy()


def _batches(lessons: Sequence[Lesson], random: np.random.Generator) -> list[list[Lesson]]:
    """Lessons of about one length together, so that little is padding."""
    ordered = sorted(lessons, key=lambda lesson: len(lesson.encoded) * random.uniform(0.8, 1.2))
    return [ordered[at : at + BATCH] for at in random.permutation(range(0, len(ordered), BATCH))]


def _loss(decoder: FrozenDecoder, vectors: torch.Tensor, batch: Sequence[Lesson]) -> torch.Tensor:
    encoded = [torch.tensor(lesson.encoded, dtype=decoder.precision) for lesson in batch]
    heard = pad_sequence([torch.ones(len(one), dtype=torch.bool) for one in encoded], True)
    heard = torch.cat([heard, heard.new_ones(len(batch), len(vectors))], 1)
    speech = [pad_sequence(encoded, True), vectors.expand(len(batch), -1, -1)]
    tokens = pad_sequence([torch.tensor(lesson.tokens) for lesson in batch], True, IGNORED)
    targets = tokens[:, 1:].clone()
    targets[:, 1:3] = IGNORED  # The task and "no timestamps" are given, never predicted.
    states = decoder.states(tokens[:, :-1].clamp(min=0), speech, heard)
    scored = targets != IGNORED
    losses = cross_entropy(decoder.logits(states[scored]), targets[scored], reduction="none")
    return losses.sum() / TYPICAL_TOKENS
