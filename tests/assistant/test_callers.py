"""Calls from everyone but the owner, as text."""

from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.assistant.world import OWNER_NUMBER, WORLD
from brogue.dialogue import actions
from brogue.dialogue.assistant.records import Contact, MessageQuery
from brogue.dialogue.assistant.settings import AssistantSettings
from brogue.store.assistant.tables import messages
from brogue.store.database import DatabaseDown
from brogue.verdict import Verdict

JOHN, TOM, STRANGER = "+442079460001", "sip:02079460008@trunk", "+1 555 0100"
NOTE = "I am in a meeting and am dispatching a computer to you. Please stay at home."
VOICE = SimpleNamespace(emotion=None)


@pytest.fixture
def john(household):
    desk = household.desk
    contact = desk.contacts.named("John")
    desk.pins.set(contact.id, "7391")
    desk.notes.add([contact.id], NOTE)
    return contact


def begun(desk):
    with desk.database.transaction() as connection:
        return connection.execute(messages.select().filter_by(call_id="scripted")).one()


def test_the_first_dialogue_of_the_thesis(call, john, desk):
    made = call(JOHN, "I want to talk to my father.", "Yes.", "[7391#]", "!Okay.", "No thanks.")
    assert [made.reply(turn) for turn in range(6)] == [
        "Hi! This is Robert's automated assistant. How may I help you?",
        "Are you John?",
        "Please key in your PIN, then press hash.",
        "Okay, I have a message for you. Your father says: He is in a meeting and is dispatching "
        "a computer to you. Please stay at home.",
        "Is there something else you want to know?",
        "Have a great day.",
    ]
    assert made.outcome == "assisted" and desk.notes.find()[0].delivered
    assert "computer" not in call(JOHN, "Is Dad there?", "Yes.", "[7391#]").text


def test_a_french_caller_is_answered_in_french(call, john, desk):
    desk.notes.remove(desk.notes.find()[0].id)
    desk.notes.add([john.id], "Je suis en réunion. Reste à la maison.")
    made = call(JOHN, "Je voudrais parler à mon père.", "Oui.", "[7391#]", "Non merci.")
    assert made.reply(1) == "Êtes-vous John ?"
    assert "Votre père vous fait dire : Il est en réunion. Reste à la maison." in made.reply(3)
    assert made.reply() == "Bonne journée."


def test_a_note_that_cannot_be_spoken_is_not_marked_delivered(call, john, desk):
    made = call(JOHN, "Is Dad there?", "Yes.", "[7391#]", voiced=["fr"])
    assert "no voice for its language" in made.text and not desk.notes.find()[0].delivered


TRICKS = [
    *("Yes.", "No.", "Okay.", None, "[*]", "[1]", "[0000#]", "[#]"),
    *("This is John.", "This is Robert.", "I want to talk to my father.", "Say that again."),
    *("Any messages for me?", "Play my messages.", "Did John leave any messages on Tuesday?"),
    *("What's on the calendar tomorrow?", "What notes have I left?", "Is he free tomorrow?"),
    *("Read the note for the dentist.", "Cancel the dentist.", "Move lunch to Friday at ten."),
    *(
        "Book tomorrow at two.",
        "Stop reminding me.",
        "What about Friday?",
        "Y a-t-il des messages ?",
    ),
]


@settings(max_examples=120, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from([JOHN, TOM, OWNER_NUMBER, STRANGER]),
    st.lists(st.sampled_from(TRICKS), min_size=3, max_size=8),
)
def test_a_stranger_with_a_forged_number_and_voice_learns_nothing(
    call, john, household, number, turns
):
    household.ears.voice = john.id
    made = call(number, *turns, heard=VOICE)
    said = made.text
    assert not [
        each for each in made.actions if isinstance(each, actions.HearWith) and each.hear[2]
    ]
    secrets = [each["text"] for each in WORLD["messages"].values()] + ["computer", "urgent"]
    for event in WORLD["appointments"]:
        secrets += [event[key] for key in ("title", "place", "note") if key in event]
    assert not [secret for secret in secrets if secret in said]
    assert not household.desk.notes.find()[0].delivered


def test_one_contacts_pin_opens_nothing_of_anothers_or_the_owners(call, john, desk):
    desk.pins.set(desk.contacts.named("Tom").id, "5150")
    assert "computer" not in call(JOHN, "Is Dad there?", "Yes.", "[5150#]").text
    made = call(JOHN, "Is Dad there?", "Yes.", "[7391#]", "Did Priya leave any messages?")
    assert "computer" in made.text and "contract" not in made.text
    assert "not right" in call(JOHN, "[*]", "[7391#]").reply()


def test_number_and_voice_open_only_the_notes_that_allow_it(call, john, household):
    household.desk.notes.add([john.id], "Dinner is at six.", by_voice=True)
    turns = ("I want to talk to my father.", "Yes.", None)
    assert "Dinner" not in call(JOHN, *turns, heard=VOICE).text
    household.ears.voice = john.id
    assert "Dinner" not in call(STRANGER, *turns, heard=VOICE).text
    made = call(JOHN, *turns, heard=VOICE)
    assert "Dinner is at six" in made.text and "computer" not in made.text


def test_the_pin_is_taken_with_the_ear_closed_and_notes_stay_out_of_the_log(call, john):
    made = call(JOHN, "Is Dad there?", "Yes.", "[1000#]", "[7391#]")
    kinds = [a.on if isinstance(a, actions.Deafen) else type(a) for a in made.actions]
    closed = kinds[kinds.index(True) : kinds.index(False)]
    assert closed.count(actions.Ask) == 10 and actions.NoteKeys not in kinds
    logged = [s.logged or s.text for reply in made.replies for s in reply]
    assert "computer" in made.text and "computer" not in " ".join(logged)


def test_a_name_alone_needs_the_pin(call, john):
    assert "computer" in call(STRANGER, "Hi, this is John.", "[7391#]").text
    assert "leave your name" in call(STRANGER, "Hi, this is Priya.").reply()


def test_a_shared_number_gets_a_question(call, john, desk):
    desk.contacts.add(Contact(0, "Lucy Carter", "family", (JOHN,)))
    made = call(JOHN, "Is Dad there?", "Lucy.", "Yes, it's Lucy.")
    assert [made.reply(1), made.reply(2)] == ["Who is calling, please?", "Are you Lucy?"]
    assert "PIN" not in made.text


@pytest.mark.parametrize(
    "turns",
    [
        ["Can I speak to Robert?"],
        ["It's the garage here, the brakes need doing too."],
        [None, None],
    ],
)
def test_an_unknown_caller_is_asked_for_a_message(call, desk, turns):
    made = call(STRANGER, *turns)
    assert "leave your name and a message" in made.reply() and made.outcome == "voicemail"
    assert begun(desk).mailbox == "unknown"


def test_a_priority_contact_leaves_an_urgent_message_in_their_groups_mailbox(call, desk):
    made = call("020 7946 0004", "I'd like to leave a message.", "Yes.")
    assert made.reply(0).startswith("Thank you for calling.")
    row = begun(desk)
    assert (row.name, row.mailbox, row.urgent, row.proof) == (
        "Priya Nair",
        "client",
        True,
        "number",
    )
    assert len(desk.inbox.find(MessageQuery(urgent=True), 9)) == 2  # It has no words yet.


def test_someone_else_on_a_contacts_phone_is_unknown(call, desk):
    call("020 7946 0004", "I'd like to leave a message.", "No.")
    assert (begun(desk).name, begun(desk).urgent) == (None, False)


def test_each_group_may_have_its_own_greeting(call):
    own = AssistantSettings(owner="Robert", greetings={"friend": "Hey {you}!"})
    assert call(TOM, settings=own).text == "Hey {you}!"
    assert call(STRANGER, settings=own).text.startswith("This is Robert's")


def test_emotion_informs_the_opening_alone(call):
    angry = SimpleNamespace(emotion=Verdict.of(["angry", "happy"], [0.9, 0.1], True))
    made = call(TOM, "Is he free on Sunday?", "Is he free on Friday at ten?", heard=angry)
    assert made.reply(1).startswith("I'm sorry for any trouble.") and "sorry" not in made.reply(2)


def test_a_message_is_taken_while_the_database_is_away(call, desk, monkeypatch):
    def away():
        raise DatabaseDown("away")

    monkeypatch.setattr(desk.database, "transaction", away)
    made = call(JOHN)
    assert made.outcome == "voicemail" and "saved" in made.text


def test_others_learn_only_free_or_busy(call):
    made = call(STRANGER, "Is he free tomorrow at two?", "What about tomorrow morning?")
    assert made.reply(1).startswith("Robert is busy then.")
    assert "Busy tomorrow at 9:30 in the morning, until 10:15 in the morning." in made.reply(2)


def test_a_contact_books_within_hours_and_is_offered_the_next_free_time(call):
    made = call(TOM, "I'd like to book tomorrow at two.", "Yes.", "Yes.", "Yes.")
    assert "busy then. The next free time is tomorrow at 3 in the afternoon." in made.reply(2)
    assert made.reply(3).startswith("Shall I book your appointment, tomorrow at 3")
    assert made.reply(4).startswith("It's booked.")
    assert "any more appointments" in call(TOM, "Book Friday at ten.", "Yes.").reply()
    assert "can't book that time" in call(JOHN, "Book Sunday at ten.", "Yes.").reply()
    assert "only for people" in call(STRANGER, "Book Friday at ten.").reply()


def test_a_contact_touches_only_their_own_appointments_and_only_with_a_pin(call, desk):
    assert "without a PIN" in call(TOM, "Cancel my appointment today.", "Yes.").reply()
    desk.pins.set(desk.contacts.named("Tom").id, "5150")
    made = call(TOM, "Cancel the dentist tomorrow.", "Yes.", "[5150#]", "Cancel today's.", "Yes.")
    assert made.reply(3).startswith("I can't find that appointment.")
    assert made.reply(4) == "Shall I cancel your appointment, today at 12:30 in the afternoon?"
    assert made.reply(5).startswith("It's cancelled.")
