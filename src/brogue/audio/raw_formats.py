"""Names for headerless telephone audio."""

from brogue.audio.clip import TELEPHONE_RATE
from brogue.errors import BrogueError

RAW_FORMATS = ("mulaw", "alaw", "s16le", "s16be", "gsm", "g722")
_OTHER_SPELLINGS = {"ulaw": "mulaw", "pcmu": "mulaw", "pcma": "alaw", "slin": "s16le"}


def parse_raw_format(spec: str) -> tuple[str, dict[str, str]]:
    """FFmpeg's demuxer and options for NAME, NAME:RATE or NAME:RATE:CHANNELS."""
    name, *numbers = spec.lower().replace("-", "").split(":")
    name = _OTHER_SPELLINGS.get(name, name)
    if name not in RAW_FORMATS or len(numbers) > 2 or not all(map(str.isdecimal, numbers)):
        raise BrogueError(
            f"'{spec}' is not a raw format. Give one of {', '.join(RAW_FORMATS)}, "
            "optionally with a rate and a channel count, as in s16le:16000:2."
        )
    rate, channels = [*numbers, *(str(TELEPHONE_RATE), "1")[len(numbers) :]]
    return name, {"sample_rate": rate, "ch_layout": f"{channels}c"}
