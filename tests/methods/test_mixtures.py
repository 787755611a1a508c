from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp, softmax
from scipy.stats import norm
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture

from brogue.methods import gaussians, markov
from brogue.methods.gaussians import Mixture
from brogue.methods.hmm import initial_chain
from brogue.methods.kmeans import kmeans, lbg_codebook, mixture_of_clusters, nearest
from brogue.methods.lloyd import Lloyd
from brogue.methods.posteriors import normalise

seeds = st.integers(0, 2**32).map(np.random.default_rng)


def any_mixture(rng, count=3, width=2):
    shape = count, width
    return Mixture(rng.dirichlet([3] * count), rng.normal(0, 2, shape), rng.uniform(0.3, 2, shape))


def any_chain(rng, states):
    start, *rows = rng.dirichlet([2] * states, states + 1)
    return markov.Chain(start, np.array(rows), [any_mixture(rng) for _ in range(states)])


def sampled(mixture, count, rng):
    chosen = rng.choice(len(mixture.weights), count, p=mixture.weights)
    return rng.normal(mixture.means[chosen], mixture.variances[chosen] ** 0.5).astype(np.float32)


def naive_log_density(mixture, frames):
    each = norm.logpdf(frames[:, None], mixture.means, mixture.variances**0.5).sum(axis=2)
    return logsumexp(each, b=mixture.weights, axis=1)


@given(seeds, st.floats(0.1, 100))
def test_the_compiled_softmax_matches_scipy(rng, spread):
    scores = rng.normal(0, spread, (7, 37)).astype(np.float32)
    scores[0, ::2] = -np.inf
    expected = softmax(scores.astype(float), axis=0), logsumexp(scores.astype(float), axis=0)
    np.testing.assert_allclose(normalise(scores), expected[1], rtol=1e-6, atol=1e-6)
    np.testing.assert_allclose(scores, expected[0], rtol=1e-5, atol=1e-17)


@given(seeds)
def test_densities_match_the_formula(rng):
    mixture, frames = any_mixture(rng), rng.normal(0, 5, (50, 2)).astype(np.float32)
    found = gaussians.log_likelihoods(mixture, frames)
    np.testing.assert_allclose(found, naive_log_density(mixture, frames), rtol=1e-4, atol=1e-4)


@given(seeds)
def test_em_never_lowers_the_likelihood(rng):
    frames, mixture, totals = sampled(any_mixture(rng), 300, rng), any_mixture(rng, 5), []
    for _ in range(10):
        statistics, total = gaussians.accumulate(mixture, frames)
        mixture = gaussians.estimate(statistics)
        totals.append(total)
    assert np.diff(totals).min() > -1e-2


@pytest.mark.filterwarnings("ignore:Best performing")
def test_em_over_many_blocks_matches_scikit_learn():
    rng = np.random.default_rng(0)
    frames, start = sampled(any_mixture(rng), 40_000, rng), any_mixture(rng)
    peer = GaussianMixture(3, covariance_type="diag", max_iter=4, tol=0, means_init=start.means)
    peer.set_params(weights_init=start.weights, precisions_init=1 / start.variances)
    peer.fit(frames.astype(float))
    ours = gaussians.run_em(start, frames, 4, tolerance=-np.inf)
    np.testing.assert_allclose(ours.means, peer.means_, atol=1e-3)
    np.testing.assert_allclose(ours.variances, peer.covariances_, rtol=1e-3)


@given(seeds)
def test_statistics_add(rng):
    mixture = any_mixture(rng)
    frames = sampled(mixture, 100, rng)
    parts = [gaussians.accumulate(mixture, part)[0] for part in (frames[:30], frames[30:], frames)]
    np.testing.assert_allclose((parts[0] + parts[1]).moments, parts[2].moments, atol=1e-2)


def test_identical_frames_and_empty_gaussians_stay_finite():
    frames = np.ones((20, 3), np.float32)
    start = mixture_of_clusters(frames, kmeans(frames, 4, np.random.default_rng(0)))
    mixture = gaussians.run_em(start, frames, 5)
    assert mixture.variances.min() == gaussians.VARIANCE_FLOOR
    assert np.isfinite(gaussians.log_likelihoods(mixture, frames * 1000)).all()


@given(seeds)
def test_lloyd_matches_scikit_learn(rng):
    frames = rng.normal(size=(700, 5)).astype(np.float32)
    peer = KMeans(6, init=frames[:6], n_init=1, max_iter=4, tol=0).fit(frames)
    centroids, variation = Lloyd(frames)(frames[:6], 4)
    np.testing.assert_allclose(centroids, peer.cluster_centers_, atol=1e-3)
    assert variation == pytest.approx(peer.inertia_, rel=1e-4)


def test_an_empty_cluster_moves_to_the_worst_served_frame():
    frames = np.array([[0], [1], [2], [9]], np.float32)
    assert Lloyd(frames)(np.array([[1], [-100]]), 1)[0].tolist() == [[1], [9]]


@pytest.mark.parametrize("size", [1, 5, 8])
def test_a_codebook_has_its_size_and_uses_every_codeword(size):
    rng = np.random.default_rng(0)
    frames = rng.normal(size=(400, 3)).astype(np.float32)
    assert set(nearest(frames, lbg_codebook(frames, size, rng))) == set(range(size))


@given(seeds)
def test_forward_backward_matches_enumeration_of_paths(rng):
    chain, frames = any_chain(rng, 3), rng.normal(size=(4, 2)).astype(np.float32)
    emissions = np.exp([naive_log_density(state, frames) for state in chain.states])
    paths = np.array(list(product(range(3), repeat=4)))
    odds = chain.start[paths[:, 0]] * emissions[paths, np.arange(4)].prod(axis=1)
    odds *= chain.transitions[paths[:, :-1], paths[:, 1:]].prod(axis=1)
    moves = np.zeros((3, 3))
    np.add.at(moves, (paths[:, :-1], paths[:, 1:]), (odds / odds.sum())[:, None])
    statistics, total = markov.accumulate(chain, [frames])
    assert total == pytest.approx(np.log(odds.sum()), abs=1e-3)
    assert markov.log_likelihoods(chain, frames).sum() == pytest.approx(total, abs=1e-3)
    np.testing.assert_allclose(statistics.transitions, moves, atol=1e-4)


def test_scoring_carries_the_state_from_block_to_block():
    rng = np.random.default_rng(0)
    chain, frames = any_chain(rng, 40), rng.normal(size=(3000, 2)).astype(np.float32)
    whole = markov.accumulate(chain, [frames])[1]
    assert markov.log_likelihoods(chain, frames).sum() == pytest.approx(whole, abs=1e-3)


@given(seeds)
def test_a_chain_of_one_state_is_its_mixture(rng):
    chain, frames = any_chain(rng, 1), rng.normal(size=(60, 2)).astype(np.float32)
    alone = gaussians.log_likelihoods(chain.states[0], frames)
    np.testing.assert_allclose(markov.log_likelihoods(chain, frames), alone, atol=1e-4)
    trained = markov.baum_welch(chain, [frames], 1).states[0]
    expected = gaussians.run_em(chain.states[0], frames, 1)
    np.testing.assert_allclose(trained.means, expected.means, atol=1e-3)


def test_baum_welch_climbs_and_recovers_planted_transitions():
    rng = np.random.default_rng(0)
    path = np.cumsum(rng.random(6000) < 0.1) % 2
    pieces = np.split(rng.normal(2.0 * path[:, None], 1, (6000, 2)).astype(np.float32), 6)
    chain, totals = initial_chain(pieces, 2, 1, rng), []
    for _ in range(10):
        statistics, total = markov.accumulate(chain, pieces)
        chain = markov.estimate(statistics)
        totals.append(total)
    assert np.diff(totals).min() > -1e-2
    np.testing.assert_allclose(chain.transitions, [[0.9, 0.1], [0.1, 0.9]], atol=0.02)
