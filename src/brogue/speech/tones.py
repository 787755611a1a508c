"""The tone that tells a caller to start their message."""

import numpy as np

from brogue.audio.clip import TELEPHONE_RATE
from brogue.speech.synthesis import PROMPT_LEVEL

_TIMES = np.arange(TELEPHONE_RATE * 3 // 10) / TELEPHONE_RATE
_FADE = np.minimum(1, np.minimum(_TIMES, _TIMES[::-1]) / 0.01)  # 10 ms, so that it does not click
BEEP = (PROMPT_LEVEL * _FADE * np.sin(2 * np.pi * 1000 * _TIMES)).astype(np.float32)
