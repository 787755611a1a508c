"""Gradient descent through the frozen decoder, on whatever makes the frames that it attends to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import monotonic

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from brogue.lab.adapting.frozen_decoder import FrozenDecoder
from brogue.lab.adapting.lessons import Lesson
from brogue.lab.workers import Progress
from brogue.modelfiles.format import ModelFile, load_model, save_model

TYPICAL_TOKENS = 100  # in a batch; a fixed divisor gives every token the same weight
IGNORED = -100  # PyTorch's mark for a position without a target
WARM_UP_SHARE = 0.1
CHECKPOINT_SECONDS = 15  # the most work that a kill can lose

# A lesson and its encoded frames, to all the frames that the decoder attends to.
Speech = Callable[[Lesson, Tensor], Tensor]


@dataclass(frozen=True)
class Schedule:
    epochs: int
    peak_rate: float
    batch: int = 8
    decay: float = 0.0
    seed: int = 0


def fit(
    decoder: FrozenDecoder,
    parameters: Sequence[Tensor],
    speech: Speech,
    lessons: Sequence[Lesson],
    schedule: Schedule,
    progress: Progress,
    title: str,
    checkpoint: Path | None = None,
) -> None:
    """Trains `parameters` in place. A run that finds its `checkpoint` goes on from there."""
    random = np.random.default_rng(schedule.seed)
    batches = [b for _ in range(schedule.epochs) for b in _batches(lessons, schedule.batch, random)]
    optimiser = torch.optim.AdamW(parameters, weight_decay=schedule.decay)
    first = _restore(checkpoint, optimiser) if checkpoint and checkpoint.exists() else 0
    saved = monotonic()
    progress(title, 0, len(batches))
    for step in range(first, len(batches)):
        torch.manual_seed(schedule.seed * len(batches) + step)  # A resumed run draws the same.
        optimiser.param_groups[0]["lr"] = schedule.peak_rate * _pace((step + 0.5) / len(batches))
        optimiser.zero_grad()
        (token_losses(decoder, speech, batches[step]).sum() / TYPICAL_TOKENS).backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
        if checkpoint and (monotonic() - saved > CHECKPOINT_SECONDS or step + 1 == len(batches)):
            _save(checkpoint, optimiser, step + 1)
            saved = monotonic()
        progress(title, step + 1, len(batches))


def token_losses(decoder: FrozenDecoder, speech: Speech, batch: Sequence[Lesson]) -> Tensor:
    device = decoder.device
    frames = [speech(one, torch.tensor(one.encoded, device=device).float()) for one in batch]
    heard = pad_sequence([torch.ones(len(one), dtype=torch.bool) for one in frames], True)
    tokens = pad_sequence([torch.tensor(one.tokens) for one in batch], True, IGNORED).to(device)
    targets = tokens[:, 1:].clone()
    targets[torch.isin(targets, decoder.given)] = IGNORED
    states = decoder.states(
        tokens[:, :-1].clamp(min=0), pad_sequence(frames, True), heard.to(device)
    )
    scored = targets != IGNORED
    return cross_entropy(decoder.logits(states[scored]), targets[scored], reduction="none")


def _pace(done: float) -> float:
    """Of the peak rate: up in a line, then down along a cosine."""
    if done < WARM_UP_SHARE:
        return done / WARM_UP_SHARE
    return float(1 + np.cos(np.pi * (done - WARM_UP_SHARE) / (1 - WARM_UP_SHARE))) / 2


def _batches(
    lessons: Sequence[Lesson], size: int, random: np.random.Generator
) -> list[list[Lesson]]:
    """Lessons of about one length together, so that little is padding."""
    ordered = sorted(lessons, key=lambda lesson: len(lesson.tokens) * random.uniform(0.85, 1.15))
    return [ordered[at : at + size] for at in random.permutation(range(0, len(ordered), size))]


def _save(path: Path, optimiser: torch.optim.Optimizer, step: int) -> None:
    arrays = {
        f"{index} {name}": tensor.detach().cpu().numpy()
        for index, parameter in enumerate(optimiser.param_groups[0]["params"])
        for name, tensor in {"value": parameter, **optimiser.state[parameter]}.items()
    }
    save_model(path, ModelFile("checkpoint", {"step": step}, arrays))


def _restore(path: Path, optimiser: torch.optim.Optimizer) -> int:
    file = load_model(path, "checkpoint")
    states: dict[int, dict[str, Tensor]] = {}
    for key, array in file.arrays.items():
        index, name = key.split()
        states.setdefault(int(index), {})[name] = torch.tensor(array)
    for place, parameter in enumerate(optimiser.param_groups[0]["params"]):
        parameter.data.copy_(states[place].pop("value"))
    optimiser.load_state_dict({**optimiser.state_dict(), "state": states})
    return int(file.metadata["step"])
