from datetime import datetime

import pytest
from pydantic import ValidationError

from brogue.dialogue import answers
from brogue.dialogue.settings import HoursSettings, PromptSettings

HOURS = HoursSettings(
    timezone="Europe/London",
    open={"Mon-Fri": "9:00-12:30, 13:30-17:00", "saturday": "22:00-02:00"},
    holidays=["2027-12-27"],
)


@pytest.mark.parametrize(
    ("moment", "is_open"),
    [
        ("2027-01-04T09:00Z", True),
        ("2027-01-04T12:30Z", False),
        ("2027-01-04T08:30Z", False),
        ("2027-07-05T08:30Z", True),  # summer time
        ("2027-01-10T01:59Z", True),  # Saturday night runs into Sunday
        ("2027-01-10T02:00Z", False),
        ("2027-12-27T10:00Z", False),
    ],
)
def test_opening_hours(moment, is_open):
    assert HOURS.is_open(datetime.fromisoformat(moment)) == is_open


@pytest.mark.parametrize(
    ("section", "fields", "cause"),
    [
        (HoursSettings, {"open": {"weekdays": "09:00-17:00"}}, "not a day"),
        (HoursSettings, {"open": {"mon": "9am-5pm"}}, "not a span"),
        (HoursSettings, {"open": {"mon": "09:00-25:00"}}, "not a span"),
        (HoursSettings, {"timezone": "London"}, "not a time zone"),
        (PromptSettings, {"texts": {"greting": "Hi"}}, "no prompt 'greting'"),
        (PromptSettings, {"texts": {"greeting": "..."}}, "no words"),
    ],
)
def test_a_bad_setting_names_its_cause(section, fields, cause):
    with pytest.raises(ValidationError, match=cause):
        section(**fields)


@pytest.mark.parametrize(
    ("text", "chosen"),
    [
        ("Card arrival.", 0),
        ("It's the linking.", 1),
        ("My card.", None),
        ("Not card arrival.", None),
        ("The second one, please.", 1),
        ("The last payment on my statement was taken twice, I think.", None),
        ("", None),
    ],
)
def test_an_answer_must_tell_the_two_names_apart(text, chosen):
    assert answers.chosen_option(text, ["card arrival", "card linking"]) == chosen


def test_short_answers():
    assert all(map(answers.is_yes, ["Yes.", "Yeah, that's right.", "Oh yes please"]))
    assert all(map(answers.is_no, ["No.", "No, neither one.", "None of those, sorry"]))
    assert not any(map(answers.is_yes, ["Yes, I lost my card", "Yesterday"]))
    assert not any(map(answers.is_no, ["No money came out", "One."]))
    assert answers.is_unfinished("I would like to.")
    assert not answers.is_unfinished("Which account is it going to?")
