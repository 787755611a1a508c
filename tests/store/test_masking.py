import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from logged_calls import a_call

from brogue.store.callers import same_caller
from brogue.store.logged_call import LoggedTurn
from brogue.store.masking import MASK, mask_cards, mask_turns

NAMES = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


@pytest.mark.parametrize(
    "number",
    [
        "4111111111111111",
        "4111-1111-1111-1111",
        "4,111,111,111,111,111",
        "3782 822463 10005",
        "4222222222222",
        "\uff14\uff12" * 8,
        "Four one one one, one one one one. One one one one, um, one one one one",
        "forty-two forty-two, forty-two forty-two, twelve fifteen, and then ninety oh six",
        "four triple one, double five double oh, triple seven nine, double two double three",
        "4539 one four eight eight 0343 six for six seven",
        "four thousand one hundred eleven 1111 1111 eleven hundred",
        "quatre neuf sept zéro, dix onze, douze treize, quarante-deux trente et un",
    ],
)
def test_a_card_number_is_hidden_however_it_is_said(number):
    assert mask_cards(f"My card is {number}, thanks.") == f"My card is {MASK}, thanks."


@pytest.mark.parametrize(
    "text",
    [
        "Call me on +44 20 7946 0018",
        "It's 020 7946 0018, that's 020 7946 0018.",
        "oh two oh seven nine four six double oh one eight",
        "Order 123456, and my phone is 415 555 0100",
        "I paid $1,250.99 on 12 March 2026 for two of them",
        "I want to pay for one too",
        "",
    ],
)
def test_other_numbers_are_kept(text):
    assert mask_cards(text) == text


def test_groups_of_four_are_hidden_through_talk():
    said = "4111 1111, hang on, let me see, 1111 1111"
    assert mask_cards(said) == f"{MASK}, hang on, let me see, {MASK}"


@given(
    st.lists(st.tuples(st.integers(0, 9), st.booleans()), min_size=13, max_size=19),
    st.sampled_from([" ", ", ", "-", ". ", " uh "]),
    st.integers(0, 19),
)
def test_no_digit_is_left_wherever_a_turn_ends(digits, separator, cut):
    words = [NAMES[digit] if spoken else str(digit) for digit, spoken in digits]
    turns = [f"Card {separator.join(words[:cut])}", f"{separator.join(words[cut:])} please"]
    masked = " ".join(mask_turns(turns))
    assert not re.search("|".join([r"\d", *NAMES]), masked)
    assert masked.startswith("Card") and masked.endswith("please")


def test_a_number_is_hidden_across_prompts_keys_and_the_request():
    turns = (
        LoggedTurn(1, "speech", "My card is 4111 1111"),
        LoggedTurn(2, "prompt", "Press one for the first, or two for the second."),
        *(LoggedTurn(3, "key", key) for key in "22223333"),
    )
    call = a_call(turns=turns, request=turns[0].text).masked()
    assert [turn.text for turn in call.turns] == [f"My card is {MASK}", turns[1].text, MASK]
    assert call.request == f"My card is {MASK}"


def test_a_live_call_hides_what_may_become_a_card_number():
    assert a_call("It is 4111", outcome="live").masked().transcript == f"It is {MASK}"
    assert a_call("It is 4111").masked().transcript == "It is 4111"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("+44 20 7946 0018", "020 7946 0018", True),
        ("+442079460018", "00442079460018", True),
        ("442079460018", "(020) 7946-0018", True),
        ("+44 (0)20 7946 0018", '"Jo" <sip:+442079460018@pbx:5060;user=phone>', True),
        ("(415) 555-0100", "tel:+14155550100", True),
        ("+442079460018", "+332079460018", False),
        ("+14155550100", "555 0100", False),
        ("+442079460018", "+442079460019", False),
        ("Alice", "sip:alice@pbx", True),
        ("sip:alice@pbx", "sip:alice@elsewhere", False),
        ("sip:100@pbx", "100", True),
        ("100", "1100", False),
        ("", "", False),
        ("%", "alice", False),
    ],
)
def test_a_caller_is_known_however_written(one, other, same):
    assert same_caller(one, other) == same_caller(other, one) == same
