"""Servers that are stopped, killed, or lose their database."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import httpx
from keypad_caller import KeypadCaller
from logged_calls import a_call
from serving import Server, eventually
from websockets.exceptions import WebSocketException

from brogue.store.call_log import CallLog, Search
from brogue.store.database import Database
from brogue.web.bookkeeper import Bookkeeper
from brogue.web.metrics import Metrics


def test_after_kill_9_the_log_opens_with_every_finished_call(tmp_path):
    finished = []

    def keep_calling():
        with suppress(WebSocketException, OSError):
            while True:
                with KeypadCaller(server) as caller:
                    finished.append(caller.finish()["call"])

    # With no config, and offline.
    with ThreadPoolExecutor(8) as pool, Server(tmp_path, env={"HF_HUB_OFFLINE": "1"}) as server:
        for _ in range(8):
            pool.submit(keep_calling)
        eventually(lambda: len(finished) >= 20)
        with KeypadCaller(server) as cut_off:
            eventually(lambda: server.client.get(f"/v1/calls/{cut_off.id}").is_success)
            server.process.kill()
    with closing(sqlite3.connect(tmp_path / "brogue.db")) as file:
        assert file.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    log = CallLog(Database(tmp_path / "brogue.db"))
    assert {call.id for call in log.find(Search(outcome="transferred"), 10_000)} >= set(finished)
    assert log.get(cut_off.id)


def test_calls_held_at_a_stop_are_logged_at_the_next_start(tmp_path):
    calls = CallLog(Database(tmp_path / "brogue.db"))
    stopping, starting = (Bookkeeper(calls, Metrics(), None) for _ in range(2))
    stopping.held.append(call := a_call("It is 4111 1111 1111 1111"))
    stopping.set_aside(tmp_path)
    (path,) = tmp_path.glob("*.json")
    assert "4111 1111" not in path.read_text()
    starting.recover(tmp_path)
    assert calls.get(call.id) == call.masked() and not path.exists()


def test_two_servers_on_one_postgresql(tmp_path, postgres, receiver):
    """One story, because each start costs seconds."""
    config = {
        "database": postgres.new_database(),
        "webhook": receiver.settings,
        "limits": {"idle_seconds": 300, "requests_per_minute": 100},
    }
    with ExitStack() as stack, ThreadPoolExecutor(2) as pool:

        def start(name):
            server = Server(tmp_path / name, config=config, env={"NO_PROXY": "127.0.0.1"})
            return stack.enter_context(server)

        one, other = pool.map(start, "ab")
        they_agree_on_cookies_and_corrections(one, other)
        a_call_outlasts_the_databases_absence(one, other, postgres, receiver)
        requests_are_limited_but_calls_are_not(other)
        sigterm_lets_a_call_finish(one, config, receiver)


def they_agree_on_cookies_and_corrections(one, other):
    cookie = httpx.get(f"{one.url}/login?token={one.token}", trust_env=False).cookies
    assert httpx.get(f"{other.url}/v1/calls", cookies=cookie, trust_env=False).is_success
    assert one.token not in one.link

    typed = {"text": "My zorblax keeps humming"}
    one.client.post("/v1/corrections", json=typed | {"route": "returns"}).raise_for_status()
    eventually(
        lambda: "returns" in other.client.post("/v1/route/text", json=typed).text[:70], pause=1
    )


def a_call_outlasts_the_databases_absence(one, other, postgres, receiver):
    with KeypadCaller(one) as caller:
        eventually(lambda: other.get("/v1/calls", outcome="live"), pause=1)
        postgres.stop()
        try:
            assert caller.finish()["outcome"] == "transferred"
            assert other.client.get("/v1/calls").status_code == 503
            eventually(lambda: one.get("/health") == {"status": "degraded"})
        finally:
            postgres.start()
    eventually(lambda: notices(receiver, caller.id))
    assert other.get(f"/v1/calls/{caller.id}")["outcome"] == "transferred"
    eventually(lambda: one.get("/health") == {"status": "ok"})
    assert len(notices(receiver, caller.id)) == 1


def requests_are_limited_but_calls_are_not(server):
    assert any(server.client.get("/v1/status").status_code == 429 for _ in range(201))
    with KeypadCaller(server) as caller:
        assert caller.finish()["outcome"] == "transferred"


def sigterm_lets_a_call_finish(server, config, receiver):
    with KeypadCaller(server) as caller:
        server.process.terminate()
        eventually(lambda: server.client.get("/health").status_code == 503)
        with KeypadCaller(server) as latecomer:
            assert latecomer.first["outcome"] == "busy"
        assert caller.finish()["outcome"] == "transferred"
    assert server.process.wait(60) == 0
    with closing(Database(config["database"])) as database:
        assert CallLog(database).get(caller.id).outcome == "transferred"
    eventually(lambda: notices(receiver, caller.id))
    assert "Traceback" not in server.log


def notices(receiver, call_id):
    return [body for headers, body, _ in receiver.received if headers["webhook-id"] == call_id]
