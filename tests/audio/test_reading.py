import tracemalloc
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import correlate

from brogue import Audio, BrogueError
from brogue.audio.reading import read_audio, read_blocks
from brogue.audio.source import Source

SOUNDFILE_FORMATS = [
    *(("wav", "WAV", kind) for kind in ("PCM_16", "PCM_24", "FLOAT", "ULAW", "ALAW", "GSM610")),
    ("flac", "FLAC", "PCM_16"),
    ("ogg", "OGG", "VORBIS"),
    ("sph", "NIST", "ULAW"),
]
FFMPEG_FORMATS = {"mp3": "libmp3lame", "m4a": "aac", "webm": "libopus", "opus": "libopus"}


@pytest.fixture(scope="module")
def call(samples):
    return read_audio(samples["charged-twice"], 8000)


def likeness(first, second):
    """The correlation of two recordings at their best lag."""
    a, b = first.samples, second.resampled(first.rate).samples
    return correlate(a, b).max() / np.linalg.norm(a) / np.linalg.norm(b)


def encode(path, audio, codec):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=48000, layout="mono")
        frame = av.AudioFrame.from_ndarray(audio.samples[None], format="flt", layout="mono")
        frame.sample_rate = audio.rate
        container.mux(stream.encode(frame) + stream.encode(None))
    return path


@pytest.mark.parametrize(("suffix", "container", "kind"), SOUNDFILE_FORMATS)
def test_reads_what_another_library_wrote(tmp_path, call, suffix, container, kind):
    path = tmp_path / f"call.{suffix}"
    soundfile.write(path, call.samples, call.rate, kind, format=container)
    assert likeness(call, read_audio(path)) > 0.9


@pytest.mark.parametrize(("suffix", "codec"), FFMPEG_FORMATS.items())
def test_reads_compressed_formats_whatever_their_name(tmp_path, call, suffix, codec):
    path = encode(tmp_path / f"call.{suffix}", call, codec).rename(tmp_path / "http:call")
    assert likeness(call, read_audio(path)) > 0.9


def test_reads_amr(call):
    amr = Path(__file__).parents[1] / "fixtures" / "synthetic-charged-twice.amr"
    assert likeness(call, read_audio(amr)) > 0.7


def test_reads_shortened_sphere(shared_data):
    shortened, plain = (
        read_audio(shared_data / "formats" / name)
        for name in ("123_1pcle_shn.sph", "123_2alaw.sph")
    )
    assert shortened.seconds == pytest.approx(plain.seconds) == pytest.approx(1.856)


@pytest.mark.parametrize(
    ("spec", "kind", "rate"),
    [
        ("mulaw", "ULAW", 8000),
        ("U-law", "ULAW", 8000),
        ("alaw", "ALAW", 8000),
        ("gsm", "GSM610", 8000),
        ("s16le:16000", "PCM_16", 16000),
    ],
)
def test_headerless_audio_needs_its_format_named(tmp_path, call, spec, kind, rate):
    path = tmp_path / "call.bin"
    soundfile.write(path, call.resampled(rate).samples, rate, kind, format="RAW")
    heard = Audio(np.concatenate(list(read_blocks(path, 8000, spec)), axis=1)[0], 8000)
    assert likeness(call, heard) > 0.9
    if kind != "GSM610":  # GSM frames carry a signature.
        with pytest.raises(BrogueError, match="--raw"):
            read_audio(path)


@pytest.mark.parametrize("suffix", ["wav", "flac", "nist", "mp3", "m4a", "webm"])
def test_a_truncated_file_is_an_error(tmp_path, call, suffix):
    path = tmp_path / f"call.{suffix}"
    if suffix in FFMPEG_FORMATS:
        encode(path, call, FFMPEG_FORMATS[suffix])
    else:
        soundfile.write(path, call.samples, call.rate)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(BrogueError, match=r"truncated|damaged"):
        read_audio(path)


@pytest.mark.parametrize("size", [b"\xff\xff\xff\xff", b"\x00\xf0\xff\x7f"])
def test_a_wav_written_to_a_pipe_is_not_truncated(tmp_path, call, size):
    path = tmp_path / "call.wav"
    soundfile.write(path, call.samples, call.rate)
    data = path.read_bytes()
    path.write_bytes(data[:4] + size + data[8:40] + size + data[44:])
    assert read_audio(path).seconds == pytest.approx(call.seconds)


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "empty"), (b"Dear caller,\n" * 99, "not audio")]
)
def test_what_is_not_audio_is_named(tmp_path, content, cause):
    (tmp_path / "call.wav").write_bytes(content)
    with pytest.raises(BrogueError, match=cause):
        read_audio(tmp_path / "call.wav")


def test_a_playlist_cannot_open_other_files(tmp_path, call, monkeypatch):
    monkeypatch.chdir(tmp_path)
    soundfile.write("other.wav", call.samples, call.rate)
    Path("call.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(BrogueError, match="not audio"):
        read_audio("call.wav")


@given(rate=st.integers(4000, 96000))
def test_any_rate_keeps_pitch_and_length(tmp_path_factory, rate):
    path = tmp_path_factory.mktemp("rate") / "tone.wav"
    tone = Audio(np.sin(2 * np.pi * 440 * np.arange(rate) / rate) / 2, rate)
    soundfile.write(path, tone.samples, rate, "FLOAT")
    heard = read_audio(path)
    assert heard.seconds == pytest.approx(1, abs=0.002)
    assert np.abs(np.fft.rfft(heard.samples, 16000)).argmax() == 440
    np.testing.assert_array_equal(heard.samples, tone.resampled(16000).samples)


def test_memory_does_not_grow_with_length(tmp_path):
    soundfile.write(tmp_path / "long.wav", np.zeros(8000 * 600), 8000, "ULAW")
    tracemalloc.start()
    samples = sum(block.shape[1] for block in read_blocks(tmp_path / "long.wav"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert samples == 16000 * 600
    assert peak < 2_000_000


@pytest.mark.parametrize(("gain", "expected"), [(1, [1]), (-1, [1]), (0.3, [1]), (0, [1])])
def test_a_copy_of_a_channel_is_not_heard_twice(tmp_path, call, gain, expected):
    soundfile.write(tmp_path / "two.wav", np.c_[call.samples, gain * call.samples], 8000)
    assert Source(tmp_path / "two.wav").distinct_channels() == expected


def test_one_second_of_difference_makes_a_channel_distinct(tmp_path, call):
    left = np.tile(call.samples, 30)
    right = left.copy()
    right[-8000:] += call.samples[8000:16000]
    soundfile.write(tmp_path / "two.wav", np.c_[left, right], 8000)
    assert Source(tmp_path / "two.wav").distinct_channels() == [1, 2]


@pytest.mark.parametrize(
    ("samples", "rate"), [(np.zeros((9, 2)), 8000), (np.array([np.nan]), 8000), (np.zeros(9), 8)]
)
def test_unusable_arrays_are_refused(samples, rate):
    with pytest.raises(BrogueError):
        Audio(samples, rate)


def test_integer_samples_are_scaled():
    assert Audio(np.array([-32768, 16384], np.int16), 8000).samples.tolist() == [-1, 0.5]
