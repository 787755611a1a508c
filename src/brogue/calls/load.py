"""Many calls to a running server, some at once."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable

import numpy as np

RAMP_SECONDS = 5.0  # over which lines start, about one call's length, or all would speak in unison


async def in_order[Result](
    call: Callable[[int], Awaitable[Result]], count: int, lines: int, interval: float | None
) -> AsyncIterator[Result]:
    """`call(0)` to `call(count - 1)`, `lines` at once. A line calls at most every `interval` s."""
    loop, numbers = asyncio.get_running_loop(), iter(range(count))
    results: list[asyncio.Future[Result]] = [loop.create_future() for _ in range(count)]

    async def keep_calling(line: int) -> None:
        due = loop.time() + line / lines * (RAMP_SECONDS if interval is None else interval)
        await asyncio.sleep(due - loop.time())
        for number in numbers:
            await asyncio.sleep(due - loop.time())
            due = loop.time() + (interval or 0)
            try:
                results[number].set_result(await call(number))
            except Exception as error:  # It is raised where its result is awaited.
                results[number].set_exception(error)

    callers = [asyncio.create_task(keep_calling(line)) for line in range(min(lines, count))]
    try:
        for result in results:
            yield await result
    finally:
        for caller in callers:
            caller.cancel()


def delay_summary(delays: list[int]) -> str:
    if not delays:
        return "no replies"
    median, high = np.percentile(delays, [50, 95])
    return f"reply after {median:.0f} ms (median), {high:.0f} ms (95th percentile)"
