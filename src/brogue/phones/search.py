"""Viterbi beam search through a network of three-state phones, compiled."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from brogue.phones.network import JUNCTION, Network
from brogue.phones.wordgraph import END, NO_WORD, START

IMPOSSIBLE = np.float32(-np.inf)
NONE = -1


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
    graph = network.phones, network.words, network.offsets, network.targets, network.weights
    steps, score, complete = _search(
        *graph, emissions, moves, np.float32(beam.width), beam.most, every_phone
    )
    return BestPath(steps[:, 0], steps[:, 1], score, complete)


@njit(cache=True, nogil=True)
def _search(
    phones: np.ndarray,
    words: np.ndarray,
    offsets: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    emissions: np.ndarray,
    moves: np.ndarray,
    width: np.float32,
    most: int,
    every_phone: bool,
) -> tuple[np.ndarray, float, bool]:
    size, length = len(phones), len(emissions)
    # Active phones lie packed in slots. Column 0 is the way in, and 1 to 3 are the states.
    scores, traces = np.empty((size, 4), np.float32), np.empty((size, 4), np.int32)
    nodes, tops = np.empty(size, np.int32), np.empty(size, np.float32)
    slots, active = np.full(size, NONE, np.int32), 0
    # Nodes that are being left wait in a ring, each at most once at a time.
    ring, waiting, head, tail = np.empty(size + 1, np.int32), np.zeros(size, np.bool_), 0, 1
    out_scores, out_traces = np.empty(size, np.float32), np.empty(size, np.int32)
    reached = np.full(size, NONE, np.int32)  # the last frame at which each junction was
    steps, used = np.empty((1024, 3), np.int32), 0  # node, end, and the step before
    ring[0], reached[START], out_scores[START], out_traces[START] = START, 0, 0, NONE
    # Scores count from the previous frame's best, so that float32 lasts for any length.
    floor, best, base = IMPOSSIBLE, np.float32(0), 0.0

    for t in range(length + 1):
        while head != tail:
            node = ring[head]
            head = head + 1 if head < size else 0
            waiting[node] = False
            leaving, trace = out_scores[node], out_traces[node]
            for arc in range(offsets[node], offsets[node + 1]):
                score, target = leaving + weights[arc], targets[arc]
                if score < floor:
                    break
                if phones[target] == JUNCTION:
                    if reached[target] != t or score > out_scores[target]:
                        reached[target], out_scores[target], out_traces[target] = t, score, trace
                        if not waiting[target]:
                            waiting[target], ring[tail] = True, target
                            tail = tail + 1 if tail < size else 0
                    continue
                slot = slots[target]
                if slot == NONE:
                    slot = slots[target] = active
                    active += 1
                    nodes[slot] = target
                    for state in range(4):
                        scores[slot, state] = IMPOSSIBLE
                if score > scores[slot, 0]:
                    scores[slot, 0], traces[slot, 0] = score, trace
        if t == length or not active:
            break

        base += best
        best = _advance(scores, traces, nodes, tops, active, phones, emissions[t], moves, best)
        floor = best - width if t + 1 < length else IMPOSSIBLE
        if active > most and t + 1 < length:
            floor = max(floor, np.partition(tops[:active], active - most)[active - most])
        if used + active > len(steps):
            steps = np.concatenate((steps, np.empty((used + active, 3), np.int32)))
        kept = 0
        for slot in range(active):
            node = nodes[slot]
            if tops[slot] < floor:
                slots[node] = NONE
                continue
            leaving, trace = scores[slot, 3] + moves[phones[node], 2, 1], traces[slot, 3]
            if leaving > floor:
                if every_phone or words[node] != NO_WORD:
                    steps[used, 0], steps[used, 1], steps[used, 2] = node, t + 1, trace
                    trace = used
                    used += 1
                out_scores[node], out_traces[node], ring[tail] = leaving, trace, node
                tail = tail + 1 if tail < size else 0
            for state in range(4):
                scores[kept, state], traces[kept, state] = scores[slot, state], traces[slot, state]
            nodes[kept], slots[node] = node, kept
            kept += 1
        active = kept

    if reached[END] == length:
        return _traced(steps, out_traces[END]), base + out_scores[END], True
    if not active:
        return _traced(steps, NONE), -np.inf, False
    slot, state = divmod(scores[:active].argmax(), 4)
    return _traced(steps, traces[slot, state]), base + scores[slot, state], False


@njit(cache=True, nogil=True)
def _advance(
    scores: np.ndarray,
    traces: np.ndarray,
    nodes: np.ndarray,
    tops: np.ndarray,
    active: int,
    phones: np.ndarray,
    emissions: np.ndarray,
    moves: np.ndarray,
    previous_best: np.float32,
) -> np.float32:
    """One frame inside every active phone. Returns the best score, and each phone's in `tops`."""
    best = IMPOSSIBLE
    for slot in range(active):
        phone, top = phones[nodes[slot]], IMPOSSIBLE
        arriving, arriving_trace = scores[slot, 0], traces[slot, 0]
        scores[slot, 0] = IMPOSSIBLE
        for state in range(3):
            held, held_trace = scores[slot, state + 1], traces[slot, state + 1]
            staying = held + moves[phone, state, 0]
            score = max(staying, arriving) + emissions[phone, state] - previous_best
            scores[slot, state + 1] = score
            traces[slot, state + 1] = held_trace if staying >= arriving else arriving_trace
            arriving, arriving_trace = held + moves[phone, state, 1], held_trace
            top = max(top, score)
        tops[slot], best = top, max(best, top)
    return best


@njit(cache=True, nogil=True)
def _traced(steps: np.ndarray, last: int) -> np.ndarray:
    order = []
    while last != NONE:
        order.append(last)
        last = steps[last, 2]
    return steps[np.array(order[::-1], np.int64)]
