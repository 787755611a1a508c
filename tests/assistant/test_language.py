"""Days, times, names and the third person."""

from datetime import date, datetime
from string import Formatter
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brogue.dialogue.assistant.names import Directory
from brogue.dialogue.assistant.records import Contact
from brogue.dialogue.assistant.relay import third_person
from brogue.dialogue.assistant.settings import AssistantSettings
from brogue.dialogue.assistant.when import find_when, span_of, split_move
from brogue.dialogue.assistant.wording import PHRASES, Wording
from brogue.dialogue.assistant.words import normalised, words_of

TODAY = date(2027, 3, 10)  # a Wednesday
LONDON = ZoneInfo("Europe/London")


def when(text, language="en", past=False):
    return find_when(normalised(text, language), language, TODAY, past)


@pytest.mark.parametrize(
    ("text", "past", "days"),
    [
        ("on Tuesday", True, ["03-09"]),
        ("on Tuesday", False, ["03-16"]),
        ("Wednesday", False, ["03-10", "03-17"]),
        ("next Monday", False, ["03-15"]),
        ("last Monday", True, ["03-01", "03-08"]),
        ("the twenty-first of May", False, ["05-21"]),
        ("at 9 March 12th", False, ["03-12"]),
        ("May I have the 2nd", False, ["04-02"]),
        ("December 25", True, ["12-25"]),
        ("2027-06-01", False, ["06-01"]),
        ("25/12", False, ["12-25"]),
        ("in two weeks", False, ["03-24"]),
        ("30th of February", False, []),
    ],
)
def test_days(text, past, days):
    assert [f"{each.first:%m-%d}" for each in when(text, past=past).days] == days


@pytest.mark.parametrize(
    ("text", "language", "times"),
    [
        ("at 2.30 p.m.", "en", ["14:30"]),
        ("at 930am", "en", ["09:30"]),
        ("at nine oh five", "en", ["09:05"]),
        ("twenty past three", "en", ["15:20"]),
        ("ten to one", "en", ["12:50"]),
        ("at 12 am", "en", ["00:00"]),
        ("nine tonight", "en", ["21:00"]),
        ("at seven", "en", ["07:00", "19:00"]),
        ("from 7 to 9 pm", "en", ["19:00"]),
        ("the last one", "en", []),
        ("good morning", "en", []),
        ("à 17h45", "fr", ["17:45"]),
        ("à huit heures du soir", "fr", ["20:00"]),
        ("à une heure et quart", "fr", ["13:15"]),
        ("j'ai un message", "fr", []),
        ("un rendez-vous", "fr", []),
    ],
)
def test_times(text, language, times):
    assert [f"{h.start // 60:02}:{h.start % 60:02}" for h in when(text, language).hours] == times


@given(st.datetimes(datetime(2027, 3, 10), datetime(2029, 1, 1)), st.sampled_from(["en", "fr"]))
def test_a_moment_as_the_assistant_says_it_is_understood_again(moment, language):
    moment = moment.replace(hour=9 + moment.hour % 15, second=0, microsecond=0, tzinfo=LONDON)
    wording = Wording(AssistantSettings(owner="Al"), datetime(2027, 3, 10, tzinfo=LONDON))
    found = when(wording.text(moment, language), language)
    assert [span_of(d, h, LONDON).start for d in found.days for h in found.hours] == [moment]


PIECES = (
    "the 0 1 29th 31st 99 999 4/31 0/0 february next last since week weeks ago in monday at to "
)
PIECES += "from and half past quarter 12 23:59 24 am pm night for hours minutes 2099 le 0h mars à"


@given(st.lists(st.sampled_from(PIECES.split()), max_size=8), st.sampled_from(["en", "fr"]))
def test_no_words_break_the_reading_of_time(words, language):
    for found in split_move(normalised(" ".join(words), language), language, TODAY):
        assert all(each.first <= each.last for each in found.days or [])
        assert all(0 <= each.start < 24 * 60 for each in found.hours)


NAMES = ["Stephen Hale", "Will Young", "Bill Ng", "Sara Diaz", "Sarah Cole", "Zoë O'Brien"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Did Steven call?", ["Stephen Hale"]),
        ("Will I be free?", []),
        ("Did Will call?", ["Will Young"]),
        ("Anything about the bill?", []),
        ("did bill call", ["Bill Ng"]),
        ("Did Sarah call?", ["Sara Diaz", "Sarah Cole"]),
        ("Did Sarah Diaz call?", ["Sara Diaz"]),
        ("Anything from Zoe?", ["Zoë O'Brien"]),
        ("Did Margaret call?", []),
    ],
)
def test_names(text, names):
    directory = Directory([Contact(at, name, "friend") for at, name in enumerate(NAMES, 1)])
    assert [contact.name for contact in directory.find(text, "en").contacts] == names


@pytest.mark.parametrize(
    ("note", "pronoun", "told"),
    [
        ("I'm late, so don't wait for me.", "she", None),
        ("I'm late. Don't wait for me.", "she", "She is late. Don't wait for her."),
        ("I really need my keys.", "he", "He really needs his keys."),
        ("I don't know. I'll try.", "he", "He doesn't know. He will try."),
        ("I was out and I've eaten.", "they", "They were out and they have eaten."),
        ("I left it at 9 am.", "he", "He left it at 9 am."),
        ("I put it there.", "he", None),
        ("I saw Tom and he is fine.", "he", None),
        ("We are late.", "he", None),
        ('Say "I quit".', "he", None),
        ("I am out and call Mum.", "he", None),
    ],
)
def test_the_third_person_or_else_a_quotation(note, pronoun, told):
    assert third_person(note, "en", pronoun) == told


@pytest.mark.parametrize(
    ("note", "told"),
    [
        ("J'ai oublié mes clés.", "Elle a oublié ses clés."),
        ("Je ne peux pas, je t'appellerai.", "Elle ne peut pas, elle t'appellera."),
        ("Je m'excuse. Sache que j'attends.", "Elle s'excuse. Sache qu'elle attend."),
        ("Appelle-moi.", None),
    ],
)
def test_the_third_person_in_french(note, told):
    assert third_person(note, "fr", "she") == told


WORDS = ["I", "am", "need", "my", "not", "never", "call", "you", "and", "car", "at", "six", "."]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=10))
def test_relaying_invents_and_drops_nothing(words):
    back = {"he": "i", "is": "am", "needs": "need", "calls": "call", "his": "my"}
    if told := third_person(" ".join(words), "en", "he"):
        assert [back.get(word, word) for word in words_of(told)] == words_of(" ".join(words))


def test_both_languages_fill_the_same_slots():
    for name, texts in PHRASES.items():
        english, french = (
            {part[1] for part in Formatter().parse(t)} - {None} for t in texts.values()
        )
        assert english == french, name
