"""Takes a message, and writes down its words as they come."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from brogue.calls.journal import Journal
from brogue.calls.line import Line
from brogue.calls.tape import Tape
from brogue.calls.turns import Turns
from brogue.dialogue.actions import Meaning
from brogue.speech.tones import BEEP

WORTH_KEEPING = 15  # voiced chunks, half a second: someone spoke, even if no word was made out


def words_alone(sentences: Sequence[str]) -> Meaning:
    """Nobody waits for a reply, so longer pauses keep sentences whole."""
    return Meaning(patience=0.5)


class Voicemail:
    def __init__(self, path: Path, line: Line, turns: Turns, journal: Journal) -> None:
        self._line, self._turns, self._journal = line, turns, journal
        self._tape, self._voiced_before = Tape(path), line.ear.voiced
        self._closing: asyncio.Future[None] | None = None
        turns.abandon()
        turns.expected = ()
        line.keys.clear()
        line.tapes.append(self._tape)
        journal.note(message=path)  # After a crash, the call's last state leads to the file.

    async def record(self, seconds: float, longest_silence: float) -> None:
        line, now = self._line, asyncio.get_running_loop().time
        await line.play(BEEP)
        began = now()
        while not line.keys and self._tape.is_whole:
            deadline = min(began + seconds, max(began, line.ear.voiced_at) + longest_silence)
            if now() >= deadline:
                break
            if line.ear.has_speech and (turn := self._turns.advance(words_alone)):
                await self._journal.add_heard("message", turn)
            await line.changed(deadline)
        line.keys.clear()

    async def save(self) -> bool:
        """Whether a whole message is on disk. It may be called again if it was cancelled."""
        line, tape, journal = self._line, self._tape, self._journal
        if not self._closing:
            line.tapes.remove(tape)
            self._closing = asyncio.create_task(asyncio.to_thread(tape.close))
        await asyncio.shield(self._closing)
        if line.ear.has_speech:
            await journal.add_heard("message", await self._turns.finish(words_alone))
        has_words = any(turn.kind == "message" for turn in journal.record.turns)
        is_worth_keeping = has_words or line.ear.voiced - self._voiced_before >= WORTH_KEEPING
        if tape.path.is_file() and not is_worth_keeping:
            tape.path.unlink()
        if not tape.path.is_file():
            journal.note(message=None)
        return is_worth_keeping and tape.is_whole
