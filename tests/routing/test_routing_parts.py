import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from brogue.routing import calibration, svm
from brogue.routing.clauses import LONGEST_CLAUSE, clauses, sentences
from brogue.routing.keywords import KeywordIndex, Phrases, plain, terms

WORDS = st.sampled_from(["i", "my", "name", "card", "cards", "lost", "how", "do", "thanks", "é"])
TEXTS = st.lists(WORDS, min_size=1, max_size=60).map(" ".join)


def test_plain_text_drops_what_a_recogniser_adds():
    assert plain("Um, I\u2019ve... LOST it, uh, hmm!") == "i've lost it"


@given(st.lists(TEXTS, min_size=1, max_size=8))
def test_keyword_cosines_match_scikit_learn(texts):
    vectors = TfidfVectorizer(analyzer=lambda text: list(terms(text))).fit_transform(texts)
    index = KeywordIndex.of(texts)
    found = [index.cosines(text) for text in texts]
    np.testing.assert_allclose(found, (vectors @ vectors.T).toarray(), atol=1e-5)
    assert not index.cosines("zzz").any()


def test_phrases_match_whole_words_only():
    phrases = Phrases([["Bill"], ["tech support"], []])
    assert phrases.owners("tech support about a bill") == [0, 1]
    assert phrases.owners("billy needs tech supports") == []


@given(TEXTS)
def test_clauses_keep_every_word_once(text):
    found = list(clauses(text))
    assert " ".join(found) == text
    assert all(0 < len(clause.split()) <= LONGEST_CLAUSE for clause in found)


def test_cuts_fall_between_clauses_and_not_inside_them():
    assert sentences("It's Dr. Rao. I paid 1.50?") == ["it's dr rao", "i paid 1 50"]
    assert list(clauses("my name is jo how do i pay thanks a lot")) == [
        "my name is jo",
        "how do i pay",
        "thanks a lot",
    ]


@pytest.mark.parametrize("landmarks", [90, 30])
def test_the_svm_converges_to_the_optimum_of_liblinear(landmarks, monkeypatch):
    """Thirty landmarks span these twelve dimensions, so both cases have the exact answer."""
    monkeypatch.setattr(svm, "STEPS", 300)
    random = np.random.default_rng(0)
    targets = np.arange(90) % 3
    points = (random.normal(size=(90, 12)) * 0.3 + np.eye(12)[targets]).astype(np.float32)
    members = targets[:, None] == np.arange(3)
    kernel = points @ points[:landmarks].T
    scores = kernel @ svm.fit_svm(kernel, np.arange(landmarks), members).T

    def objective(found, member):
        weights = np.linalg.lstsq(points, found)[0]
        shortfall = np.where(member, np.maximum(1 - found, 0), np.maximum(found, 0))
        return shortfall @ shortfall + svm.RIDGE * weights @ weights

    for found, member in zip(scores.T, members.T, strict=True):
        # Margins of 1 and 0 are liblinear's 1 and -1 once non-members are scaled far out.
        far = np.where(member, 1, 300)
        peer = LinearSVC(C=0.5 / svm.RIDGE, fit_intercept=False, dual=False, tol=1e-10)
        peer.fit(points * far[:, None], member, sample_weight=1 / far**2)
        best = objective(peer.decision_function(points), member)
        assert objective(found, member) == pytest.approx(best, rel=0.02)


@pytest.mark.parametrize("planted", [7.0, 22.0])
def test_a_planted_sharpness_is_recovered(planted):
    random = np.random.default_rng(1)
    scores = random.normal(scale=0.1, size=(4000, 5))
    targets = [random.choice(5, p=row) for row in calibration.probabilities(scores, planted)]
    assert calibration.fit_sharpness(scores, np.array(targets)) == pytest.approx(planted, rel=0.08)


def test_the_threshold_refuses_strangers_unless_known_requests_would_suffer():
    known = np.linspace(0.5, 1.0, 5000)
    apart = calibration.fit_threshold(known, known - 0.6, examples_each=10)
    assert np.mean(known - 0.6 < apart) == pytest.approx(calibration.STRANGERS_REFUSED, abs=0.01)
    close = calibration.fit_threshold(known, known - 0.1, examples_each=10)
    assert np.mean(known < close) == pytest.approx(calibration.MOST_KNOWN_REFUSED, abs=0.01)
