"""Forced alignment: when each phone of a known transcript was said, and whether it was."""

from dataclasses import dataclass

import numpy as np

from brogue.compiling import njit
from brogue.phones.acoustic import STATES, AcousticModel
from brogue.phones.network import Network
from brogue.phones.search import Beam, BestPath, search

# The second is tried when the first loses every path. Both bound the work on a long recording.
BEAMS = (Beam(200, 500), Beam(2000, 3000))
WORST_MISFIT = 0.095  # on held-out speakers it passes 96% of transcripts, and 8% of swapped ones


@dataclass(frozen=True)
class Alignment:
    """`misfit` is the share of states that suit a frame of speech better than the path's own."""

    phones: np.ndarray  # (K,) in the order said, silences included
    words: np.ndarray  # (K,) the word that ends with each phone, or NO_WORD
    bounds: np.ndarray  # (K + 1,) frames
    states: np.ndarray  # (T,)
    log_likelihood: float
    misfit: float

    @property
    def fits(self) -> bool:
        return self.misfit <= WORST_MISFIT

    @property
    def speech_frames(self) -> int:
        return int(np.count_nonzero(self.states >= STATES))


def align(model: AcousticModel, network: Network, frames: np.ndarray) -> Alignment | None:
    """None if the frames are too few for the phones, or no path survives."""
    return align_emissions(model.emissions(frames), model.moves, network)


def align_emissions(emissions: np.ndarray, moves: np.ndarray, network: Network) -> Alignment | None:
    paths = (search(network, emissions, moves, beam, every_phone=True) for beam in BEAMS)
    path = next((each for each in paths if each.complete), None)
    return alignment_of(path, emissions, moves, network) if path else None


def alignment_of(
    path: BestPath, emissions: np.ndarray, moves: np.ndarray, network: Network
) -> Alignment:
    """`path` is complete, and lists every phone."""
    phones, bounds = network.phones[path.nodes], np.concatenate([[0], path.ends])
    _, states = segment_paths(emissions, moves, bounds[:-1], bounds[1:], phones)
    flat = emissions.reshape(len(emissions), -1)
    outranked = (flat > flat[np.arange(len(flat)), states, None]).mean(axis=1)
    speech = (states >= STATES) | (flat.argmax(axis=1) >= STATES)
    misfit = float(outranked[speech].sum() / (speech.sum() or 1))
    return Alignment(phones, network.words[path.nodes], bounds, states, path.score, misfit)


@njit(cache=True, nogil=True)
def segment_paths(
    emissions: np.ndarray,
    moves: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    phones: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The Viterbi score of each segment as its given phone, and all their states end to end."""
    scores, states = np.empty(len(phones)), np.empty((ends - starts).sum(), np.int32)
    at = 0
    for n, phone in enumerate(phones):
        first, second, third = 0.0, -np.inf, -np.inf
        # When the best paths now in the second and third states left the states before.
        second_from = third_from = third_second_from = 0
        for step, t in enumerate(range(starts[n], ends[n])):
            if step:
                third += moves[phone, 2, 0]
                if second + moves[phone, 1, 1] > third:
                    third = second + moves[phone, 1, 1]
                    third_from, third_second_from = step, second_from
                second += moves[phone, 1, 0]
                if first + moves[phone, 0, 1] > second:
                    second, second_from = first + moves[phone, 0, 1], step
                first += moves[phone, 0, 0]
            first += emissions[t, phone, 0]
            second += emissions[t, phone, 1]
            third += emissions[t, phone, 2]
        scores[n] = third + moves[phone, 2, 1]
        for step in range(ends[n] - starts[n]):
            states[at] = STATES * phone + (step >= third_second_from) + (step >= third_from)
            at += 1
    return scores, states
