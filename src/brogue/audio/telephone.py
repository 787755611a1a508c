"""A simulated telephone line, for training and tests."""

import io
from dataclasses import dataclass

import numpy as np

from brogue.audio.clip import TELEPHONE_RATE, Audio

PASSBAND = (300, 3400)  # Hz
FILTER_ORDER = 4
PACKET_SAMPLES = 160  # 20 ms, as RTP sends G.711


@dataclass(frozen=True)
class Line:
    """8 kHz, 300-3400 Hz and mu-law, with optional faults.

    `snr_db` adds white noise that far below the signal, both measured inside the passband.
    `gsm` puts a GSM 06.10 mobile leg first. `packet_loss` is the share of packets silenced.
    """

    snr_db: float | None = None
    gsm: bool = False
    packet_loss: float = 0.0

    def transmit(self, audio: Audio, seed: int = 0) -> Audio:
        random = np.random.default_rng(seed)
        samples = audio.resampled(TELEPHONE_RATE).samples
        if not len(samples):
            return Audio(samples, TELEPHONE_RATE)
        samples = _band_limit(samples)
        if self.snr_db is not None:
            noise = _band_limit(random.standard_normal(len(samples)))
            gain = np.linalg.norm(samples) / np.linalg.norm(noise) * 10 ** (-self.snr_db / 20)
            samples = samples + gain * noise
        if self.gsm:
            samples = _through_codec(samples, "GSM610")
        samples = _through_codec(samples, "ULAW")
        arrived = random.random(len(samples) // PACKET_SAMPLES + 1) >= self.packet_loss
        return Audio(samples * arrived.repeat(PACKET_SAMPLES)[: len(samples)], TELEPHONE_RATE)


NOISY_LINE = Line(snr_db=15, gsm=True, packet_loss=0.02)


def _band_limit(samples: np.ndarray) -> np.ndarray:
    from scipy.signal import butter, sosfilt

    return sosfilt(butter(FILTER_ORDER, PASSBAND, "band", fs=TELEPHONE_RATE, output="sos"), samples)


def _through_codec(samples: np.ndarray, codec: str) -> np.ndarray:
    import soundfile  # PyAV's wheels decode GSM but cannot encode it.

    coded = io.BytesIO()
    soundfile.write(coded, np.clip(samples, -0.999, 0.999), TELEPHONE_RATE, codec, format="WAV")
    coded.seek(0)
    return soundfile.read(coded, frames=len(samples), dtype="float32")[0]
