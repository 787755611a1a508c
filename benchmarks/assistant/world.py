"""An assistant whose store holds world.yaml, and calls to it that are scripted, not spoken."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import yaml

from brogue.dialogue import actions
from brogue.dialogue.assistant.dialogue import AssistantDialogue
from brogue.dialogue.assistant.records import Appointment, Contact, MessageQuery
from brogue.dialogue.assistant.talk import Household, Talk
from brogue.dialogue.assistant.wording import Sentence
from brogue.hearing.listener import Heard
from brogue.store.assistant.contacts import OWNER_ID
from brogue.store.assistant.desk import Desk

HERE = Path(__file__).parent
WORLD = yaml.safe_load((HERE / "world.yaml").read_bytes())
OWNER, OWNER_NUMBER, OWNER_PIN = "Robert", "+44 20 7946 0000", "4827"
WEEKLY = """BEGIN:VCALENDAR
BEGIN:VEVENT
UID:{title}
SUMMARY:{title}
DTSTART;TZID={zone}:{start:%Y%m%dT%H%M%S}
DURATION:PT{minutes}M
RRULE:FREQ=WEEKLY
END:VEVENT
END:VCALENDAR
"""


def moment(text: str) -> datetime:
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(WORLD["timezone"]))


def fill(desk: Desk, scratch: Path) -> None:
    """Contacts' numbers count up from the owner's."""
    desk.contacts.change(Contact(OWNER_ID, OWNER, "owner", (OWNER_NUMBER,)))
    desk.pins.set(OWNER_ID, OWNER_PIN)
    people = {}
    for place, card in enumerate(WORLD["contacts"], 1):
        contact = Contact(0, numbers=(f"020 7946 {place:04}",), **card)
        people[contact.name] = desk.contacts.add(contact)
    for name, message in WORLD["messages"].items():
        desk.inbox.begin(name, "", people.get(message["from"]), None, moment(message["at"]))
        desk.inbox.complete(name, message["text"], message.get("language", "en"))
    heard = {message["text"] for message in WORLD["messages"].values() if message.get("heard")}
    for message in desk.inbox.find(MessageQuery(), 100):
        if message.transcript in heard:
            desk.inbox.mark_heard(message.id)
    for event in WORLD["appointments"]:
        start, whom = moment(event["at"]), people.get(event.get("with"))
        if event.get("weekly"):
            text = WEEKLY.format(zone=WORLD["timezone"], start=start, **event)
            (scratch / "weekly.ics").write_text(text)
            desk.calendar.import_file(scratch / "weekly.ics")
            continue
        details = {name: event.get(name, "") for name in ("place", "note")}
        end = start + timedelta(minutes=event["minutes"])
        new = Appointment("", event["title"], start, end, contact_id=whom and whom.id, **details)
        assert desk.calendar.book(new)


@dataclass
class Call:
    """`replies[n]` is all that was said after the caller's nth turn, and [0] the greeting."""

    replies: list[list[Sentence]] = field(default_factory=lambda: [[]])
    actions: list = field(default_factory=list)
    outcome: str | None = None

    def reply(self, turn: int = -1) -> str:
        return " ".join(sentence.text for sentence in self.replies[turn])

    @property
    def text(self) -> str:
        return " ".join(map(self.reply, range(len(self.replies))))


def scripted(
    household: Household, caller: str, turns: Iterable[str | None], heard: Heard | None = None
) -> Call:
    """A turn is words, keys in brackets, or None for silence. After the last, they hang up.

    The caller lets a message or a note play, unless their turn begins with "!".
    """
    talk = Talk(household, "scripted", caller, moment(WORLD["now"]))
    dialogue, call, script = AssistantDialogue(talk).run(), Call(), list(turns)
    keys, resume, event = "", dialogue.send, None
    while True:
        try:
            action = resume(event)
        except StopIteration as end:
            call.outcome = end.value
            return call
        call.actions.append(action)
        call.replies[-1] += getattr(action, "prompts", [])
        resume, event = dialogue.send, isinstance(action, actions.TakeMessage) or None
        if isinstance(action, actions.Do):
            try:
                event = action.work()
            except Exception as error:
                resume, event = dialogue.throw, error
        if not isinstance(action, actions.Ask):
            continue
        cuts_in = bool(script and script[0] and script[0].startswith("!"))
        if not keys and action.wait is not None and not cuts_in:
            event = actions.Silence()
            continue
        if not keys:
            if not script:
                return call
            turn = script.pop(0)
            call.replies.append([])
            if not turn or not (turn := turn.removeprefix("!")).startswith("["):
                event = actions.Silence()
                if turn:
                    meaning = action.understand([turn])
                    event = actions.Said((turn,), meaning, 0 if cuts_in else None, heard)
                continue
            keys = turn.strip("[]")
        event, keys = actions.Pressed(keys[0]), keys[1:]
