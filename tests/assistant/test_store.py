"""PINs, messages and backups, in both databases."""

import random
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from benchmarks.assistant.world import fill
from brogue.dialogue.assistant.records import Contact, MessageQuery, Span
from brogue.errors import BrogueError
from brogue.store.assistant import backups, pins, search
from brogue.store.assistant.contacts import OWNER_ID
from brogue.store.assistant.enrolments import Enrolment
from brogue.store.forgetting import erase, expire
from brogue.store.tables import metadata, now


def leave(desk, folder, call_id, text, caller="", sender=None, received=None):
    (folder / "audio").mkdir(exist_ok=True)
    (folder / "audio" / f"{call_id}-message.wav").write_bytes(b"sound")
    desk.inbox.begin(call_id, caller, sender, None, received)
    desk.inbox.complete(call_id, text, "en")


def rows(database):
    with database.transaction() as connection:
        tables = metadata.sorted_tables
        return {t.name: sorted(map(repr, connection.execute(t.select()))) for t in tables}


def test_parallel_guesses_get_no_more_tries_and_the_lock_grows(either_desk, monkeypatch):
    keeper = either_desk.pins
    keeper.set(OWNER_ID, "90210573")
    assert "90210573" not in str(rows(either_desk.database))
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda n: keeper.check(OWNER_ID, f"{n:04}"), range(12)))
    assert answers.count(False) == pins.FREE_TRIES and keeper.check(OWNER_ID, "90210573") is None
    for minutes, pin, answer in [(16, "1", False), (40, "90210573", None), (47, "90210573", True)]:
        monkeypatch.setattr(pins, "now", lambda m=minutes: now() + timedelta(minutes=m))
        assert keeper.check(OWNER_ID, pin) is answer


@pytest.mark.parametrize("pin", ["123", "1234", "0000", "9876", "12a4", "١٢٣٥"])
def test_a_weak_pin_is_refused(desk, pin):
    with pytest.raises(BrogueError, match="4 to 12 digits"):
        desk.pins.set(OWNER_ID, pin)


def test_search_agrees_with_reading_every_message(either_desk, tmp_path, monkeypatch):
    monkeypatch.setattr(search, "COMMON", 15)
    chance, start = random.Random(0), now()
    ann = either_desk.contacts.add(Contact(0, "Ann", "client", priority=True))
    for number in range(40):
        text = " ".join(chance.choices(["Invoices", "car", "dog", "réunion"], [8, 4, 1, 1], k=3))
        sender = chance.choice([ann, None])
        leave(either_desk, tmp_path, f"c{number}", text, "", sender, start + timedelta(number))
    everything = either_desk.inbox.find(MessageQuery(), 99)
    span = Span(start + timedelta(5), start + timedelta(30))
    for topic in [(), ("invoice",), ("dogs",), ("car", "invoice"), ("reunion",), ("cat",)]:
        spelt = [{"dogs": "dog", "reunion": "réunion"}.get(word, word) for word in topic]
        about = [m for m in everything if all(word in m.transcript.lower() for word in spelt)]
        assert either_desk.inbox.find(MessageQuery(topic=topic), 7) == about[:7]
        query = MessageQuery(ann.id, "client", span, topic, urgent=True, unheard=True)
        wanted = [m for m in about if m.name and span.start <= m.received < span.end]
        assert either_desk.inbox.find(query, 99) == wanted


def test_messages_outlast_calls_hide_cards_and_go_when_their_caller_is_erased(desk, tmp_path):
    ann = desk.contacts.add(Contact(0, "Ann", "friend", ("020 7946 0111",)))
    desk.enrolments.save(Enrolment(ann.id, now(), b"her-voiceprint", None, b""))
    leave(desk, tmp_path, "a", "Zanzibar, card 4111 1111 1111 1111", "+442079460111", ann)
    leave(desk, tmp_path, "b", "Hello", "+15550100")
    expire(desk.database, tmp_path / "audio", 1e-9, 1e-9)
    other, hers = desk.inbox.find(MessageQuery(), 9)
    assert hers.transcript == "Zanzibar, card [number hidden]" and hers.audio.is_file()
    erased = erase(desk.database, tmp_path / "audio", "0044 20 7946 0111")
    assert (erased.messages, erased.voices) == (1, 1) and not hers.audio.exists()
    assert desk.inbox.find(MessageQuery(), 9) == [other]
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("brogue.db*")).lower()
    assert b"zanzibar" not in stored and b"voiceprint" not in stored


def test_a_backup_restores_everything_into_either_database(either_desk, open_desk, tmp_path):
    source = open_desk(tmp_path / "old" / "brogue.db", tmp_path / "old")
    fill(source, tmp_path)
    leave(source, tmp_path / "old", "x", "With audio")
    source.notes.add([1], "A note")
    source.enrolments.save(Enrolment(1, now(), b"\0voice", None, b"\xff"))
    backups.back_up(source.database, tmp_path / "old", [], archive := tmp_path / "all.zip")
    assert archive.stat().st_mode & 0o077 == 0
    with backups.unpacked(archive) as backup:
        backups.restore(backup, either_desk.database, tmp_path)
    assert rows(either_desk.database) == rows(source.database)
    assert (
        either_desk.inbox.find(MessageQuery(topic=("audio",)), 1)[0].audio.read_bytes() == b"sound"
    )
    assert either_desk.contacts.add(Contact(0, "New", "friend")).id == 11
    with backups.unpacked(archive) as backup, pytest.raises(BrogueError, match="--replace"):
        backups.restore(backup, either_desk.database, tmp_path)
    backups.back_up(either_desk.database, tmp_path, [], tmp_path / "again.zip")
    assert "data/messages/x.wav" in zipfile.ZipFile(tmp_path / "again.zip").namelist()
    archive.write_bytes(archive.read_bytes()[:-200])
    with pytest.raises(BrogueError, match="not a whole backup"), backups.unpacked(archive):
        pass
