"""Audio files, decoded by FFmpeg's libraries a block at a time."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np

from brogue.audio.clip import WIDEBAND_RATE, Audio, check_sound
from brogue.audio.raw_formats import RAW_FORMATS, parse_raw_format
from brogue.errors import BrogueError

# Playlists and the like are left out: they would open other files and addresses.
CONTAINERS = (
    "wav,w64,flac,mp3,ogg,mov,matroska,amr,nistsphere,aac,aiff,au,caf,asf,"
    "mulaw,alaw,gsm,g722,sln,s16le,s16be"
)
EXACT_LENGTH_CONTAINERS = {"flac", "mov", "matroska", "nistsphere"}
LENGTH_TOLERANCE = 0.25  # seconds; codecs add and drop a little padding
UNKNOWN_WAV_SIZE = 0x7FFF_0000  # bytes; programs that write to a pipe declare this much or more
MOST_CHANNELS = 7  # PyAV cannot convert eight or more planes


def read_blocks(
    path: Path, rate: int = WIDEBAND_RATE, raw_format: str | None = None
) -> Iterator[np.ndarray]:
    """Blocks of one second, each (channels, samples), so that any length fits in memory."""
    demuxer, options = parse_raw_format(raw_format) if raw_format else (None, {})
    try:
        with path.open("rb") as file:
            _check_size(file, path.stat().st_size)
            options = {"format_whitelist": CONTAINERS, **options}
            with av.open(file, "r", format=demuxer, options=options) as container:
                yield from _decode(container, rate)
    except av.FFmpegError as error:
        raise BrogueError(
            "not audio that brogue can read, or damaged. If it is headerless telephone audio, "
            f"name its format with --raw ({', '.join(RAW_FORMATS)})."
        ) from error
    except OSError as error:
        raise BrogueError(f"{error.strerror}. Check the path and its permissions.") from error


def read_audio(path: Path | str, rate: int = WIDEBAND_RATE) -> Audio:
    """A whole recording in memory. Of several channels it takes the loudest, and never mixes."""
    try:
        channels = np.concatenate(list(read_blocks(Path(path), rate)), axis=1)
    except BrogueError as error:
        raise BrogueError(f"{path}: {error}") from error
    return Audio(channels[np.square(channels).sum(axis=1).argmax()], rate)


def _decode(container: av.container.InputContainer, rate: int) -> Iterator[np.ndarray]:
    if not container.streams.audio:
        raise BrogueError("the file has no audio track. Give an audio file.")
    stream = container.streams.audio[0]
    if stream.codec_context.channels > MOST_CHANNELS:
        raise BrogueError(f"more than {MOST_CHANNELS} channels. Export the caller's channel.")
    resampler = av.AudioResampler(format="fltp", rate=rate, frame_size=rate)
    reached = 0.0  # by the file's own clock, which may skip over gaps

    def frames() -> Iterator[av.AudioFrame]:
        nonlocal reached
        for frame in container.decode(stream):
            reached = max(reached, frame.time or 0.0) + frame.samples / frame.sample_rate
            frame.pts = None
            yield from resampler.resample(frame)
        yield from resampler.resample(None)

    for frame in frames():
        block = frame.to_ndarray()
        check_sound(block, stream.codec_context.sample_rate)
        yield block
    if not reached:
        raise BrogueError("the file holds no audio samples. Record or copy it again.")
    if reached < (declared := _declared_seconds(container)) - LENGTH_TOLERANCE:
        raise _truncated(reached / declared)


def _declared_seconds(container: av.container.InputContainer) -> float:
    """Zero where FFmpeg only estimates. An MP3 has a start time if it has a length header."""
    name = container.format.name.split(",")[0]
    exact = name in EXACT_LENGTH_CONTAINERS or (name == "mp3" and container.start_time)
    return (container.duration or 0) / av.time_base if exact and len(container.streams) == 1 else 0


def _check_size(file: BinaryIO, size: int) -> None:
    """FFmpeg reads a cut WAV without complaint, and half a request could route wrongly."""
    if not size:
        raise BrogueError("the file is empty. Record or copy it again.")
    magic, declared = struct.unpack("<4sI", file.read(8).ljust(8))
    file.seek(0)
    # Some recorders overstate the size by about the length of a header.
    if magic == b"RIFF" and size + 64 < declared < UNKNOWN_WAV_SIZE:
        raise _truncated(size / declared)


def _truncated(share: float) -> BrogueError:
    return BrogueError(
        f"the file is truncated: it holds {share:.0%} of the audio that its header declares. "
        "Copy it again, or keep what is there with: ffmpeg -i FILE repaired.wav"
    )
