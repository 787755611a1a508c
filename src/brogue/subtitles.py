"""A transcript's segments as SRT or WebVTT."""

from collections.abc import Iterator
from html import escape

from brogue.result import Result


def srt(result: Result) -> str:
    # SRT has no escapes; full-width brackets keep a player from reading speech as a tag.
    plain = str.maketrans("<>", "\uff1c\uff1e")
    return "".join(
        f"{number}\n{times}\n{f'[{voice}] ' if voice else ''}{text.translate(plain)}\n\n"
        for number, (times, voice, text) in enumerate(_cues(result, ","), 1)
    )


def vtt(result: Result) -> str:
    return "WEBVTT\n\n" + "".join(
        f"{times}\n{f'<v {voice}>' if voice else ''}{escape(text, quote=False)}\n\n"
        for times, voice, text in _cues(result, ".")
    )


def clock(seconds: float, separator: str = ".") -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{separator}{milliseconds:03}"


def _cues(result: Result, separator: str) -> Iterator[tuple[str, str, str]]:
    """Times, voice and text. Players need cues in order of time, so channels interleave."""
    for segment in sorted(result.segments, key=lambda segment: segment.start):
        times = f"{clock(segment.start, separator)} --> {clock(segment.end, separator)}"
        voice = f"Channel {segment.audio_channel}" if len(result.audio_channels) > 1 else ""
        yield times, voice, " ".join(segment.text.split())
