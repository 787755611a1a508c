import csv
import io
import json
from dataclasses import replace
from datetime import timedelta

import numpy as np
from logged_calls import a_call
from sqlalchemy import select, update

from brogue.store import call_log
from brogue.store.call_log import Search
from brogue.store.corrections import Corrections
from brogue.store.export import as_csv, as_json_lines
from brogue.store.outbox import Outbox
from brogue.store.statistics import Group, summarise
from brogue.store.tables import calls, metadata, now


def test_a_call_comes_back_as_it_was_saved(log):
    call = a_call("Ça va 🙂", route_probabilities={"z": 0.9, "a": 0.1}, audio=("message",))
    log.save(call)
    assert log.get(call.id) == call
    assert list(log.get(call.id).route_probabilities) == ["z", "a"]
    assert log.get("other\0") is None


def test_text_that_a_database_would_refuse_is_still_logged(log):
    log.save(call := a_call("a\0b \ud800", caller="x\0y"))
    assert (log.get(call.id).caller, log.get(call.id).transcript) == ("xy", "ab ?")


def test_no_table_holds_a_card_number(database, log):
    log.save(call := a_call("My card is 4539 1488", "0343 6467"), notice=repr)
    Corrections(database).add("card 4539 1488 0343 6467 is lost", "billing", call)
    with database.transaction() as connection:
        rows = [[*row] for t in metadata.sorted_tables for row in connection.execute(select(t))]
    assert repr(rows).lower().count("my card is") == 5
    assert "4539 1488" not in repr(rows) and "0343 6467" not in repr(rows)


def test_search(log):
    late = a_call("My PARCEL is late, École Street", caller="+442079460018", route="orders")
    refund = a_call("I want 100% back for the parcel", days_ago=2, outcome="voicemail")
    log.save_all([refund, late])

    def found(**search):
        return log.find(Search(**search), 10)

    assert found() == found(q="parcel") == [late, refund]
    assert found(q="late école") == found(q="020 7946 0018") == found(route="orders") == [late]
    assert found(q="%") == found(outcome="voicemail") == found(q=refund.id) == [refund]
    assert found(since=now() - timedelta(days=1)) == [late]
    assert found(until=now() - timedelta(days=1)) == found(before=late.id) == [refund]
    assert found(q="' OR 1=1 --") == found(q="p_rcel") == found(q="hello") == []


def test_paging_loses_and_doubles_nothing_among_calls_of_one_moment(log, monkeypatch):
    monkeypatch.setattr(call_log, "EXPORT_PAGE", 4)
    moment = now()
    log.save_all(many := [a_call(started=moment - timedelta(seconds=n // 5)) for n in range(13)])
    assert sorted(c.id for page in log.every(Search()) for c in page) == sorted(c.id for c in many)


def test_a_late_snapshot_does_not_undo_the_end_of_a_call(database, log):
    call = a_call("my bill")
    for state in (replace(call, outcome="live"), call, replace(call, outcome="live"), call):
        log.save(state, notice=repr if state is call else None)
        assert log.get(call.id).outcome in ("live", "transferred")
    assert log.get(call.id) == call
    outbox = Outbox(database)
    assert outbox.claim().id == call.id
    assert outbox.claim() is None


def test_a_live_call_whose_server_has_gone_is_marked_interrupted(database, log):
    log.save_all([lost := a_call(outcome="live"), going := a_call(outcome="live")])
    with database.transaction() as connection:
        stale = update(calls).values(updated=now() - 2 * call_log.LOST_AFTER)
        connection.execute(stale.where(calls.c.id == lost.id))
    log.mark_interrupted()
    assert (log.get(lost.id).outcome, log.get(going.id).outcome) == ("interrupted", "live")


def test_statistics_agree_with_counting_by_hand(database, log):
    delays = np.random.default_rng(0).integers(300, 2500, 40)
    since = now() - timedelta(hours=3.5)
    many = [
        a_call(
            "my bill",
            started=since + timedelta(hours=n % 4, minutes=10),
            reply_ms=float(delay),
            asked=n < 10,
            accent="indian" if n % 2 else None,
        )
        for n, delay in enumerate(delays)
    ]
    others = [a_call(outcome="busy", route=None), a_call(outcome="live"), a_call(days_ago=1)]
    log.save_all(many + others)
    Corrections(database).add("my bill", "sales", many[0])
    Corrections(database).add("my bill", "billing", many[1])  # This one only confirms.
    summary = summarise(database, since, 3600)
    assert summary.timeline == [10, 10, 10, 11]
    assert summary.outcomes == [Group("transferred", 40, 30, 10, 1), Group("busy", 1, 0, 0, 0)]
    assert summary.accents == [Group(None, 21, 15, 5, 1), Group("indian", 20, 15, 5, 0)]
    quantiles = np.quantile(delays, [0.5, 0.95], method="inverted_cdf")
    assert [summary.reply.median_ms, summary.reply.p95_ms] == list(quantiles)
    assert summary.reply.bars == list(np.bincount(np.minimum(delays // 100, 19)))
    assert summarise(database, now(), 3600).reply.median_ms is None


def test_in_an_export_a_callers_text_stays_text():
    call = a_call('=1+1, "yes"\nno', caller="@cmd")
    (row,) = csv.DictReader(io.StringIO("".join(as_csv([[call]])).removeprefix("\ufeff")))
    assert (row["id"], row["caller"], row["request"]) == (call.id, "'@cmd", f"'{call.request}")
    assert json.loads("".join(as_json_lines([[call]])))["request"] == call.request
