"""The owner's calls, as text."""

from datetime import timedelta

import pytest

from benchmarks.assistant.world import OWNER_NUMBER, OWNER_PIN, moment
from brogue.dialogue.assistant.records import Appointment, MessageQuery, Span

PIN = f"[{OWNER_PIN}#]"


@pytest.fixture
def owner(call):
    def place(*turns):
        made = call(OWNER_NUMBER, PIN, *turns)
        del made.replies[0]
        return made

    return place


def titles(desk, start, hours=1):
    span = Span(moment(start), moment(start) + timedelta(hours=hours))
    return [each.title for each in desk.calendar.during(span)]


def test_the_second_dialogue_of_the_thesis(owner, desk):
    made = owner("Did John leave any messages on Tuesday?", "No, that's all.")
    assert made.reply(1) == (
        "One message. From John Carter, yesterday at 3:10 in the afternoon. "
        "The computer has arrived. Thanks, Dad. Is there something else you want to know?"
    )
    assert made.outcome == "assisted"
    assert not [m for m in desk.inbox.find(MessageQuery(unheard=True), 20) if "Dad" in m.transcript]


def test_the_owner_may_call_from_any_phone(call):
    made = call("", "Did John leave any messages on Tuesday?", PIN)
    assert "PIN" in made.reply(1) and "The computer has arrived" in made.reply(2)
    assert "urgent" in call("", "[*]", PIN).reply()
    assert "urgent" in call("", "Hello, this is Robert.", PIN).reply()


def test_reminders_go_on_until_acknowledged(owner):
    assert owner("Urgent messages, please.", "No.").reply(0).startswith("You have 2 urgent")
    assert owner("Anything urgent from Priya?", "Yes.").reply(0).startswith("You have 2 urgent")
    made = owner("Stop reminding me.", "Yes.")
    assert made.reply(0).startswith("You have one urgent") and "Helen Wilson" in made.reply(1)
    assert owner().reply(0) == "How may I help you?"


def test_playback_can_be_skipped_stopped_and_deleted_from(owner, desk):
    made = owner("Who called yesterday?", "!Next.", "!Delete it.", "Yes.", "!Stop.")
    assert "Deleted." in made.reply(4) and "budget" in made.reply(4)
    unheard = " ".join(m.transcript for m in desk.inbox.find(MessageQuery(unheard=True), 20))
    assert "parcel" in unheard and "computer" not in unheard and "budget" in unheard


@pytest.mark.parametrize(
    ("question", "asked", "answer", "found"),
    [
        ("Did Sarah call?", "Sarah Lee, or Sarah Brown", "Brown.", "budget"),
        ("Did Sarah call?", "Sarah Lee, or Sarah Brown", "The first one.", "recipe"),
        ("Did Sarah call?", "Sarah Lee, or Sarah Brown", "[2]", "budget"),
        ("Did Tom Jones call?", "Tom Baker", "Yes.", "football"),
        ("Who called on Wednesday?", "3rd of March, or today", "Today.", "website"),
        (
            "What's on next Saturday?",
            "13th of March, or Saturday the 20th",
            "The 13th.",
            "Football",
        ),
        ("What's on Thursday the 16th?", "Tuesday the 16th of March, or", "Tuesday.", "Site"),
        ("Am I free on the 27th at eight?", "8 in the morning, or 8 in the", "Evening.", "party"),
        ("What's on the 31st of April?", "no such date", "The 6th of April.", "Eye test"),
    ],
)
def test_what_is_ambiguous_gets_a_question(owner, question, asked, answer, found):
    made = owner(question, answer)
    assert asked in made.reply(1) and found not in made.reply(1)
    assert found in made.reply(2)


def test_a_note_is_dictated_read_back_and_asked_after(owner, desk):
    made = owner("Tell John that I'm in a meeting.", "Yes.", "Did John get my note?")
    assert made.reply(1) == "For John Carter: I'm in a meeting. Shall I save it?"
    assert "has no PIN yet" in made.reply(2) and made.reply(3).startswith("Waiting for John")
    made = owner("Tell Tom that he can come.", "You can come.", "No.")
    assert "as you would say it" in made.reply(1) and "changed nothing" in made.reply(3)
    owner("Leave a note for the family.", "Dinner is at six.", "Yes.")
    assert [n.text for n in desk.notes.find()] == ["Dinner is at six."] * 3 + ["I'm in a meeting."]


def test_booking_asks_for_what_is_missing_and_reads_back(owner, desk):
    made = owner("Book tennis with Tom for an hour.", "Friday morning.", "Eight.", "Yes, book it.")
    assert [made.reply(1), made.reply(2)] == ["Which day?", "At what time?"]
    assert made.reply(3) == (
        "Shall I book Tennis with Tom Baker, Friday the 12th of March at 8 in the morning, "
        "until 9 in the morning?"
    )
    assert titles(desk, "2027-03-12 08:00") == ["Tennis"]


@pytest.mark.parametrize("answer", ["No.", "Yes, but at four.", "Thank you.", "Hmm, purple.", None])
def test_nothing_is_booked_without_a_plain_yes(owner, desk, answer):
    owner("Book tennis on Friday at ten.", answer, answer)
    assert not titles(desk, "2027-03-12 10:00", hours=7)


def test_a_slot_taken_during_the_read_back_is_not_booked_twice(household, owner, desk, monkeypatch):
    book, start = desk.calendar.book, moment("2027-03-12 10:00")

    def beaten(new):
        assert book(Appointment("", "Rival", start, start + timedelta(hours=1)))
        return book(new)

    monkeypatch.setattr(desk.calendar, "book", beaten)
    assert "just been taken" in owner("Book tennis on Friday at ten.", "Yes.").reply()
    assert titles(desk, "2027-03-12 10:00") == ["Rival"]


@pytest.mark.parametrize(
    ("request_", "start"),
    [
        ("Move the dentist to Friday at two.", "2027-03-12 14:00"),
        ("I need to move the dentist to Monday.", "2027-03-15 09:30"),
        ("Move tomorrow's 9:30 to a quarter to four.", "2027-03-11 15:45"),
        ("Reschedule the dentist from Thursday to the 17th at 11.", "2027-03-17 11:00"),
        ("Déplace le dentiste à vendredi à quatorze heures.", "2027-03-12 14:00"),
    ],
)
def test_moving(owner, desk, request_, start):
    made = owner(request_, "Yes.")
    assert titles(desk, start, 0.1) == ["Dentist"], made.text
    assert not titles(desk, "2027-03-11 09:30")


def test_cancelling_one_of_a_series_asks_which_and_leaves_the_rest(owner, desk):
    made = owner("Cancel yoga.", "The 19th.", "Yes.")
    assert made.reply(1).startswith("Do you mean Yoga, Friday the 12th")
    found = [titles(desk, f"2027-03-{day} 18:00") for day in (12, 19, 26)]
    assert found == [["Yoga"], [], ["Yoga"]]


def test_the_past_cannot_be_booked(owner):
    assert "has passed" in owner("Book tennis today at nine.").reply()
