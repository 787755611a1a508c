"""Who is calling. Numbers can be forged and anyone can say yes, so only a PIN is proof."""

from collections.abc import Sequence
from functools import partial

from brogue.dialogue.actions import Deafen
from brogue.dialogue.assistant.clarifying import named_among
from brogue.dialogue.assistant.records import Contact, Proof
from brogue.dialogue.assistant.request import Request
from brogue.dialogue.assistant.talk import MOST_TRIES, Step, Talk, do
from brogue.dialogue.assistant.wording import Phrase

LONGEST_PIN = 12  # digits
NEXT_KEY_SECONDS = 4.0  # before a PIN counts as finished without the hash key


def recognise(talk: Talk, claimed: Sequence[Contact]) -> Step[None]:
    """Sets `talk.contact` if the number or the voice suggests one, and the caller agrees.

    A name alone suggests nothing, so a caller who has only that must key that contact's PIN.
    """
    whose = talk.heard and (yield from do(talk.household.ears.whose_voice, talk.heard))
    voiced = talk.directory.by_id.get(whose or 0)
    by_number = [contact for contact in talk.by_number if contact.group != "owner"]
    hinted: list[Contact] = [*by_number]
    if voiced and voiced.group != "owner":
        hinted = [voiced] if voiced in by_number else [*by_number, voiced]
    claimed = [contact for contact in claimed if contact.group != "owner"]
    if claimed:
        hinted = [contact for contact in hinted if contact in claimed]
    elif len(by_number) > 1 and voiced not in by_number:  # A household shares its line.
        answer = yield from talk.hear("who_is_it")
        hinted = list(named_among(hinted, answer)) if answer else []
    for contact in hinted[:2]:
        question = Phrase("are_you", name=contact.first_name)
        if (yield from talk.confirm(question, also=partial(_agrees, contact))):
            return (yield from _admit(talk, contact, "number" if contact in by_number else "voice"))
    if len(claimed) == 1 and not hinted and claimed[0].has_pin:
        yield from prove(talk, claimed[0])
    return None


def claims_to_be_owner(talk: Talk, request: Request) -> bool:
    """Where the owner shares a name with a contact, the number decides."""
    claimed = request.claim.contacts
    likely = [contact for contact in claimed if contact in talk.by_number] or claimed
    return [contact.group for contact in likely] == ["owner"]


def prove(talk: Talk, contact: Contact) -> Step[bool]:
    """Ask for the contact's PIN, unless it has been given in this call."""
    if talk.contact == contact and talk.proof == "pin":
        return True
    if not contact.has_pin:
        talk.tell("needs_pin")
        return False
    yield Deafen(True)
    try:
        is_right = yield from _try_pins(talk, contact)
    except Exception:
        yield Deafen(False)
        raise
    yield Deafen(False)
    if is_right:
        yield from _admit(talk, contact, "pin")
    return is_right


def _agrees(contact: Contact, answer: Request) -> bool:
    claimed = answer.claim.contacts
    return contact in claimed if claimed else answer.has("^(?:yes|yeah|oui)")


def _try_pins(talk: Talk, contact: Contact) -> Step[bool]:
    for _ in range(MOST_TRIES):
        pin, key = "", (yield from talk.ask("key_pin"))
        while isinstance(key, str) and key != "#" and len(pin) <= LONGEST_PIN:
            pin = "" if key == "*" else pin + key
            key = yield from talk.ask(wait=NEXT_KEY_SECONDS)
        if not pin:
            break
        if is_right := (yield from do(talk.desk.pins.check, contact.id, pin)):
            return True
        talk.tell("pin_locked" if is_right is None else "wrong_pin")
        if is_right is None:
            break
    return False


def _admit(talk: Talk, contact: Contact, proof: Proof) -> Step[None]:
    talk.contact, talk.proof = contact, proof
    yield from talk.tune(contact.id)
