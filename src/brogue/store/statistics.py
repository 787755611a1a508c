"""How calls ended, where they went and how long callers waited. The database does the counting."""

from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate
from math import ceil
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, case, cast, extract, func, select

from brogue.store.database import Database
from brogue.store.logged_call import LIVE
from brogue.store.tables import calls, corrections, in_utc, now

DELAY_BAR_MS, DELAY_BARS = 100, 20  # The last bar takes all longer delays too.


@dataclass(frozen=True)
class Group:
    """`direct` calls were transferred to a route without a question."""

    name: str | None
    calls: int
    direct: int
    asked: int
    corrected: int


@dataclass(frozen=True)
class Delays:
    median_ms: float | None
    p95_ms: float | None
    bar_ms: int
    bars: list[int]


@dataclass(frozen=True)
class Statistics:
    """`timeline` counts the calls in each step of time from `since`."""

    since: datetime
    step_seconds: int
    timeline: list[int]
    outcomes: list[Group]
    routes: list[Group]
    accents: list[Group]
    reply: Delays


def summarise(database: Database, since: datetime, step_seconds: int) -> Statistics:
    since = in_utc(since)
    finished = (calls.c.started >= since, calls.c.outcome != LIVE)
    measures = [
        func.count(),
        func.count(case(((calls.c.outcome == "transferred") & ~calls.c.asked, 1))),
        func.count(case((calls.c.asked, 1))),
        func.count(case((corrections.c.route != func.coalesce(calls.c.route, ""), 1))),
    ]
    with database.transaction() as connection:

        def groups(column: ColumnElement[Any]) -> list[Group]:
            query = select(column, *measures).outerjoin(corrections).where(*finished)
            rows = connection.execute(query.group_by(column))
            return sorted((Group(*row) for row in rows), key=lambda g: (-g.calls, g.name or ""))

        def counts(value: ColumnElement[Any]) -> dict[int, int]:
            query = select(value.label("value"), func.count()).where(*finished, value.is_not(None))
            return {int(key): count for key, count in connection.execute(query.group_by("value"))}

        second = cast(extract("epoch", calls.c.started), BigInteger) - int(since.timestamp())
        by_step = counts(second // step_seconds)
        steps = max(1, ceil((now() - since).total_seconds() / step_seconds))
        return Statistics(
            since,
            step_seconds,
            _bars(by_step, 1, steps),
            groups(calls.c.outcome),
            groups(calls.c.route),
            groups(calls.c.accent),
            _delays(counts(func.round(calls.c.reply_ms))),
        )


def _delays(counts: dict[int, int]) -> Delays:
    delays = sorted(counts)
    ranks = list(accumulate(counts[delay] for delay in delays))

    def quantile(share: float) -> float | None:
        reached = (d for d, rank in zip(delays, ranks, strict=True) if rank >= share * ranks[-1])
        return next(reached, None)

    bars = _bars(counts, DELAY_BAR_MS, DELAY_BARS)
    return Delays(quantile(0.5), quantile(0.95), DELAY_BAR_MS, bars)


def _bars(counts: dict[int, int], width: int, number: int) -> list[int]:
    bars = [0] * number
    for value, count in counts.items():
        bars[min(max(value // width, 0), number - 1)] += count
    return bars
