from dataclasses import replace

import pytest
from postgres import postgres  # noqa: F401

from benchmarks.assistant.world import OWNER, WORLD, fill, scripted
from brogue.dialogue.assistant.request import load_classifiers
from brogue.dialogue.assistant.settings import AssistantSettings
from brogue.dialogue.assistant.talk import Household
from brogue.dialogue.settings import DialogueSettings
from brogue.store.assistant.desk import Desk
from brogue.store.database import Database


class TextEars:
    """For calls without audio. `voice` is whose the caller's is taken to be."""

    voice = None

    def tuned(self, contact_id, language, words):
        return contact_id, language, words

    def whose_voice(self, heard):
        return self.voice

    def is_voice_of(self, heard, contact_id):
        return contact_id == self.voice


@pytest.fixture
def open_desk(tmp_path):
    opened = []

    def open_one(place=tmp_path / "brogue.db", folder=tmp_path):
        opened.append(Database(place))
        return Desk(opened[-1], folder / "audio", OWNER, WORLD["timezone"], "en")

    yield open_one
    for database in opened:
        database.close()


@pytest.fixture
def desk(open_desk):
    return open_desk()


@pytest.fixture(params=["sqlite", "postgresql"])
def either_desk(request, open_desk):
    if request.param == "sqlite":
        return open_desk()
    return open_desk(request.getfixturevalue("postgres").new_database())


@pytest.fixture(scope="session")
def classifiers():
    return load_classifiers(["en", "fr"])


@pytest.fixture
def household(desk, classifiers, tmp_path):
    """With the benchmark's invented week in its store."""
    fill(desk, tmp_path)
    hours = {"timezone": WORLD["timezone"], "open": {"mon-fri": "09:00-17:00"}}
    settings = AssistantSettings(owner=OWNER, pronoun="he")
    line = DialogueSettings(hours=hours)
    return Household(settings, line, desk, TextEars(), classifiers, ["en", "fr"])


@pytest.fixture
def call(household):
    def place(caller, *turns, heard=None, **changes):
        return scripted(replace(household, **changes), caller, turns, heard)

    return place
