"""Carries out a dialogue's actions on a line. Every transport and dialogue shares this loop."""

import asyncio
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from brogue.calls.hearing import Hearing
from brogue.calls.journal import Journal
from brogue.calls.leg import Leg
from brogue.calls.line import Line
from brogue.calls.settings import CallSettings
from brogue.calls.turns import Turns
from brogue.calls.voicemail import Voicemail, words_alone
from brogue.dialogue import actions
from brogue.dialogue.actions import Action, Ask, Dialogue, Event, Outcome
from brogue.speech.prompts import Prompt, PromptLibrary, Utterance

FALSE_ALARMS = 2  # times that noise may restart a prompt, before it plays through regardless


@dataclass(frozen=True)
class Services:
    """What all calls share."""

    settings: CallSettings
    hearing: Hearing
    prompts: PromptLibrary
    audio_folder: Path


class Conversation:
    def __init__(self, leg: Leg, line: Line, journal: Journal, services: Services) -> None:
        self.is_transferring = False
        self.outcome_if_left: Outcome = "abandoned"
        self._leg, self._line, self._journal, self._services = leg, line, journal, services
        self._limits, self._now = services.settings.limits, asyncio.get_running_loop().time
        self._turns = Turns(line.ear, services.hearing, self._limits, line.wake)
        self._speech_ended: float | None = None  # of a turn that has had no reply yet
        self._voicemail: Voicemail | None = None  # while a message is being taken

    async def hold(self, dialogue: Dialogue) -> Outcome:
        resume = partial(dialogue.send, None)
        while True:
            try:
                action = resume()
            except StopIteration as end:
                return end.value
            try:
                resume = partial(dialogue.send, await self.perform(action))
            except Exception as error:
                if not isinstance(action, actions.Do):
                    raise
                resume = partial(dialogue.throw, error)

    async def perform(self, action: Action) -> Event:
        match action:
            case actions.Say(prompts):
                await self._play(self._join(prompts))
            case actions.Ask():
                return await self._ask(action)
            case actions.TakeMessage(seconds):
                return await self._take_message(seconds)
            case actions.Transfer():
                return await self._transfer(action)
            case actions.Do(work):
                return await asyncio.to_thread(work)
            case actions.HearWith(hear):
                self._turns.hear = hear
            case actions.Deafen(on):
                self._line.deafen(on)
                self._turns.abandon()
            case actions.NoteKeys(keys):
                await self._journal.add("key", keys)
            case actions.Note(fields):
                self._journal.note(**fields)
            case actions.Expect(outcome):
                self.outcome_if_left = outcome
        return None

    async def wind_up(self) -> None:
        """After a hang-up: keep the message, or the words, that the caller was in the middle of."""
        if self._voicemail:
            await self._voicemail.save()
        elif self._line.ear.has_speech:
            await self._journal.add_heard("speech", await self._turns.finish(words_alone))

    def abandon(self) -> None:
        self._turns.abandon()

    async def _ask(self, ask: Ask) -> Event:
        line, utterance = self._line, self._join(ask.prompts)
        wait = self._limits.wait_seconds if ask.wait is None else ask.wait
        cut_at, deadline, self._turns.expected = None, None, ask.expected
        for alarm in range(FALSE_ALARMS + 1):
            if deadline is None:
                # Noise or talk that never stops must not keep the prompt from being heard.
                by_voice = alarm < FALSE_ALARMS and not self._turns.was_cut_off
                cut_at = await self._play_until_interrupted(utterance, by_voice)
                deadline = self._now() + wait if cut_at is None else None
            while deadline and not (line.keys or line.ear.has_speech or self._now() >= deadline):
                await line.changed(deadline)
            turn = None
            while line.ear.has_speech and not line.keys:
                if turn := self._turns.advance(ask.understand):
                    break
                await line.changed()
            if turn and turn.sentences:
                self._speech_ended = line.ear.voiced_at
                await self._journal.add_heard("speech", turn)
                return actions.Said(turn.sentences, turn.meaning, cut_at, turn.heard)
            if line.keys:
                self._turns.abandon()
                return actions.Pressed(line.keys.popleft())
            if deadline and self._now() >= deadline:
                break
        return actions.Silence()

    async def _play_until_interrupted(self, utterance: Utterance, by_voice: bool) -> int | None:
        """The index of the prompt that was playing, if the caller cut in."""
        line, began = self._line, self._now()

        def interrupted() -> bool:
            return bool(line.keys) or (by_voice and line.ear.has_speech)

        if not utterance.starts or interrupted():
            return 0 if utterance.starts else None
        playing = asyncio.create_task(self._play(utterance))
        playing.add_done_callback(lambda _: line.wake.set())
        try:
            while not (playing.done() or interrupted()):
                await line.changed()
        finally:
            playing.cancel()
            await asyncio.wait([playing])
        if playing.cancelled():
            return bisect_right(utterance.starts, self._now() - began) - 1
        playing.result()
        if not by_voice:
            self._turns.abandon()
        return None

    async def _play(self, utterance: Utterance) -> None:
        ended, self._speech_ended = self._speech_ended, None
        reply_ms = None if ended is None else round((self._now() - ended) * 1000)
        await self._journal.add("prompt", utterance.logged, reply_ms, shown=utterance.text)
        await self._line.play(utterance.samples)

    async def _take_message(self, seconds: float) -> bool:
        path = self._services.audio_folder / f"{self._journal.record.id}-message.wav"
        self._voicemail = Voicemail(path, self._line, self._turns, self._journal)
        await self._voicemail.record(seconds, self._limits.wait_seconds)
        is_saved = await self._voicemail.save()
        self._voicemail = None
        return is_saved

    async def _transfer(self, transfer: actions.Transfer) -> bool:
        self._journal.note(target=transfer.target)
        self.is_transferring = self._line.may_be_idle = True
        if await self._leg.transfer(self._journal.record):
            return True
        self.is_transferring = self._line.may_be_idle = False
        cause = f"{transfer.target} was not reached" if transfer.target else "no transfer target"
        self._journal.note(target=None, detail=cause)
        self._turns.abandon()
        return False

    def _join(self, prompts: Sequence[Prompt]) -> Utterance:
        return self._services.prompts.join(prompts)
