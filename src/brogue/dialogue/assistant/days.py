"""The days that words can mean. Where people would differ, every reading is given."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
DAY, WEEK = timedelta(days=1), timedelta(days=7)
SATURDAY = 5
_OFFSETS = {
    "day before yesterday": -2,
    "day after tomorrow": 2,
    "yesterday": -1,
    "last(?= night)": -1,
    "tomorrow": 1,
    "today": 0,
    "(?=tonight)": 0,
    "this(?= (?:morning|afternoon|evening|night))": 0,
}
_STEPS = {"last": -1, "previous": -1, "past": -1, "next": 1, "following": 1}
_COUNTS = {"a": 1, "couple of": 2, "few": 3}
_WEEKDAY, _MONTH = f"(?P<weekday>{'|'.join(WEEKDAYS)})(?: s|s)?", f"(?P<month>{'|'.join(MONTHS)})"
_WHICH = r"(?:(?P<which>this coming|this past|this|coming|last|previous|past|next|following) )"
_COUNT = r"(?:a )?(?P<count>\d{1,3}|a|couple of|few) (?P<unit>day|week)s?"
_NTH, _YEAR = r"(?<![:.])(?P<day>\d\d?)(?:st|nd|rd|th)", r"(?: (?P<year>20\d\d))?"
_NOT_A_TIME = r"(?![:.]\d| ?[ap]m| o clock)"


@dataclass(frozen=True, order=True)
class Days:
    first: date
    last: date


@dataclass(frozen=True)
class _Asked:
    parts: dict[str, str]
    today: date
    direction: int  # -1 for the past, and 1 for the future


def find_days(text: str, today: date, past: bool) -> tuple[list[Days] | None, str]:
    """The readings, and the text without the words used. None if it names no day at all.

    A day that cannot be, such as the 31st of June, has no readings.
    """
    for pattern, read in _RULES:
        if found := re.search(rf"\b(?P<since>since (?:the )?)?(?:{pattern})\b", text):
            parts = {name: value for name, value in found.groupdict().items() if value}
            readings = sorted(set(read(_Asked(parts, today, -1 if past else 1))))
            if "since" in parts:
                readings = [Days(each.first, today) for each in readings]
            return readings, f"{text[: found.start()]} {text[found.end() :]}"
    return None, text


def _one(day: date) -> Days:
    return Days(day, day)


def _monday(day: date) -> date:
    return day - day.weekday() * DAY


def _length(asked: _Asked) -> timedelta:
    count = asked.parts["count"]
    return (_COUNTS.get(count) or int(count)) * (WEEK if asked.parts["unit"] == "week" else DAY)


def _nearest(asked: _Asked, weekday: int, direction: int) -> date:
    return asked.today + direction * ((direction * (weekday - asked.today.weekday())) % 7) * DAY


def _weekday(asked: _Asked) -> list[Days]:
    today, which = asked.today, asked.parts.get("which", "").removeprefix("this ")
    direction = 1 if which == "coming" else _STEPS.get(which, asked.direction)
    day = _nearest(asked, WEEKDAYS.index(asked.parts["weekday"]), direction)
    beyond = day + direction * WEEK
    if day == today:
        return [*map(_one, {"": [day, beyond], "this": [day]}.get(which, [beyond]))]
    if which in ("next", "last") and _monday(day) == _monday(today):
        return [_one(day), _one(beyond)]
    return [_one(day)]


def _week(asked: _Asked) -> list[Days]:
    monday = _monday(asked.today) + _STEPS.get(asked.parts.get("which", ""), 0) * WEEK
    if weekday := asked.parts.get("weekday"):
        return [_one(monday + WEEKDAYS.index(weekday) * DAY)]
    return [Days(monday, monday + 6 * DAY)]


def _weekend(asked: _Asked) -> list[Days]:
    saturday, step = _monday(asked.today) + SATURDAY * DAY, _STEPS.get(asked.parts.get("which", ""))
    to_come = asked.today < saturday
    if step is None:
        steps = [-1 if to_come and asked.direction < 0 else 0]
    else:
        steps = [0, 1] if step > 0 and to_come else [step]
    return [Days(saturday + each * WEEK, saturday + each * WEEK + DAY) for each in steps]


def _first_of(day: date, months_later: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months_later, 12)
    return date(year, month + 1, 1)


def _month(asked: _Asked) -> list[Days]:
    step, direction = _STEPS.get(asked.parts.get("which", ""), 0), asked.direction
    if name := asked.parts.get("month"):
        step = direction * ((direction * (MONTHS.index(name) + 1 - asked.today.month)) % 12)
    return [Days(_first_of(asked.today, step), _first_of(asked.today, step + 1) - DAY)]


def _dated(asked: _Asked, day: int, month: int | None) -> list[Days]:
    """The nearest such date in the direction asked."""
    year = int(asked.parts.get("year", 0))
    firsts = [_first_of(asked.today, asked.direction * step) for step in range(4 * 12 + 1)]
    for first in firsts:
        with suppress(ValueError):
            found = date(year or first.year, first.month if month is None else month, day)
            if year or (found - asked.today).days * asked.direction >= 0:
                return [_one(found)]
    return []


def _date(asked: _Asked) -> list[Days]:
    month = MONTHS.index(asked.parts["month"]) + 1 if "month" in asked.parts else None
    readings = _dated(asked, int(asked.parts["day"]), month)
    weekday = asked.parts.get("weekday")
    if readings and weekday and WEEKDAYS[readings[0].first.weekday()] != weekday:
        near = _Asked(asked.parts, readings[0].first - 3 * DAY, 1)
        readings.append(_one(_nearest(near, WEEKDAYS.index(weekday), 1)))
    return readings


def _figures(asked: _Asked) -> list[Days]:
    one, other = int(asked.parts["one"]), int(asked.parts["other"])
    return [*_dated(asked, one, other), *_dated(asked, other, one)]


def _counted_from(asked: _Asked) -> list[Days]:
    start = asked.today + DAY * ("tomorrow" in asked.parts)
    if weekday := asked.parts.get("weekday"):
        start = _nearest(asked, WEEKDAYS.index(weekday), 1)
    return [_one(start + _length(asked))]


def _stretch(asked: _Asked) -> list[Days]:
    other = asked.today + _STEPS.get(asked.parts["which"], 1) * _length(asked)
    return [Days(*sorted((asked.today, other)))]


def _offset(days: int) -> Callable[[_Asked], list[Days]]:
    return lambda asked: [_one(asked.today + days * DAY)]


_RULES: list[tuple[str, Callable[[_Asked], list[Days]]]] = [
    (
        r"(?P<year>20\d\d)/(?P<one>\d\d)/(?P<day>\d\d)",
        lambda asked: _dated(asked, int(asked.parts["day"]), int(asked.parts["one"])),
    ),
    (r"(?P<one>\d\d?)/(?P<other>\d\d?)(?:/(?P<year>20\d\d))?", _figures),
    (rf"(?:{_WEEKDAY} )?(?:the )?{_NTH}? (?:of )?{_MONTH}(?! \d\d?(?:st|nd|rd|th)){_YEAR}", _date),
    (rf"(?:{_WEEKDAY} )?{_MONTH} (?:the )?{_NTH}?{_NOT_A_TIME}{_YEAR}", _date),
    (rf"{_WEEKDAY} (?:the )?{_NTH}(?! thing)", _date),
    (rf"{_COUNT} ago", lambda asked: [_one(asked.today - _length(asked))]),
    (rf"{_COUNT} (?:from|on) (?:now|today|(?P<tomorrow>tomorrow)|{_WEEKDAY})", _counted_from),
    (rf"in {_COUNT}", _counted_from),
    (rf"{_WHICH}{_COUNT}", _stretch),
    (rf"{_WEEKDAY} (?:of |de )?{_WHICH}week", _week),
    (rf"{_WHICH}week (?:on )?{_WEEKDAY}", _week),
    *((pattern, _offset(days)) for pattern, days in _OFFSETS.items()),
    (rf"{_WHICH}?{_WEEKDAY}", _weekday),
    (rf"{_WHICH}?weekend", _weekend),
    (rf"(?:{_WHICH}|the |my )week(?: s)?", _week),
    (rf"{_WHICH}month|(?:in|for|during) {_MONTH}", _month),
    # "The first" is a date only where no noun follows it.
    (rf"the {_NTH}(?= *$| (?:at|in|to|from|between|for|with|please|a|and|look|free|\d))", _date),
    (r"the (?P<day>[4-9]|[1-3]\d)(?:st|nd|rd|th)", _date),
]
