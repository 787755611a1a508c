from itertools import combinations_with_replacement

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from brogue.hearing.language import LanguageChoice
from brogue.hearing.loops import loop_start
from brogue.hearing.segments import monotonic_starts


@given(lead=st.integers(0, 20), period=st.integers(1, 12))
def test_a_loop_is_cut_back_to_one_copy(lead, period):
    tokens = list(range(100, 100 + lead))
    for token in list(range(period)) * 30:
        tokens.append(token)
        if (kept := loop_start(tokens)) is not None:
            break
    assert kept == lead + period


def test_what_callers_really_repeat_is_no_loop():
    assert loop_start([4, 11] + [0, 11] * 8) is None
    assert loop_start(list(range(9)) * 3) is None
    assert loop_start(list(range(9)) * 2, overrun=True) == 9


def test_the_guard_ends_a_real_loop(router, samples):
    """Without its tail, the cropped decoder repeats itself."""
    from brogue.audio.reading import read_audio
    from brogue.hearing.windows import speech_windows

    listener = router.listener
    (window,) = speech_windows([read_audio(samples["off-topic"]).samples])
    tokens = listener.decoder.decode(
        listener.encoder.encode(window).output, "en", seconds=16
    ).tokens
    assert 1 <= listener.decoder.tokenizer.decode(tokens).count("football") <= 3
    assert len(tokens) < 40


@given(tokens=st.integers(1, 4), frames=st.integers(1, 6), seed=st.integers(0, 999))
def test_alignment_equals_exhaustive_search(tokens, frames, seed):
    affinity = np.random.default_rng(seed).normal(size=(tokens, frames))

    def score(starts):
        return sum(row[a:b].sum() for row, a, b in zip(affinity, starts, [*starts[1:], frames]))  # noqa: B905

    paths = combinations_with_replacement(range(frames + 1), tokens - 1)
    assert np.isclose(score(monotonic_starts(affinity)), max(score([0, *path]) for path in paths))


def test_the_default_language_needs_strong_evidence_against_it():
    choice = LanguageChoice(["en", "fr"])
    assert choice.update({"en": 0, "fr": -2, "ko": 9}, seconds=2) == "en"
    assert choice.update({"en": 0, "fr": 9, "ko": 0}, seconds=5) == "fr"
    assert choice.update({"en": 0, "fr": -4, "ko": 0}, seconds=1) == "fr"
    assert choice.overall == "fr"
