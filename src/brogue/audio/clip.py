"""Mono samples that carry their rate."""

from dataclasses import dataclass

import numpy as np

from brogue.errors import BrogueError

WIDEBAND_RATE = 16_000  # Hz; what the encoder and the voice detector take
TELEPHONE_RATE = 8_000  # Hz
LOWEST_RATE, HIGHEST_RATE = 2_000, 768_000  # Hz; a rate outside these is a mistake


@dataclass(frozen=True, eq=False)
class Audio:
    """`samples` has shape (n,). Integer PCM is scaled to float32 in [-1, 1]."""

    samples: np.ndarray
    rate: int

    def __post_init__(self) -> None:
        samples = np.asarray(self.samples)
        if samples.ndim != 1:
            raise BrogueError(
                f"audio samples have shape {samples.shape}. Give one channel, of shape (n,)."
            )
        if samples.dtype in (np.int16, np.int32):
            samples = samples / -float(np.iinfo(samples.dtype).min)
        elif samples.dtype.kind != "f":
            raise BrogueError(f"audio samples are {samples.dtype}. Give floats, int16 or int32.")
        check_sound(samples, self.rate)
        object.__setattr__(self, "samples", np.ascontiguousarray(samples, dtype=np.float32))
        object.__setattr__(self, "rate", int(self.rate))

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def excerpt(self, start: float, end: float) -> Audio:
        """The part between two times in seconds."""
        first, last = (max(0, round(time * self.rate)) for time in (start, end))
        return Audio(self.samples[first:last], self.rate)

    def resampled(self, rate: int) -> Audio:
        """Resample as a file's audio is, so that an array and its file give one result."""
        if rate == self.rate or not len(self.samples):
            return Audio(self.samples, rate)
        import av

        frame = av.AudioFrame.from_ndarray(self.samples[None], format="fltp", layout="mono")
        frame.sample_rate = self.rate
        resampler = av.AudioResampler(format="fltp", rate=rate)
        frames = resampler.resample(frame) + resampler.resample(None)
        parts = [self.samples[:0], *(frame.to_ndarray()[0] for frame in frames)]
        return Audio(np.concatenate(parts), rate)


def check_sound(samples: np.ndarray, rate: int) -> None:
    if not LOWEST_RATE <= rate <= HIGHEST_RATE:
        raise BrogueError(
            f"the sample rate is {rate} Hz. Give a rate from {LOWEST_RATE} to {HIGHEST_RATE} Hz."
        )
    if not np.isfinite(samples).all():
        raise BrogueError("the audio holds NaN or infinite samples. Export it again.")
