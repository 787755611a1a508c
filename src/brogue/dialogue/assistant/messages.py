"""Messages: taking one, and searching and playing them for the owner."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from brogue.dialogue.actions import Dialogue, TakeMessage
from brogue.dialogue.assistant.clarifying import contact_of, span_in, when_in
from brogue.dialogue.assistant.desk import Desk
from brogue.dialogue.assistant.records import Contact, Message, MessageQuery, Proof, Span
from brogue.dialogue.assistant.request import Request
from brogue.dialogue.assistant.talk import Step, Talk, do
from brogue.dialogue.assistant.topics import message_query, wants_latest
from brogue.dialogue.assistant.wording import Phrase, Sentence
from brogue.errors import BrogueError

MOST_PLAYED = 20  # for one question
AROUND = timedelta(minutes=45)  # either side of "at three"
BETWEEN_SECONDS = 1.0  # after a message, in which to say "delete" or "again"


def take(talk: Talk) -> Dialogue:
    """The call ends here. The caller is told "saved" only once the audio is on the disk."""
    proof = talk.proof or (None if talk.was_asked_who else "number")
    yield from begin(talk.desk, talk.call_id, talk.caller, talk.contact, proof)
    yield from talk.say("leave_message" if talk.contact else "leave_name")
    is_saved = yield TakeMessage(talk.household.line.fallback.message_seconds)
    yield from talk.say("message_saved" if is_saved else "message_not_saved", "goodbye")
    return "voicemail" if is_saved else "unresolved"


def begin(
    desk: Desk, call_id: str, caller: str, sender: Contact | None, proof: Proof | None
) -> Step[None]:
    """A caller who went straight to the tone is filed by their number."""
    with suppress(BrogueError):  # The audio needs no database, and is filed once that is back.
        if not sender and proof == "number":
            found = yield from do(desk.contacts.with_number, caller)
            sender = found[0] if len(found) == 1 and found[0].group != "owner" else None
        yield from do(desk.inbox.begin, call_id, caller, sender, proof if sender else None)


def remind(talk: Talk) -> Step[None]:
    urgent = yield from do(talk.desk.inbox.find, MessageQuery(urgent=True), 5 * MOST_PLAYED)
    if urgent:
        talk.tell(Phrase("some_urgent", count=len(urgent)) if urgent[1:] else "one_urgent")


def search(talk: Talk, request: Request) -> Step[None]:
    when = when_in(talk, request, past=True)
    contact = yield from contact_of(talk, request.mention)
    span = yield from span_in(talk, when, minutes=0, past=True)
    if span and span.start == span.end:
        span = Span(span.start - AROUND, span.end + AROUND)
    query = replace(
        message_query(request, when.rest), contact_id=contact.id if contact else None, span=span
    )
    limit = 1 if wants_latest(when.rest) else MOST_PLAYED + 1
    found = yield from do(talk.desk.inbox.find, query, limit)
    if not found:
        talk.tell("no_messages")
        return talk.tell(*[Phrase("none_about", words=" ".join(query.topic))] * bool(query.topic))
    if len(found) > MOST_PLAYED:
        talk.tell(Phrase("many_messages", count=MOST_PLAYED))
    else:
        talk.tell(Phrase("some_messages", count=len(found)) if found[1:] else "one_message")
    urgent = yield from _play(talk, found[:MOST_PLAYED])
    if urgent and not talk.pending and (yield from talk.confirm("stop_reminding")):
        yield from do(talk.desk.inbox.acknowledge, urgent)
        talk.tell("acknowledged")
    return None


def acknowledge(talk: Talk, request: Request) -> Step[None]:
    """Each is named first, so that a misheard word cannot silence one that the owner never saw."""
    contact = yield from contact_of(talk, request.mention)
    query = MessageQuery(contact_id=contact.id if contact else None, urgent=True)
    if not (found := (yield from do(talk.desk.inbox.find, query, MOST_PLAYED))):
        talk.tell("no_messages")
    for message in found:
        question = Phrase("stop_reminding_of", name=message.name or Phrase("unknown_caller"))
        if not talk.pending and (yield from talk.confirm(question)):
            yield from do(talk.desk.inbox.acknowledge, [message.id])
            talk.tell("acknowledged")


def _play(talk: Talk, messages: list[Message]) -> Step[list[int]]:
    """The urgent ones among those that were heard out."""
    urgent = []
    for message in messages:
        sender = message.name or Phrase("unknown_caller")
        key = "urgent_from" if message.urgent else "message_from"
        heading = Phrase(key, name=sender, moment=message.received)
        answer = yield from talk.ask(heading, _content(talk, message), wait=BETWEEN_SECONDS)
        said = answer.intent if isinstance(answer, Request) else answer
        if said == "delete":
            if (yield from talk.confirm("delete_message")):
                yield from do(talk.desk.inbox.delete, message.id)
                talk.tell("deleted")
        elif not talk.cut_in:
            yield from do(talk.desk.inbox.mark_heard, message.id)
            urgent += [message.id] * message.urgent
        if isinstance(answer, Request) and said not in (None, "next", "delete", "okay", "yes"):
            talk.pending = None if said in ("stop", "no") else answer
            break
        if said == "*" or talk.pending:
            break
    return urgent


def _content(talk: Talk, message: Message) -> Sentence:
    """The recording, shown as its transcript. Without one, the transcript is read."""
    phrase = Phrase("verbatim", words=message.transcript or "...")
    sentence = talk.wording.sentence(phrase, "fr" if message.language == "fr" else "en")
    return replace(sentence, recording=message.audio)
