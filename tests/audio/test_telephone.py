import numpy as np
import pytest

from brogue import Audio
from brogue.audio.telephone import NOISY_LINE, Line


def tone(hertz, seconds=2):
    return Audio(np.sin(2 * np.pi * hertz * np.arange(16000 * seconds) / 16000) / 4, 16000)


@pytest.mark.parametrize(
    ("hertz", "low", "high"), [(1000, 0.97, 1.03), (80, 0, 0.02), (5000, 0, 0.02)]
)
def test_only_the_voice_band_passes(hertz, low, high):
    heard = Line().transmit(tone(hertz))
    assert heard.rate == 8000
    assert low <= heard.samples.std() / tone(hertz).samples.std() <= high


def test_samples_take_the_levels_of_mu_law():
    assert 20 < len(np.unique(Line().transmit(tone(997)).samples)) <= 255


def test_noise_has_the_level_asked_for():
    clean, noisy = (line.transmit(tone(997)).samples for line in (Line(), Line(snr_db=15)))
    assert 20 * np.log10(clean.std() / (noisy - clean).std()) == pytest.approx(15, abs=0.3)


def test_whole_packets_are_lost_at_the_rate_asked_for():
    packets = Line(packet_loss=0.2).transmit(tone(997, 20)).samples.reshape(-1, 160)
    assert np.mean(~packets.any(axis=1)) == pytest.approx(0.2, abs=0.04)


def test_gsm_distorts_but_keeps_the_length():
    clean, mobile = (line.transmit(tone(997)).samples for line in (Line(), Line(gsm=True)))
    assert 0.9 < np.corrcoef(clean, mobile)[0, 1] < 0.9999


def test_the_seed_decides_the_faults():
    first, again, other = (NOISY_LINE.transmit(tone(997), seed).samples for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
