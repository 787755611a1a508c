from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from brogue.methods.arrays import softmax
from brogue.methods.c45 import best_split, grow_c45, pessimistic_errors
from brogue.methods.information_gain import information_gain, rank_features
from brogue.methods.registry import make_method
from brogue.methods.tree import Tree
from brogue.methods.voting import Rule, vote

seeds = st.integers(0, 2**32).map(np.random.default_rng)


@pytest.mark.parametrize("rule", get_args(Rule))
@given(seeds)
def test_identical_voters_keep_their_prediction(rule, rng):
    one = rng.dirichlet([1] * 4, 20)
    result = vote(np.array([one] * 3), rule, np.full(3, 0.7))
    assert (result.argmax(axis=1) == one.argmax(axis=1)).all()
    np.testing.assert_allclose(result.sum(axis=1), 1)


def test_each_rule_decides_in_its_own_way():
    voters = np.array([[[0.5, 0.2, 0.3]], [[0.4, 0.25, 0.35]], [[0.0, 0.8, 0.2]]])
    winners = {r: vote(voters, r, np.array([0.3, 0.3, 0.9])).argmax() for r in get_args(Rule)}
    assert winners == {
        **{"mean": 1, "product": 1, "majority": 0, "minimum": 1},
        **{"maximum": 1, "accuracy": 1, "confidence": 0},
    }
    vetoing = np.array([[[0.9, 0.1]], [[0.9, 0.1]], [[0.001, 0.999]]])
    assert [vote(vetoing, r, np.ones(3)).argmax() for r in ("mean", "product")] == [0, 1]


def test_gain_is_nothing_for_a_constant_or_noise_and_all_for_the_label():
    labels = np.arange(4).repeat(200)
    noise = np.random.default_rng(0).normal(size=800)
    frames = np.column_stack([np.ones(800), noise, labels, labels > 1])
    np.testing.assert_allclose(information_gain(frames, labels), [0, 0, 2, 1], atol=1e-9)
    ranked = rank_features(np.split(frames, 4), list("abcd"), ["flat", "noise", "label", "half"])
    assert [name for name, _ in ranked[:2]] == ["label", "half"]


def test_c45_prefers_gain_ratio_to_gain():
    targets = np.arange(2).repeat(100)
    even = np.r_[np.arange(100) < 20, np.arange(100) < 80]  # gain 0.278, ratio 0.278
    lopsided = np.r_[np.zeros(100), np.arange(100) < 42]  # gain 0.251, ratio 0.338
    weak = np.r_[np.arange(100) < 45, np.arange(100) < 55]
    assert best_split(np.column_stack([even, lopsided, weak]), targets, 2, 2) == (1, 0)


def test_pessimistic_errors_match_quinlans_example():
    errors = pessimistic_errors(np.array([[6, 0], [9, 0], [0, 1], [15, 1]]), 0.25)
    np.testing.assert_allclose(errors / [6, 9, 1, 16], [0.206, 0.143, 0.75, 0.157], atol=0.003)


def test_c45_prunes_noise_and_keeps_the_rule():
    rng = np.random.default_rng(0)
    frames = rng.normal(size=(2000, 3)).astype(np.float32)
    rule = (frames[:, 0] > 0) & (frames[:, 1] > -0.5)
    tree = grow_c45(frames, (rule ^ (rng.random(2000) < 0.1)).astype(int), 2, 2, 0.25)
    assert len(set(tree.leaves(frames))) < 10
    assert (tree.shares[tree.leaves(frames)].argmax(axis=1) == rule).mean() > 0.99


@given(seeds)
def test_frames_reach_the_leaves_that_scikit_learn_finds(rng):
    frames = rng.normal(size=(200, 3)).astype(np.float32)
    peer = DecisionTreeClassifier(random_state=0).fit(frames[:100], rng.integers(3, size=100))
    grown = peer.tree_
    children = np.column_stack([grown.children_left, grown.children_right])
    tree = Tree.of(grown.feature, grown.threshold, children, grown.value[:, 0])
    assert (tree.leaves(frames) == peer.apply(frames)).all()


@pytest.mark.parametrize(
    ("spec", "peer"), [("naive-bayes", GaussianNB()), ("knn:neighbours=9", KNeighborsClassifier(9))]
)
def test_frames_are_named_as_scikit_learn_names_them(spec, peer):
    rng = np.random.default_rng(0)
    sequences, tests = [rng.normal(n, 1 + n, (300, 3)) for n in (0, 1)], rng.normal(size=(200, 3))
    ours = make_method(spec).fit(sequences, ["a", "b"])
    peer.fit(ours.scaler_(np.vstack(sequences)), np.arange(2).repeat(300))
    assert (ours.frame_scores(tests).argmax(axis=1) == peer.predict(ours.scaler_(tests))).all()


def test_the_bayesian_network_sees_a_dependence_that_naive_bayes_cannot():
    rng = np.random.default_rng(0)
    sequences = [rng.normal(size=(2000, 3)) for _ in range(2)]
    for sign, frames in zip((1, -1), sequences, strict=True):
        frames[:, 2] = sign * frames[:, 1] + 0.2 * frames[:, 2]
    right = {
        spec: softmax(make_method(spec).fit(sequences, [0, 1]).frame_scores(sequences[0]))[:, 0]
        for spec in ("bayes-net", "naive-bayes")
    }
    assert right["bayes-net"].mean() > 0.8 and right["naive-bayes"].mean() < 0.55


def test_numpy_runs_the_lstm_as_pytorch_does():
    torch = pytest.importorskip("torch", reason="training networks needs PyTorch")
    from brogue.methods.network_training import recurrence_of

    torch.manual_seed(0)
    lstm, spans = torch.nn.LSTM(3, 5, batch_first=True), 3 * torch.randn(2, 9, 3)
    expected = lstm(spans)[0].detach().numpy()
    np.testing.assert_allclose(recurrence_of(lstm)(spans.numpy()), expected, atol=1e-5)


def test_frame_folds_reward_knowing_the_voice_and_speaker_folds_do_not():
    rng = np.random.default_rng(0)
    voices = [rng.normal(rng.normal(0, 3, 6), 1, (40, 6)) for _ in range(200)]
    labels = np.arange(200) % 2
    method = make_method("knn").fit([voice[::2] for voice in voices[:100]], labels[:100])
    right = [
        (method.frame_scores(voice[1::2]).argmax(axis=1) == label).mean()
        for voice, label in zip(voices, labels, strict=True)
    ]
    assert np.mean(right[:100]) > 0.85 and abs(np.mean(right[100:]) - 0.5) < 0.12
