import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brogue.methods import fuzzy_cca, fuzzy_cmeans
from brogue.methods.kmeans import squared_distances

seeds = st.integers(0, 2**32).map(np.random.default_rng)
fuzziness = st.floats(1.05, 3)


def views(rng, count=60):
    labels = np.arange(count) % 3
    frames = rng.normal(size=(count, 4)) + rng.normal(size=(3, 4))[labels]
    return frames, labels, rng.dirichlet([2] * 3, count).T.copy()


@given(seeds, fuzziness)
def test_memberships_follow_the_formula(rng, m):
    frames, centres = rng.normal(size=(30, 3)), rng.normal(size=(4, 3))
    gaps = np.linalg.norm(centres[:, None] - frames, axis=2)
    expected = 1 / ((gaps[:, None] / gaps[None]) ** (2 / (m - 1))).sum(axis=1)
    found = fuzzy_cmeans.memberships(frames, centres, m)
    np.testing.assert_allclose(found, expected, atol=1e-6)
    np.testing.assert_allclose(found.sum(axis=0), 1)


def test_a_frame_on_a_centre_belongs_to_it():
    centres = np.eye(3, dtype=np.float32)
    np.testing.assert_allclose(fuzzy_cmeans.memberships(centres, centres, 2), np.eye(3), atol=1e-6)


@given(seeds, fuzziness)
def test_cmeans_never_raises_its_objective(rng, m):
    frames = rng.normal(size=(200, 3)).astype(np.float32)
    centres, objectives = rng.normal(size=(4, 3)).astype(np.float32), []
    for _ in range(8):
        centres, objective = fuzzy_cmeans.cmeans_step(frames, centres, m)
        objectives.append(objective)
    assert np.diff(objectives).max() < 1e-3


def test_fuzziness_is_lowered_until_the_centres_differ():
    frames = np.random.default_rng(0).normal(size=(2000, 40)).astype(np.float32)
    merged = fuzzy_cmeans.cmeans(frames, frames[:4], 2.0)
    centres, used = fuzzy_cmeans.distinct_cmeans(frames, frames[:4], 2.0)
    assert squared_distances(merged, merged).max() < 0.01
    assert used < 2 and np.sort(squared_distances(centres, centres))[:, 1].min() > 0.4


@given(seeds)
def test_uniform_weights_give_ordinary_cca(rng):
    frames, labels, _ = views(rng)
    x, y = (np.linalg.qr(v - v.mean(axis=0))[0] for v in (np.eye(3)[labels, :2], frames))
    pairs = fuzzy_cca.canonical_pairs(frames, labels, np.ones((1, 60)), ridge=1e-9)
    variates = pairs.label_weights[0, labels], frames @ pairs.frame_weights[0]
    assert pairs.correlations[0] == pytest.approx(np.linalg.norm(x.T @ y, 2), abs=1e-5)
    assert np.corrcoef(*variates)[0, 1] == pytest.approx(pairs.correlations[0], abs=1e-5)


@given(seeds)
def test_the_gradient_matches_finite_differences(rng):
    frames, labels, memberships = views(rng)
    step = np.outer(np.ones(3), np.arange(60) == 7) * 1e-3
    lower, middle, upper = (
        fuzzy_cca.canonical_pairs(frames, labels, memberships + n * step, 1e-7) for n in (-1, 0, 1)
    )
    gradient = fuzzy_cca.correlation_gradient(middle, frames, labels)[:, 7]
    slope = (upper.correlations - lower.correlations) / 2e-3
    np.testing.assert_allclose(gradient, slope, atol=1e-4)


@given(seeds)
def test_without_correlation_the_objective_never_falls(rng):
    frames, labels, u = views(rng)
    joint, objectives = np.hstack([np.eye(3)[labels], frames]), []
    for _ in range(6):
        u = fuzzy_cca.fcca_step(frames, labels, u, alpha=0, beta=0.8)
        distances = squared_distances(u @ joint / u.sum(axis=1, keepdims=True), joint)
        objectives.append(-(u * distances).sum() - 0.8 * (u * np.log(u)).sum())
        np.testing.assert_allclose(u.sum(axis=0), 1)
    assert np.diff(objectives).min() > -1e-6


def test_rescaling_gives_the_correlation_term_more_say():
    frames, labels, start = views(np.random.default_rng(0), 600)
    plain = fuzzy_cca.fcca_step(frames, labels, start, 0, 2)  # the same weight on distance
    moved = [
        np.abs(fuzzy_cca.fcca_step(frames, labels, start, 0.6, 0.8, rescale) - plain).mean()
        for rescale in (False, True)
    ]
    assert 0 < 10 * moved[0] < moved[1]


def test_a_cluster_of_one_outlier_does_not_take_the_other_frames():
    rng = np.random.default_rng(0)
    labels = np.r_[np.arange(600) % 3, 3, 3]
    frames = rng.normal(size=(602, 20)) + 4 * np.eye(4, 20)[labels]
    frames[-2:] += 3
    start = np.eye(4)[:, labels]
    start[:, -2] = 1 - 3e-4, 1e-4, 1e-4, 1e-4
    assert fuzzy_cca.fcca_step(frames, labels, start, 0.6, 0.8)[3].sum() < 3
