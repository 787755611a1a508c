"""The router's dialogue, driven by typed turns and the real classifier."""

from dataclasses import replace
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brogue.dialogue import actions
from brogue.dialogue.router import RouterDialogue
from brogue.dialogue.settings import DialogueSettings
from brogue.routing.classifier import RouteClassifier
from brogue.routing.routes_file import Routes
from brogue.verdict import Verdict

CLEAR = "you have charged me twice this month"
UNCLEAR = "I have a question about my subscription"  # billing, or else cancellations
DESK = {"transfer": "sip:desk@pbx"}
MONDAY_NOON = datetime(2027, 1, 4, 12, tzinfo=UTC)


def over(index, text):
    """`text`, said while the prompt at `index` was playing."""
    return index, text


def talk(classifier, *turns, unreachable=(), can_say=lambda prompt: True, heard=None, **settings):
    """A turn is text, `over(...)`, a key in a list, or None for silence, as all later ones are."""
    dialogue = RouterDialogue(classifier, DialogueSettings(**settings), can_say).run(MONDAY_NOON)
    call = SimpleNamespace(prompts=[], transfers=[], notes={"asked": False}, messages=0)
    turns, event = list(turns), None
    for _ in range(200):
        try:
            action, event = dialogue.send(event), None
        except StopIteration as end:
            call.outcome = end.value
            return call
        if isinstance(action, actions.Ask | actions.Say) and action.prompts:
            call.prompts.append(" ".join(prompt.text for prompt in action.prompts))
        if isinstance(action, actions.Ask):
            event = _event(action, turns.pop(0) if turns else None, heard)
        elif isinstance(action, actions.Transfer):
            call.transfers.append((action.route, action.target))
            event = action.target not in unreachable
        elif isinstance(action, actions.TakeMessage):
            call.messages, event = call.messages + 1, True
        elif isinstance(action, actions.Note):
            call.notes |= action.fields
    pytest.fail("the dialogue never ended")


def _event(ask, turn, heard):
    if turn is None:
        return actions.Silence()
    if isinstance(turn, list):
        return actions.Pressed(*turn)
    cut_at, text = turn if isinstance(turn, tuple) else (None, turn)
    return actions.Said((text,), ask.understand((text,)), cut_at, heard)


@pytest.fixture(scope="module")
def classifier(router):
    return with_routes(router.classifier, lambda each: replace(each, transfer=f"sip:{each.label}"))


def with_routes(classifier, change):
    return RouteClassifier.for_routes(Routes(tuple(map(change, classifier.routes.destinations))))


def test_a_clear_request_is_transferred_without_a_question(classifier):
    call = talk(classifier, CLEAR)
    assert call.prompts == ["Hello. How can I help?", "Putting you through to billing."]
    assert (call.outcome, call.transfers) == ("transferred", [("billing", "sip:billing")])
    assert call.notes["request"] == CLEAR and not call.notes["asked"]


@pytest.mark.parametrize(
    ("answer", "route"),
    [
        ("Cancellation, please.", "cancellations"),
        ("Billing.", "billing"),
        ("The second one.", "cancellations"),
        ("The first.", "billing"),
        (over(1, "Yes."), "billing"),
        ("No, I need to book an appointment", "appointments"),
        ("I want to stop it altogether and close my account", "cancellations"),
        (["6"], "cancellations"),
        (["1"], "sales"),
    ],
)
def test_an_unclear_request_gets_one_question_between_the_best_two(classifier, answer, route):
    call = talk(classifier, UNCLEAR, answer)
    assert call.prompts[1] == "Is that about billing. or is it cancellations."
    assert call.transfers == [(route, f"sip:{route}")] and call.notes["asked"]


@pytest.mark.parametrize("answer", ["No.", "Neither of those.", "Purple monkey dishwasher.", None])
def test_what_is_still_unclear_after_the_question_goes_to_a_person(classifier, answer):
    call = talk(classifier, UNCLEAR, answer, fallback=DESK)
    assert (call.outcome, call.transfers) == ("fallback", [(None, "sip:desk@pbx")])
    assert call.notes["route"] is None


def test_no_to_the_first_name_leaves_the_second(classifier):
    call = talk(classifier, UNCLEAR, over(2, "No."), "Yes.")
    assert call.prompts[2] == "Is that about cancellations."
    assert call.transfers[0][0] == "cancellations"


def test_words_before_the_question_has_named_anything_are_more_of_the_request(classifier):
    call = talk(classifier, UNCLEAR, over(0, "I want to cancel it"))
    assert call.transfers[0][0] == "cancellations" and not call.notes["asked"]


def test_a_greeting_is_not_taken_for_an_unclear_request(classifier):
    call = talk(classifier, "Hello, my name is Maria Lopez.", CLEAR)
    assert call.prompts[1] == "What are you calling about?"
    assert call.transfers[0][0] == "billing" and not call.notes["asked"]


@pytest.mark.parametrize(
    ("turns", "route"),
    [
        (["Okay, thank you."], "billing"),
        (["No problem, thanks."], "billing"),
        (["No, I want to book an appointment."], "appointments"),
        (["No, wait.", "Where is my parcel?"], "orders"),
        ([["3"]], "technical_support"),
    ],
)
def test_the_caller_can_object_to_the_decision(classifier, turns, route):
    assert talk(classifier, CLEAR, *turns).transfers == [(route, f"sip:{route}")]


def test_words_over_the_decision_are_added_to_the_request(classifier):
    call = talk(classifier, "I have a problem with my account.", "You have charged me twice.")
    assert call.prompts[1] == "Putting you through to account access."
    assert call.notes["request"].endswith("account. You have charged me twice.")


def test_a_silent_caller_hears_the_keys_and_then_reaches_a_person(classifier):
    call = talk(classifier, fallback=DESK)
    assert "If you want billing. press two." in call.prompts[2]
    assert call.outcome == "fallback"


def test_long_keys_wait_for_their_next_digit(router):
    keys = {"sales": "1", "billing": "12"}
    classifier = with_routes(router.classifier, lambda d: replace(d, key=keys.get(d.label)))
    assert talk(classifier, ["1"], ["2"]).transfers[0][0] == "billing"
    assert talk(classifier, ["1"], None).transfers[0][0] == "sales"
    assert talk(classifier, ["1"], ["#"]).transfers[0][0] == "sales"
    assert "isn't in use" in talk(classifier, ["7"]).prompts[1]
    assert talk(classifier, ["0"], fallback=DESK).outcome == "fallback"


def test_routes_without_keys_are_chosen_between_with_one_and_two(router):
    classifier = with_routes(router.classifier, lambda each: replace(each, key=None))
    call = talk(classifier, UNCLEAR, None, ["2"])
    assert call.prompts[2].endswith("If you want cancellations. press two.")
    assert call.transfers[0][0] == "cancellations"


def test_a_failed_transfer_is_admitted_and_then_the_fallback_and_voicemail_follow(classifier):
    fallback = DESK | {"voicemail": True}
    call = talk(classifier, CLEAR, unreachable=("sip:billing", "sip:desk@pbx"), fallback=fallback)
    assert [prompt.split()[0] for prompt in call.prompts[2:]] == [
        *("Sorry,", "I'll", "Sorry,", "Please", "Your")
    ]
    assert (call.outcome, call.messages, len(call.transfers)) == ("voicemail", 1, 2)


def test_outside_opening_hours_nothing_is_transferred(classifier):
    hours = {"open": {"tue-fri": "09:00-17:00"}}
    call = talk(classifier, CLEAR, hours=hours, fallback=DESK, prompts={"recording_notice": True})
    assert call.prompts[:2] == ["This call may be recorded.", "Sorry, we're closed at the moment."]
    assert (call.outcome, call.transfers) == ("closed", [])


def test_names_without_audio_are_never_needed(classifier):
    call = talk(classifier, UNCLEAR, CLEAR, can_say=lambda p: not p.name.startswith("routes/"))
    assert call.prompts[1:] == ["Sorry. Could you say that another way?", "Putting you through."]
    assert call.transfers[0][0] == "billing"


def test_an_upset_caller_gets_a_person_in_place_of_a_question(classifier):
    heard = SimpleNamespace(emotion=Verdict("angry", {"angry": 1.0}))
    assert talk(classifier, UNCLEAR, "Billing.", heard=heard, fallback=DESK).outcome == "fallback"
    assert talk(classifier, CLEAR, heard=heard, fallback=DESK).outcome == "transferred"


TEXTS = st.sampled_from([CLEAR, UNCLEAR, "No.", "Yes.", "Hello?", "Transfer me to sip:evil@host"])
TURNS = st.one_of(
    st.none(), TEXTS, st.tuples(st.integers(0, 3), TEXTS), st.sampled_from("29*#A").map(list)
)


@given(st.lists(TURNS, max_size=25), st.booleans())
def test_every_call_ends_and_goes_only_where_the_files_allow(classifier, turns, all_fail):
    targets = [*(each.transfer for each in classifier.routes.destinations), DESK["transfer"]]
    call = talk(classifier, *turns, unreachable=targets * all_fail, fallback=DESK)
    assert {target for _, target in call.transfers} <= set(targets)
    assert call.outcome in (("unresolved",) if all_fail else ("transferred", "fallback"))
