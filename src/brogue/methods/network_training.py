"""Training the networks. This is the methods' only use of PyTorch."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import nn

from brogue.methods.networks import Dense, Layer, Lstm, Network, Recurrence
from brogue.methods.training_set import TrainingSet

FEWEST_STEPS = 100  # however little data there is, Adam needs about this many
LARGEST_GRADIENT = 5.0  # a norm; recurrent gradients can explode
IGNORED = -100  # PyTorch's target for padding
HELD_FRAMES = 200_000  # the batches for which one pass over the sequences gathers frames


class Recurrent(nn.Module):
    def __init__(self, features: int, units: int, classes: int, dropout: float) -> None:
        super().__init__()
        self.lstm = nn.LSTM(features, units, batch_first=True)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(units, classes)

    def forward(self, spans: torch.Tensor) -> torch.Tensor:
        return self.output(self.dropout(self.lstm(spans)[0]))


def span_batches(
    data: TrainingSet, span: int, batch: int, count: int, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """`count` of frames (batch, span, D) and targets (batch, span), every class equally often."""
    lengths = data.sequences.lengths
    firsts = np.cumsum(lengths) - lengths
    odds = np.cumsum(lengths / np.bincount(data.targets, lengths)[data.targets])

    def draw() -> tuple[np.ndarray, np.ndarray]:
        chosen = np.searchsorted(odds, rng.random(batch) * odds[-1])
        length = lengths[chosen, None]
        places = rng.integers(np.maximum(length - span, 0), endpoint=True) + np.arange(span)
        targets = np.where(places < length, data.targets[chosen, None], IGNORED)
        return firsts[chosen, None] + np.minimum(places, length - 1), targets

    together = max(1, HELD_FRAMES // (batch * span))
    for start in range(0, count, together):
        places, targets = zip(*(draw() for _ in range(min(together, count - start))), strict=True)
        frames = data.sequences.frames_at(np.ravel(places))
        yield from zip(frames.reshape(len(places), batch, span, -1), targets, strict=True)


def trained[Trained: nn.Module](
    build: Callable[[], Trained],
    options: Network,
    data: TrainingSet,
    shape: tuple[int, int],
    rng: np.random.Generator,
) -> Trained:
    """The network that `build` makes, after Adam on batches of `shape` (span, batch)."""
    frames = min(options.frames, int(data.sequences.lengths.sum()))
    steps = max(FEWEST_STEPS, options.epochs * frames // (shape[0] * shape[1]))
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(int(rng.integers(2**31)))
        network = build()
        adam = torch.optim.Adam(network.parameters(), options.rate, fused=True)
        for step, batch in enumerate(span_batches(data, *shape, steps, rng)):
            adam.param_groups[0]["lr"] = options.rate * (1 - step / steps)
            inputs, targets = map(torch.from_numpy, batch)
            scores = network(inputs + options.noise * torch.randn_like(inputs))
            adam.zero_grad()
            nn.functional.cross_entropy(scores.flatten(0, 1), targets.flatten().long()).backward()
            nn.utils.clip_grad_norm_(network.parameters(), LARGEST_GRADIENT)
            adam.step()
    return network


def _array(tensor: torch.Tensor) -> np.ndarray:
    return tensor.detach().numpy().T.copy()


def layer_of(linear: nn.Linear) -> Layer:
    return Layer(_array(linear.weight), _array(linear.bias))


def recurrence_of(lstm: nn.Module) -> Recurrence:
    part = lstm.state_dict()
    entry = Layer(_array(part["weight_ih_l0"]), _array(part["bias_ih_l0"] + part["bias_hh_l0"]))
    return Recurrence(entry, _array(part["weight_hh_l0"]))


def train_dense(options: Dense, data: TrainingSet, rng: np.random.Generator) -> list[Layer]:
    def build() -> nn.Module:
        return nn.Sequential(
            *(nn.Linear(data.width, options.first), nn.ReLU()),
            *(nn.Linear(options.first, options.second), nn.ReLU(), nn.Dropout(options.dropout)),
            nn.Linear(options.second, len(data.classes)),
        )

    network = trained(build, options, data, (1, options.batch), rng)
    return [layer_of(part) for part in network.children() if isinstance(part, nn.Linear)]


def train_lstm(
    options: Lstm, data: TrainingSet, rng: np.random.Generator
) -> tuple[Recurrence, Layer]:
    sizes = data.width, options.units, len(data.classes)
    shape = options.span, options.batch
    network = trained(lambda: Recurrent(*sizes, options.dropout), options, data, shape, rng)
    return recurrence_of(network.lstm), layer_of(network.output)
