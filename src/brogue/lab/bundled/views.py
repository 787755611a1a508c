"""The ways in which a recording is heard, so that every accent meets the same channels."""

from collections.abc import Iterator

import numpy as np

from brogue.audio.clip import TELEPHONE_RATE, WIDEBAND_RATE, Audio
from brogue.audio.telephone import NOISY_LINE, Line
from brogue.hearing.windows import LONGEST_SECONDS, Window, speech_windows

CLEAN = "clean"  # as recorded
LINE = "line"  # through a plain telephone line
NOISY = "noisy"  # through a bad one
LATE = "late"  # five seconds from the middle of the second half, through a plain line
VARIED = "varied"  # at another speed, in short pieces, each half through a random line

LATE_SECONDS = 5.0
PIECE_SECONDS = 8.0  # callers' requests are about this long at most
LONG_SECONDS = 12.0  # more speech than this is halved, so that a half's words can be held out
SPEEDS = (0.92, 0.96, 1.0, 1.04, 1.08)  # shifts the formants, as another vocal tract would


def view_windows(audio: Audio, view: str, seed: int) -> Iterator[tuple[bool, Window]]:
    """Each window, after whether it is known to lie wholly in the first half of the speech.

    Views whose names start with VARIED differ in their seeds alone.
    """
    if view in (CLEAN, LINE, NOISY):
        line = NOISY_LINE if view == NOISY else Line()
        heard = audio if view == CLEAN else line.transmit(audio, seed)
        yield from ((False, window) for window in _windows(heard))
        return
    if not (whole := _windows(audio)):
        return
    start, end = whole[0].start, whole[-1].end
    middle = (start + end) / 2
    if view == LATE:
        first = max(middle, (middle + end - LATE_SECONDS) / 2)
        heard = Line().transmit(audio.excerpt(first, first + LATE_SECONDS))
        yield from ((False, window) for window in _windows(heard))
        return
    random = np.random.default_rng(seed)
    halves = [(True, audio.excerpt(0, middle)), (False, audio.excerpt(middle, audio.seconds))]
    for early, part in halves if end - start > LONG_SECONDS else [(False, audio)]:
        paced = Audio(part.samples, round(part.rate * random.choice(SPEEDS)))
        heard = through_random_line(paced, random)
        yield from ((early, window) for window in _windows(heard, PIECE_SECONDS))


def through_random_line(audio: Audio, random: np.random.Generator) -> Audio:
    kind = random.random()
    if kind < 0.3:
        return audio.resampled(TELEPHONE_RATE)
    line = Line(random.uniform(12, 35), random.random() < 0.5, float(random.choice([0, 0.02])))
    return (Line() if kind < 0.5 else line).transmit(audio, int(random.integers(2**31)))


def _windows(audio: Audio, longest_seconds: float = LONGEST_SECONDS) -> list[Window]:
    return list(speech_windows([audio.resampled(WIDEBAND_RATE).samples], longest_seconds))
