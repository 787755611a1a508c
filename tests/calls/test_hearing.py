import asyncio
import threading

import pytest
from calls.simulated import RATE, speech

from brogue.audio.clip import Audio
from brogue.calls.hearing import Hearing, Understanding
from brogue.dialogue.actions import Meaning


def test_hearing_that_is_no_longer_wanted_stops_and_spares_the_next_job(router):
    chunks = [Audio(speech("second-half"), RATE).resampled(16_000).samples]
    hearing, understood = Hearing(router, workers=1), []
    begun, cancelled = threading.Event(), threading.Event()

    def hear(samples, earlier):
        begun.set()
        cancelled.wait(60)
        return hearing.hear((), samples, earlier)

    def understand(sentences):
        understood.append(sentences)
        return Meaning()

    async def main():
        stale = hearing.extend(Understanding(), chunks, hear, understand)
        await asyncio.to_thread(begun.wait, 60)
        stale.cancel()
        with pytest.raises(asyncio.CancelledError):
            await stale
        await asyncio.sleep(0)
        cancelled.set()
        return await hearing.extend(Understanding(), chunks, hear, understand)

    fresh = asyncio.run(main())
    assert understood == [fresh.sentences] and "subscription" in fresh.sentences[0]
