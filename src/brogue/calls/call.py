"""The life of one answered call, and every way in which it can end."""

import asyncio

from brogue.calls.conversation import Conversation, Services
from brogue.calls.journal import Journal
from brogue.calls.leg import Leg
from brogue.calls.line import Line
from brogue.calls.tape import Tape
from brogue.dialogue.actions import Dialogue, Outcome


async def take_call(
    leg: Leg, dialogue: Dialogue, journal: Journal, services: Services, stop: asyncio.Event
) -> tuple[Outcome, str]:
    """The outcome, with its cause if it is a bad one. Nothing that the call held is left."""
    limits = services.settings.limits
    line = Line(leg, limits)
    conversation = Conversation(leg, line, journal, services)
    await leg.answer(journal.record.id)
    if services.settings.keep_audio:
        line.tapes.append(Tape(services.audio_folder / f"{journal.record.id}-call.wav"))
        journal.note(recording=line.tapes[0].path if line.tapes[0].is_whole else None)
    talking = asyncio.create_task(conversation.hold(dialogue))
    receiving, watching = asyncio.create_task(line.receive()), asyncio.create_task(line.watch())
    stopping = asyncio.create_task(stop.wait())
    tasks: list[asyncio.Task[object]] = [talking, receiving, watching, stopping]
    try:
        try:
            await asyncio.wait(tasks, timeout=limits.call_seconds, return_when="FIRST_COMPLETED")
            if conversation.is_transferring and receiving.done():
                await asyncio.wait([talking])  # A PBX may hang up on us before it reports success.
            finished = [task for task in tasks if task.done()]
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        if talking in finished and not talking.exception():
            return talking.result(), ""
        await conversation.wind_up()
        for task in finished:
            task.result()
    finally:
        conversation.abandon()
        for tape in line.tapes:
            await asyncio.to_thread(tape.close)
    if journal.record.message:
        return "voicemail", ""
    if receiving in finished:
        return conversation.outcome_if_left, ""
    if watching in finished:
        return "timeout", f"no audio for {limits.idle_seconds:g} s"
    if stopping in finished:
        return "timeout", "the server was stopping"
    return "timeout", f"longer than {limits.call_seconds:g} s"
