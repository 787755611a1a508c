from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brogue.audio.reading import read_audio
from brogue.hearing.windows import LONGEST_SECONDS, speech_windows


@pytest.fixture(scope="module")
def talk(samples):
    return np.concatenate([read_audio(path).samples for path in sorted(samples.values())] * 2)


@settings(max_examples=8)
@given(block=st.integers(100, 50_000))
def test_streaming_equals_offline(talk, block):
    whole = list(speech_windows([talk]))
    streamed = list(speech_windows(talk[at : at + block] for at in range(0, len(talk), block)))
    assert len(whole) > 1
    for ours, theirs in zip(streamed, whole, strict=True):
        assert (ours.start, ours.end) == (theirs.start, theirs.end)
        np.testing.assert_array_equal(ours.samples, theirs.samples)


def test_long_speech_is_cut_at_pauses_and_none_is_lost(talk):
    windows = list(speech_windows([talk]))
    covered = np.zeros(len(talk), bool)
    for window in windows:
        assert window.end - window.start <= LONGEST_SECONDS
        covered[int((window.start - 0.1) * 16000) : int((window.end + 0.1) * 16000)] = True
    assert all(before.end + 0.1 < after.start for before, after in pairwise(windows))
    assert np.square(talk[~covered]).sum() < 0.002 * np.square(talk).sum()


def test_cost_follows_the_speech_and_not_the_file(samples):
    call = read_audio(samples["off-topic"])
    minute = np.zeros(16000 * 60, np.float32)
    (window,) = speech_windows([minute, call.samples, minute])
    assert window.start == pytest.approx(60.3, abs=0.3)
    assert len(window.samples) / 16000 < call.seconds + 1


def test_loudness_makes_no_difference_to_the_level(samples):
    call = read_audio(samples["off-topic"]).samples
    (loud,), (faint,) = speech_windows([call]), speech_windows([call / 20])
    assert faint.samples.max() == pytest.approx(loud.samples.max(), rel=0.1)
