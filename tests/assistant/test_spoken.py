"""Whole calls: synthetic speech over a simulated line, real models, and Piper's replies.

The English clips are Piper's en_US-john-medium, and the French one is eSpeak NG.
"""

import asyncio
import os
import shutil
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from calls.simulated import RATE, Office, trimmed

from benchmarks.assistant.world import moment
from brogue import Router
from brogue.audio.clip import Audio
from brogue.audio.reading import read_audio
from brogue.audio.telephone import Line
from brogue.calls.assistant.reception import Reception
from brogue.dialogue.assistant.records import Contact, MessageQuery
from brogue.dialogue.assistant.settings import AssistantSettings
from brogue.dialogue.assistant.words import language_of
from brogue.dialogue.settings import DialogueSettings
from brogue.store.assistant.contacts import OWNER_ID
from brogue.store.assistant.desk import Desk
from brogue.store.database import Database

pytestmark = pytest.mark.skipif(not find_spec("piper_tts"), reason="needs the `voice` extra")

SPEECH = Path(__file__).parent / "speech"
JOHN, OWNER = "+442079460001", "+442079460000"
SETTINGS = AssistantSettings(owner="Robert", pronoun="he", french_voice="none")


def speech(name):
    return trimmed(read_audio(SPEECH / f"{name}.wav", RATE).samples)


class Home:
    def __init__(self, router, folder, **line):
        self.desk = Desk(Database(folder / "db"), folder / "audio", "Robert", "Europe/London", "en")
        line = DialogueSettings(hours={"timezone": "Europe/London"}, **line)
        self.reception = Reception(router, self.desk, SETTINGS, line)
        self.reception.prepare()
        self.folder, self.now = folder, moment("2027-03-10 10:00")
        self.office = Office(router, folder / "audio", self._dialogue, keep_audio=True)

    def _dialogue(self, call):
        return self.reception.dialogue(replace(call, caller=self._caller, started=self.now))

    def call(self, caller, script, files=True):
        self._caller = caller
        phone = self.office.call(script)
        if files:
            self.reception.file(phone.record)
        return phone


@pytest.fixture(scope="module")
def bilingual():
    return Router(languages=("en", "fr"), accent_model=None)


@pytest.fixture(scope="module")
def home(bilingual, tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    (folder / "own/assistant/fr").mkdir(parents=True)
    shutil.copy(SPEECH / "fr-father.wav", folder / "own/assistant/fr/key_pin.wav")
    made = Home(bilingual, folder, prompts={"recordings": folder / "own"})
    desk = made.desk
    desk.contacts.change(Contact(OWNER_ID, "", "owner", (OWNER,)))
    made.john = desk.contacts.add(Contact(0, "John", "family", (JOHN,), calls_owner="father"))
    desk.pins.set(OWNER_ID, "4827")
    desk.pins.set(made.john.id, "7391")
    yield made
    made.reception.close()


async def answer(phone, question, reply):
    await phone.hears_out(question)
    await phone.say(speech(reply))


def sent(phone):
    return Audio(np.concatenate([frame for _, frame in phone.sent]), RATE)


def test_the_first_dialogue_of_the_thesis(home, bilingual):
    note = "I am in a meeting and am dispatching a computer to you. Please stay at home."
    home.desk.notes.add([home.john.id], note)

    async def john(phone):
        await phone.hears_out()
        await phone.say(speech("father"))
        await answer(phone, "Are you John?", "yes")
        await phone.hears_out("PIN")
        await phone.say(speech("my-pin"))
        phone.send(*"7391#")
        await answer(phone, "stay at home", "okay")
        await answer(phone, "something else", "no-thanks")

    phone = home.call(JOHN, john)
    assert phone.prompts[-1] == "Have a great day." and phone.record.outcome == "assisted"
    assert home.desk.notes.find()[0].delivered
    heard = bilingual.transcribe(sent(phone)).text.lower()
    assert "he is in a meeting" in heard and "stay at home" in heard and "call you" not in heard
    kept = f"{phone.record.turns} {bilingual.transcribe(phone.record.recording).text}".lower()
    assert "father" in kept
    assert not [word for word in ("7391", "seven", "computer") if word in kept]


def test_the_second_dialogue_of_the_thesis(home, bilingual):
    async def john(phone):
        await phone.hears_out()
        await phone.say(speech("father"))
        await answer(phone, "Are you John?", "yes")
        await answer(phone, "leave a message?", "yes")
        await phone.hears_out("after the tone")
        await asyncio.sleep(1)
        await phone.say(speech("computer"))
        await phone.hears("has been saved")
        assert list((home.folder / "audio").glob("*-message.wav"))

    async def owner(phone):
        await phone.hears_out()
        phone.send(*"4827#")
        await answer(phone, "How may I help", "tuesday")
        await answer(phone, "something else", "no-thanks")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("brogue.store.assistant.inbox.now", lambda: moment("2027-03-09 15:10"))
        assert home.call(JOHN, john).record.outcome == "voicemail"
    phone = home.call(OWNER, owner)
    shown = " ".join(phone.prompts)
    assert "One message. From John, yesterday at 3:10" in shown and "computer has arrived" in shown
    assert "computer has arrived" in bilingual.transcribe(sent(phone)).text
    assert "computer" not in str(phone.record.turns)


@pytest.mark.parametrize("crash", [False, True])
def test_a_hang_up_or_a_crash_mid_message_keeps_what_was_said(home, crash):
    async def stranger(phone):
        await phone.hears_out()
        await phone.say(speech("father"))
        await phone.hears_out("leave your name")
        await asyncio.sleep(1)
        await phone.say(speech("computer")[: -RATE // 2])
        phone.send(None)

    before = home.desk.inbox.find(MessageQuery(mailbox="unknown"), 9)
    home.call("+15550199", stranger, files=not crash)
    for path in (home.folder / "audio").glob("*-message.wav"):
        assert crash
        os.utime(path, (0, 0))
        home.reception.recover()
    message, *others = home.desk.inbox.find(MessageQuery(mailbox="unknown"), 9)
    assert others == before and message.caller == "+15550199"
    assert "computer has arrived" in message.transcript and read_audio(message.audio).seconds > 2


def test_french_takes_recordings_and_else_english_when_it_has_no_voice(home):
    luc = home.desk.contacts.add(Contact(0, "Luc", "family", ("+33123456789",), language="fr"))
    home.desk.pins.set(luc.id, "7391")
    home.desk.notes.add([luc.id], "Dinner is at six.")

    async def caller(phone):
        await phone.hears_out()
        await phone.say(speech("fr-father"))
        await phone.hears_out("Are you Luc?")
        phone.send("1")
        await phone.hears("Tapez votre code secret")
        phone.send(None)

    assert "père" in home.call("+33123456789", caller).record.transcript
    assert (
        "no French voice" in home.reception.warnings[0] and " 1 of " in home.reception.warnings[0]
    )


def test_real_french_is_noticed_answered_and_written_down(home, shared_data, monkeypatch):
    speakers = home.reception._mouth.speakers
    monkeypatch.setitem(speakers, "fr", speakers["en"])  # Any voice shows what is said.
    clips = sorted((shared_data / "commonvoice-fr").rglob("*.opus"))[:2]
    first, second = (trimmed(Line().transmit(read_audio(clip)).samples) for clip in clips)

    async def caller(phone):
        await phone.hears_out()
        await phone.say(first)
        await phone.hears_out("après le bip")
        await asyncio.sleep(1)
        await phone.say(second)

    assert home.call("+33100000000", caller).prompts[-1].endswith("Bonne journée.")
    messages = home.desk.inbox.find(MessageQuery(), 50)
    (message,) = (each for each in messages if each.caller == "+33100000000")
    assert message.language == "fr"
    assert language_of(message.transcript, "en") == "fr"


def test_without_piper_it_says_so_and_still_takes_messages(bilingual, tmp_path, monkeypatch):
    monkeypatch.setattr("brogue.extras.find_spec", lambda name: None)
    monkeypatch.setattr("brogue.speech.prompts.cache_folder", lambda: tmp_path)
    home = Home(bilingual, tmp_path)

    async def stranger(phone):
        await phone.hears_out()
        await asyncio.sleep(1)
        await phone.say(speech("computer"))

    home.call("+15550199", stranger)
    assert "needs the `voice` extra" in home.reception.problems[0]
    assert "computer" in home.desk.inbox.find(MessageQuery(), 1)[0].transcript
