"""Viterbi beam search through a network of three-state phones."""

from dataclasses import dataclass

import numpy as np

from brogue.phones.network import Network
from brogue.phones.tokens import pass_tokens


@dataclass(frozen=True)
class Beam:
    """A phone is dropped if it is `width` nats behind the best, or not among the `most` best."""

    width: float
    most: int


UNPRUNED = Beam(np.inf, np.iinfo(np.int32).max)


@dataclass(frozen=True)
class BestPath:
    """Unless `complete`, no path reached the network's end, and this is the best beginning."""

    nodes: np.ndarray
    ends: np.ndarray  # the frame after each node's last
    score: float
    complete: bool


def search(
    network: Network, emissions: np.ndarray, moves: np.ndarray, beam: Beam, every_phone: bool
) -> BestPath:
    """The path lists the nodes that end words, or with `every_phone` all that take time.

    `emissions` (T, phones, 3) and `moves` (phones, 3, 2: stay and leave) are log probabilities.
    """
    width = np.float32(beam.width)
    steps, score, complete = pass_tokens(network, emissions, moves, width, beam.most, every_phone)
    return BestPath(steps[:, 0], steps[:, 1], score, complete)
