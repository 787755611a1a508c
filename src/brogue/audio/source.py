"""Where a recording comes from, and which of its channels are worth hearing."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from brogue.audio.clip import WIDEBAND_RATE, Audio
from brogue.audio.reading import read_blocks
from brogue.errors import BrogueError

COPY_RESIDUE = 0.02  # of a second's energy; lossy codecs leave this much between equal channels
AUDIBLE_POWER = 1e-7  # mean square, -70 dB of full scale


class Source:
    """A file or samples, readable one channel at a time. Channels count from 1."""

    def __init__(self, audio: Path | Audio, raw_format: str | None = None) -> None:
        self._audio, self._raw_format = audio, raw_format
        self.seconds, self.channel_count = 0.0, 1  # known once a channel has been read

    def blocks(self, channel: int) -> Iterator[np.ndarray]:
        samples = 0
        for block in self._all_channels():
            self.channel_count = len(block)
            if not 1 <= channel <= len(block):
                raise BrogueError(
                    f"there is no channel {channel}: the audio has {len(block)}. "
                    "Channels count from 1."
                )
            samples += block.shape[1]
            yield block[channel - 1]
        self.seconds = samples / WIDEBAND_RATE

    def distinct_channels(self) -> list[int]:
        """The channels that are not, in every second, an earlier one at some gain or phase."""
        differs = np.ones((1, 1), bool)
        for index, block in enumerate(self._all_channels()):
            products = np.einsum("an,bn->ab", block, block, dtype=np.float64) / block.shape[1]
            power = products.diagonal()[:, None]
            residue = power - products**2 / np.maximum(power.T, 1e-20)
            now = residue > COPY_RESIDUE * power + AUDIBLE_POWER
            differs = now | differs if index else now | ~np.tri(len(block), k=-1, dtype=bool)
            if differs.all():
                break
        return (np.flatnonzero(differs.all(axis=1)) + 1).tolist()

    def _all_channels(self) -> Iterator[np.ndarray]:
        if isinstance(self._audio, Path):
            yield from read_blocks(self._audio, WIDEBAND_RATE, self._raw_format)
            return
        samples = self._audio.resampled(WIDEBAND_RATE).samples
        for start in range(0, len(samples), WIDEBAND_RATE):
            yield samples[None, start : start + WIDEBAND_RATE]
