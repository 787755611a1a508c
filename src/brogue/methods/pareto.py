"""Non-dominated sorting and crowding for two objectives, both minimised (Ullah 2009, 3.5.8)."""

import heapq
from bisect import bisect_right

import numpy as np


def front_ranks(objectives: np.ndarray) -> np.ndarray:
    """Each point's front, from 0, in O(n log n): (n, 2) -> (n,).

    Points are met in order of the first objective, so a front dominates a point exactly when its
    last member does. Those members are sorted by the second objective, which allows bisection.
    """
    ranks = np.empty(len(objectives), np.intp)
    last_members: list[tuple[float, float]] = []
    points = objectives.tolist()
    previous = None
    for index in np.lexsort(objectives.T[::-1]).tolist():
        first, second = points[index]
        if points[index] != previous:  # equal points share a front
            rank = bisect_right(last_members, (second, first))
            last_members[rank : rank + 1] = [(second, first)]
        ranks[index], previous = rank, points[index]
    return ranks


def _scaled_in_order(front: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Along a front, one objective rises as the other falls: one order serves both."""
    order = np.lexsort(front.T[::-1])
    span = np.ptp(front, axis=0)
    scaled = front[order] / np.where(span > 0, span, 1)
    return order, scaled[:, 0] - scaled[:, 1]


def crowding(front: np.ndarray) -> np.ndarray:
    """The range-normalised gap between each member's neighbours; infinite at the extremes."""
    order, position = _scaled_in_order(front)
    distances = np.full(len(front), np.inf)
    distances[order[1:-1]] = position[2:] - position[:-2]
    return distances


def prune(front: np.ndarray, keep: int) -> np.ndarray:
    """The indices left after dropping the most crowded member, one at a time, down to `keep`."""
    order, position = _scaled_in_order(front)
    size = len(front)
    before, after = list(range(-1, size - 1)), list(range(1, size + 1))

    def gap(member: int) -> float:
        inner = before[member] >= 0 and after[member] < size
        return position[after[member]] - position[before[member]] if inner else np.inf

    alive = set(range(size))
    heap = sorted((gap(member), member) for member in alive)
    while len(alive) > keep:
        recorded, member = heapq.heappop(heap)
        if recorded != gap(member):  # gaps only widen, so a stale entry just queues again
            heapq.heappush(heap, (gap(member), member))
            continue
        alive.remove(member)
        if before[member] >= 0:
            after[before[member]] = after[member]
        if after[member] < size:
            before[after[member]] = before[member]
    return order[sorted(alive)]


def select(objectives: np.ndarray, keep: int) -> tuple[np.ndarray, np.ndarray]:
    """The indices of up to `keep` survivors, front by front, and their crowding distances.

    Repeated points count once, or copies of one good solution would crowd out the others.
    """
    distinct = np.unique(objectives, axis=0, return_index=True)[1]
    ranks = front_ranks(objectives[distinct])
    fronts = np.split(distinct[np.argsort(ranks, kind="stable")], np.cumsum(np.bincount(ranks)))
    survivors: list[int] = []
    distances: list[float] = []
    for front in fronts[:-1]:
        if (room := keep - len(survivors)) == 0:
            break
        kept = front if len(front) <= room else front[prune(objectives[front], room)]
        survivors.extend(kept)
        distances.extend(crowding(objectives[kept]))
    return np.array(survivors), np.array(distances)
