from dataclasses import replace

import numpy as np
import pytest

from brogue import BrogueError, Router
from brogue.hearing.accent import BUNDLED, AccentModel, Evidence, find_accent_model
from brogue.hearing.encoder import Encoder
from brogue.methods.calibration import fit_calibration
from brogue.methods.pooled_head import PooledHead


def noisy_scores(random, count):
    """Far too sure of themselves, and noisier the shorter the speech."""
    truth, seconds = random.integers(4, size=count), random.uniform(1, 20, count)
    noise = random.normal(size=(count, 4)) * np.sqrt(0.3 + 2 / seconds)[:, None]
    return 30 * (np.eye(4)[truth] + noise), truth, seconds


def test_calibrated_probabilities_come_true_on_new_rows_short_and_long():
    random = np.random.default_rng(0)
    calibration = fit_calibration(*noisy_scores(random, 3000))
    scores, truth, seconds = noisy_scores(random, 6000)
    probabilities = calibration.probabilities(scores, seconds)
    right = probabilities.argmax(axis=1) == truth
    for rows in (seconds < 4, seconds > 12):
        assert probabilities[rows].max(axis=1).mean() == pytest.approx(right[rows].mean(), abs=0.04)
    sure = calibration.sure(scores, seconds)
    assert 0.05 < 1 - sure.mean() < 0.2
    assert right[sure].mean() > right[~sure].mean() + 0.15


def test_the_head_ignores_a_corpus_that_mostly_gives_the_accent_away():
    random = np.random.default_rng(0)

    def rows(accent, corpus):
        return random.normal(size=(6, 20)) + np.r_[1.5 * accent, 6 * corpus, np.zeros(18)]

    accents = np.arange(200) % 2
    corpora = np.where(np.arange(200) < 170, accents, 1 - accents)
    head = PooledHead().fit(
        [*map(rows, accents, corpora, strict=True)],
        accents.astype(str),
        speakers=np.arange(200).astype(str),
        columns={"corpus": corpora.astype(str)},
    )
    predicted = head.predict([rows(accent, 1 - accent) for accent in accents])
    assert (predicted == accents.astype(str)).mean() > 0.85


@pytest.mark.parametrize("name", BUNDLED)
@pytest.mark.parametrize("model", ["small", "base", "tiny"])
def test_each_bundled_model_names_an_accent(samples, model, name):
    router = Router(model=model, accent_model=name)
    accent = router.accent(samples["late-parcel"]).accent
    assert len(accent.probabilities) == {"default": 12, "open": 5}[name]
    assert sum(accent.probabilities.values()) == pytest.approx(1)
    assert "british" in list(accent.probabilities)[:3]


def test_a_saved_model_answers_alike_and_refuses_another_encoder(router, tmp_path):
    router.accents.save(tmp_path / "copy")
    evidence = Evidence(np.linspace(-30, -3, 13), 3.0)
    assert AccentModel.load(tmp_path / "copy").verdict(evidence) == router.accents.verdict(evidence)
    with pytest.raises(BrogueError, match=r"whisper-small .* whisper-tiny"):
        find_accent_model(tmp_path / "copy", Encoder("tiny"))
    other = replace(router.accents, encoder={**router.accents.encoder, "quantisation": "int4"})
    with pytest.raises(BrogueError, match="int4"):
        other.check_encoder(router.encoder)
