import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

from brogue.audio.clip import Audio
from brogue.audio.features import FEATURE_SETS, extract_features, feature_names
from brogue.audio.filterbank import filter_powers
from brogue.audio.formants import formants
from brogue.audio.mfcc import deltas, mfcc, trajectories
from brogue.audio.pitch import pitch
from brogue.errors import BrogueError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
RATE = 8000


def vowel(resonances=(700, 1200, 2600), pitch_hz=100, seconds=0.6):
    count = round(seconds * RATE)
    samples = np.diff(np.floor(np.arange(count + 1) * pitch_hz / RATE))
    samples += 0.01 * np.random.default_rng(0).normal(size=count)
    samples = lfilter([1], [1, -0.95], samples - samples.mean())  # the glottis's tilt
    for hertz in resonances:
        pole = np.exp(np.pi * (2j * hertz - 80) / RATE)
        samples = lfilter([1], np.poly([pole, pole.conjugate()]).real, samples)
    return (0.5 * samples / np.abs(samples).max()).astype(np.float32)


@pytest.mark.parametrize("index", [0, 511, 512, 598])
def test_cepstra_follow_the_equations_across_blocks(index):
    samples = vowel(seconds=6)
    frame = lfilter([1, -0.95], [1], samples)[index * 80 :][:160] * np.hamming(160)
    power = np.abs(np.fft.rfft(frame, 256)) ** 2
    edges = 700 * (10 ** np.linspace(0, np.log10(1 + 4000 / 700), 28) - 1)
    hertz = np.arange(129) * RATE / 256
    logs = np.log([power @ np.interp(hertz, edges[k : k + 3], [0, 1, 0]) for k in range(26)])
    expected = [logs @ np.cos(np.pi * n * (2 * np.arange(26) + 1) / 52) for n in range(13)]
    np.testing.assert_allclose(mfcc(samples, RATE, 13)[index], expected, atol=0.01)


@given(st.integers(1, 70), st.integers(3, 512), st.integers(0, 2**32).map(np.random.default_rng))
def test_filter_powers_match_numpys_transform(count, length, rng):
    size = 1 << (length - 1).bit_length()
    frames, window = rng.standard_normal((count, length), "f"), rng.random(length, "f")
    filters = rng.standard_normal((size // 2 + 1, 5), "f").clip(0)
    expected = np.abs(np.fft.rfft(frames * window.astype(float), size)) ** 2 @ filters
    np.testing.assert_allclose(filter_powers(frames, window, filters), expected, 1e-3, 1e-6)


@given(st.floats(0.2, 0.8))
def test_gain_changes_only_c0_and_energy(gain):
    loud, soft = (extract_features(Audio(vowel() * g, RATE), "mfcc39-pitch") for g in (1, gain))
    changed = np.array(feature_names("mfcc39-pitch"))[np.abs(loud - soft).max(axis=0) > 0.1]
    assert changed.tolist() == ["c0", "energy"]


@pytest.mark.parametrize("resonances", [(700, 1200, 2600), (300, 2200, 3000), (500, 900, 2400)])
def test_a_synthetic_vowel_yields_its_formants(resonances):
    found = np.median(formants(vowel(resonances), RATE), axis=0)
    np.testing.assert_allclose(found, resonances, rtol=0.05)


@pytest.mark.parametrize("hertz", [80, 125, 200, 320])
def test_a_synthetic_vowel_yields_its_pitch(hertz):
    found, voicing = pitch(vowel(pitch_hz=hertz), RATE)
    assert np.median(found) == pytest.approx(hertz, rel=0.02) and np.median(voicing) > 0.8


def test_noise_is_unvoiced():
    assert np.median(pitch(np.random.default_rng(0).normal(size=RATE), RATE)[1]) < 0.3


def test_differences_run_over_time():
    ramps = np.outer(np.arange(30), [0, -2.0])
    np.testing.assert_allclose(deltas(ramps)[2:-2], [[0, -2]] * 26)
    terms = trajectories(ramps, reach=3, terms=2)[3:-3]
    assert not terms[:, :2].any() and np.ptp(terms[:, 3]) < 1e-4 and terms[0, 3] > 0


@pytest.mark.parametrize("name", FEATURE_SETS)
def test_silence_is_removed_and_every_column_is_named(name):
    pause = np.zeros(RATE, np.float32)
    features = extract_features(Audio(np.r_[pause, vowel(), pause], RATE), name)
    assert 58 <= len(features) <= 62 and features.shape[1] == len(set(feature_names(name)))
    assert features.dtype == np.float32


@pytest.mark.parametrize("name", FEATURE_SETS)
def test_odd_audio_gives_finite_features_or_none(name):
    for silent in np.zeros(0), np.zeros(RATE), np.full(100, 0.5):
        assert extract_features(Audio(silent, RATE), name).shape == (0, len(feature_names(name)))
    for odd in np.full(RATE, 0.5), np.sin(np.arange(RATE)), vowel()[:170], np.eye(1, RATE, 900)[0]:
        features = extract_features(Audio(odd, RATE), name)
        assert len(features) and np.isfinite(features).all()


def test_the_thesis_sets_have_its_widths():
    assert [len(feature_names(f"mfcc{n}")) for n in (12, 13, 25, 39)] == [16, 17, 29, 43]


def test_unknown_features_are_refused_with_the_choices():
    with pytest.raises(BrogueError, match="mfcc39"):
        feature_names("plp")
