"""The times of day and the lengths that words can mean."""

import re
from dataclasses import dataclass

HOUR, NOON = 60, 12 * 60  # minutes
PARTS_OF_DAY = {
    "morning": (0, 12),
    "lunchtime": (12, 14),
    "afternoon": (12, 18),
    "evening": (18, 24),
    "tonight": (18, 24),
    "night": (18, 30),
}
# People meet at 9 in the morning and at 6 in the evening, but at 7 and 8 in both.
EITHER_HALF, LATEST_AFTERNOON = (7, 8), 6
_PART = re.compile(rf"(?<!good )\b({'|'.join(PARTS_OF_DAY)})\b")
_LENGTH = re.compile(
    r"\b(?<!past )(?:for )?(?:(?P<half>half an? hour)|(?P<count>\d{1,3}(?:\.5)?|an?) "
    r"(?P<and>and a half )?(?P<unit>hour|minute)s?(?P<more> and a half)?)\b(?! (?:to|past) \d)"
)
_CLOCK = re.compile(
    r"\b(?:(?P<offset>half|quarter|(?:5|10|20|25)|\d\d? minutes) (?P<way>past|after|to) |"
    r"(?P<half>half ))?(?P<hour>[01]?\d|2[0-3])(?:(?:[:. ]| oh )?(?P<minute>[0-5]\d|(?<=oh )\d))?"
    r"(?P<sharp> o clock)?(?: (?P<half_day>[ap])m)?\b"
)
_RANGE = re.compile(r"\b(?:from|between) (.{1,20}?) (?:to|and|until|till) (.{1,20})")


@dataclass(frozen=True)
class Hours:
    """Minutes after midnight. A moment has no `end`."""

    start: int
    end: int | None = None
    part: str | None = None  # such as "morning", which is too vague to book


def find_length(text: str) -> tuple[int | None, str]:
    """Minutes, and the text without the words used."""
    if not (found := _LENGTH.search(text)):
        return None, text
    minutes = HOUR / 2
    if not found["half"]:
        count = 1 if found["count"].isalpha() else float(found["count"])
        count += 0.5 * bool(found["and"] or found["more"])
        minutes = count * (HOUR if found["unit"] == "hour" else 1)
    return round(minutes) or None, _without(text, found)


def find_hours(text: str) -> tuple[list[Hours], str]:
    """The readings, and the text without the words used. Days and lengths must be out already."""
    text = re.sub(r"\b(?:12 )?(?:noon|midday)\b", "12 pm", text).replace("midnight", "12 am")
    part = None
    if found := _PART.search(text):
        part, text = found[1], _without(text, found)
    text = " ".join(text.split())
    if (found := _RANGE.search(text)) and (ends := [*map(_clock, found.groups())]):
        first, last = ends
        if first and last:
            rest = f"{text[: found.start()]} {text[found.start(2) + last.end() :]}"
            return _between(first, last, part), rest
    if found := _clock(text):
        return [Hours(start) for start in _minutes(found, part)], _without(text, found)
    if part:
        start, end = PARTS_OF_DAY[part]
        return [Hours(start * HOUR, end * HOUR, part)], text
    return [], text


def _clock(text: str) -> re.Match[str] | None:
    """The "one" of "the last one" is no time, and neither is the "two" of "two messages"."""
    for found in _CLOCK.finditer(text):
        before, after = text[: found.start()].split()[-1:], text[found.end() :].split()[:1]
        is_led = before in ([], ["at"], ["around"], ["by"], ["for"], ["to"], ["until"])
        if found[0] != found["hour"] or is_led or (found[0] != "1" and not after):
            return found
    return None


def _minutes(found: re.Match[str], part: str | None) -> list[int]:
    hour, words = int(found["hour"]), (found["offset"] or "0").split()[0]
    offset = {"half": 30, "quarter": 15}.get(words) or int(words) or 30 * bool(found["half"])
    minute = int(found["minute"] or 0) + (-offset if found["way"] == "to" else offset)
    if hour > 12 or found["hour"].startswith("0"):
        return [(hour * HOUR + minute) % (2 * NOON)]
    early = hour % 12 * HOUR + minute
    if found["half_day"]:
        return [(early + NOON * (found["half_day"] == "p")) % (2 * NOON)]
    if part and hour != 12:
        return [early if part == "morning" else early + NOON]
    if hour in EITHER_HALF:
        return [early, early + NOON]
    return [early + NOON if hour % 12 <= LATEST_AFTERNOON else early]


def _between(first: re.Match[str], last: re.Match[str], part: str | None) -> list[Hours]:
    starts, ends = _minutes(first, part), _minutes(last, None)
    if last["half_day"] and not first["half_day"]:  # "from 7 to 9 pm"
        return [Hours(max(0, ends[0] - ((ends[0] - starts[0]) % NOON or NOON)), ends[0])]
    cycle = 2 * NOON if last["half_day"] or int(last["hour"]) > 12 else NOON
    return [Hours(start, start + ((ends[0] - start) % cycle or cycle)) for start in starts]


def _without(text: str, found: re.Match[str]) -> str:
    return f"{text[: found.start()]} {text[found.end() :]}"
