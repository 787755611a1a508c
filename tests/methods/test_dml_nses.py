import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from brogue.methods import metric, nses, pareto
from brogue.methods.genetic_kmeans import genetic_kmeans
from brogue.methods.lloyd import Lloyd
from brogue.methods.metric import Group
from brogue.methods.registry import make_method

seeds = st.integers(0, 2**32).map(np.random.default_rng)
points = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1, max_size=30)


def blobs(count, rng, each=150):
    centres = 12 * np.eye(count, 6)
    return rng.normal(centres.repeat(each, axis=0)).astype(np.float32)


@given(seeds)
def test_pair_scatter_equals_the_double_loop(rng):
    first, second = rng.normal(size=(7, 3)), rng.normal(1, 2, (5, 3))
    expected = sum(np.outer(x - y, x - y) for x in first for y in second)
    np.testing.assert_allclose(metric.pair_scatter(Group.of(first), Group.of(second)), expected)


@given(seeds)
def test_the_metric_is_orthonormal_and_aligning_keeps_it(rng):
    accents = [metric.cluster_groups(rng.normal(size=(90, 6)), 3, rng) for _ in range(3)]
    learnt = metric.paired_metric(accents, 4)
    turned = metric.aligned(learnt)
    np.testing.assert_allclose(turned.T @ turned, np.eye(4), atol=1e-9)
    np.testing.assert_allclose(turned @ turned.T, learnt @ learnt.T, atol=1e-9)


@given(seeds)
def test_a_planted_shift_is_recovered(rng):
    shift = rng.normal(size=5)
    shift /= np.linalg.norm(shift)
    groups = [Group.of(rng.normal(size=(2000, 5)) + n * shift) for n in (0, 3)]
    for learnt in metric.pooled_metric(groups, 1), metric.paired_metric([[g] for g in groups], 1):
        assert abs(learnt[:, 0] @ shift) > 0.99


def test_discriminants_match_scikit_learn():
    rng, labels = np.random.default_rng(0), np.arange(2).repeat(500)
    frames = rng.normal(size=(1000, 3)) @ np.triu(np.ones((3, 3))) + np.outer(labels, [1, 0, 0])
    ours = metric.discriminants([Group.of(frames[labels == n]) for n in (0, 1)])[:, 0]
    theirs = LinearDiscriminantAnalysis().fit(frames, labels).coef_[0]
    assert abs(ours @ theirs) > 0.999 * np.linalg.norm(ours) * np.linalg.norm(theirs)


@given(points)
def test_sorting_matches_brute_force_dominance(points):
    ranks, left = {}, set(points)
    for rank in range(len(points)):
        front = {p for p in left if not any(q[0] <= p[0] and q[1] <= p[1] for q in left - {p})}
        ranks |= dict.fromkeys(front, rank)
        left -= front
    assert pareto.front_ranks(np.array(points, float)).tolist() == [ranks[p] for p in points]


@given(seeds, st.integers(2, 12))
def test_pruning_matches_recomputing_after_each_removal(rng, keep):
    front = np.column_stack([np.sort(rng.random(12)), -np.sort(rng.random(12))])
    front, left = rng.permutation(front), list(range(12))
    while len(left) > keep:
        left.pop(pareto.crowding(front[left]).argmin())
    assert sorted(pareto.prune(front, keep)) == left


@given(seeds, st.integers(2, 8), st.integers(2, 8))
def test_recombination_conserves_the_pool(rng, first, second):
    pool = rng.normal(size=(first + second, 4))
    children = nses.recombine(pool[:first], pool[first:], 8, rng)
    assert all(2 <= len(child) <= 8 for child in children)
    assert sorted(np.vstack(children).tolist()) == sorted(pool.tolist())


def test_a_tournament_prefers_dominance_and_then_room():
    scores, room = np.array([[1, 1], [2, 2], [0, 3]]), np.array([1, 9, 5])
    pairs = np.array([[0, 1], [1, 0], [0, 2], [2, 1]])
    assert nses.tournament_winners(scores, room, pairs).tolist() == [0, 0, 2, 1]


@given(seeds)
def test_the_best_variation_within_each_size_never_rises(rng):
    frames, options = rng.normal(size=(120, 3)).astype(np.float32), nses.NsesOptions(6, 5, 5)
    history = np.array(
        [
            [min([1e9] + [i.variation for i in alive if len(i.centroids) <= k]) for k in range(7)]
            for alive in nses.generations(frames, options, rng, Lloyd(frames))
        ]
    )
    assert (np.diff(history, axis=0) <= 0).all()


@pytest.mark.parametrize("planted", [3, 5])
def test_separated_blobs_give_the_planted_number_of_gaussians(planted):
    rng = np.random.default_rng(0)
    sequences = [blobs(planted, rng) for _ in range(2)]
    method = make_method("nses:components=10:generations=10").fit(sequences, ["a", "b"])
    for front, mixture in zip(method.fronts_, method.mixtures_, strict=True):
        assert front.sizes[front.chosen] == len(mixture.weights) == planted
        assert (np.diff(front.sizes) > 0).all() and (np.diff(front.variations) < 0).all()


def test_genetic_kmeans_finds_blobs():
    rng = np.random.default_rng(0)
    frames = blobs(3, rng)
    variation = Lloyd(frames)(genetic_kmeans(frames, 3, 6, 15, rng), 0)[1]
    assert variation / frames.size < 1.2
