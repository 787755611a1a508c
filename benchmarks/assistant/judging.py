"""Whether what the assistant said is the right answer to a question."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from benchmarks.assistant.world import OWNER_NUMBER, OWNER_PIN, WORLD, scripted
from brogue.dialogue.actions import Hear, HearWith
from brogue.dialogue.assistant.talk import Household

NOTHING = {"messages": {"no_messages"}, "appointments": {"no_appointments", "none_matching"}}
FREE = {True: "you_are_free", False: "you_are_busy"}


class _Untouched:
    """An inbox in which playing a message leaves it new for the next question."""

    def __init__(self, inbox: Any) -> None:
        self.find = inbox.find

    def mark_heard(self, message_id: int) -> None:
        pass


def owners_ear(household: Household) -> Hear:
    """How a call hears the owner once they have keyed their PIN."""
    call = scripted(household, OWNER_NUMBER, [f"[{OWNER_PIN}#]"])
    return [action.hear for action in call.actions if isinstance(action, HearWith)][-1]


def is_right(household: Household, question: Mapping[str, Any], words: str) -> tuple[bool, str]:
    """The owner asks `words`, which are `question` as it was heard. Also gives the reply."""
    desk = type("Desk", (), {**vars(household.desk), "inbox": _Untouched(household.desk.inbox)})
    call = scripted(replace(household, desk=desk), OWNER_NUMBER, [f"[{OWNER_PIN}#]", words or None])
    reply, names = call.reply(), {s.name.rpartition("/")[2] for s in call.replies[-1]}
    if question.get("asks"):
        return "do_you_mean" in names, reply
    if "do_you_mean" in names or question.get("says", "") not in reply:
        return False, reply
    if "free" in question:
        return FREE[question["free"]] in names, reply
    found = {
        "messages": {name for name, each in WORLD["messages"].items() if each["text"] in reply},
        "appointments": {each["title"] for each in WORLD["appointments"] if each["title"] in reply},
    }
    kind = "messages" if "messages" in question else "appointments"
    is_answer = bool(question[kind] or names & NOTHING[kind])
    return is_answer and found[kind] == set(question[kind]), reply
