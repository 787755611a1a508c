"""Calls to fill a log with."""

from datetime import timedelta
from uuid import uuid4

from brogue.store.logged_call import LoggedCall, LoggedTurn
from brogue.store.tables import now


def a_call(*said, days_ago=0, **fields):
    turns = [LoggedTurn(0, "prompt", "Hello. How can I help?")]
    turns += [LoggedTurn(at, "speech", text) for at, text in enumerate(said, 2)]
    usual = {
        "id": uuid4().hex,
        "started": now() - timedelta(days=days_ago),
        "transport": "sip",
        "outcome": "transferred",
        "route": "billing",
        "request": " ".join(said),
        "turns": tuple(turns),
    }
    return LoggedCall(**usual | fields)
