"""What a server does while it runs: logging, telling, learning and forgetting."""

import json

import openai
import pytest
from keypad_caller import KeypadCaller
from logged_calls import a_call
from prometheus_client.parser import text_string_to_metric_families
from serving import eventually


def route_of(server, text):
    return server.client.post("/v1/route/text", json={"text": text}).json()["route"]["label"]


def metric(server, name, **labels):
    families = text_string_to_metric_families(server.client.get("/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def test_a_call_is_shown_live_then_logged_counted_and_leaves_no_audio(server):
    before = metric(server, "brogue_routed_calls_total", route="billing")
    with KeypadCaller(server, "+442079460001") as caller:
        (live,) = eventually(lambda: server.get("/v1/calls", outcome="live"))
        assert (live["id"], metric(server, "brogue_live_calls")) == (caller.id, 1)
        caller.finish("2")
    call = server.get(f"/v1/calls/{caller.id}")
    assert (call["outcome"], call["route"], call["audio"]) == ("transferred", "billing", [])
    assert not list(server.folder.rglob("*.wav"))
    assert metric(server, "brogue_routed_calls_total", route="billing") == before + 1
    assert metric(server, "brogue_http_requests_total", endpoint="/v1/calls/{call_id}") >= 1
    exported = server.client.get("/v1/calls/export", params={"q": "020 7946 0001"}).text
    assert len(exported.splitlines()) == 2 and caller.id in exported


def test_the_webhook_is_signed_and_tried_again(server, receiver):
    with KeypadCaller(server) as caller:

        def attempts():
            return [each for each in receiver.received if caller.id.encode() in each[1]]

        receiver.refuse = lambda body: caller.id.encode() in body and not attempts()
        caller.finish()
    eventually(lambda: len(attempts()) == 2)
    (first, _, refused), (headers, body, _) = attempts()
    assert refused and first["webhook-id"] == headers["webhook-id"]
    assert json.loads(body)["data"] == server.get(f"/v1/calls/{caller.id}")
    # An outside implementation of Standard Webhooks.
    verify = openai.OpenAI(api_key="unused").webhooks.verify_signature
    verify(body, headers, secret=receiver.secret)
    with pytest.raises(openai.InvalidWebhookSignatureError):
        verify(body + b" ", headers, secret=receiver.secret)


def test_a_correction_applies_at_once_and_goes_when_its_caller_is_erased(server, log):
    said, alike = "My zorblax keeps humming at night", "the zorblax is humming again"
    log.save(call := a_call(said, caller="+442079460002"))
    assert "appointments" not in (route_of(server, said), route_of(server, alike))
    reply = server.client.post(
        "/v1/corrections", json={"call_id": call.id, "route": "appointments"}
    )
    assert reply.status_code == 201
    if not reply.json()["applied"]:
        eventually(lambda: route_of(server, said) == "appointments")
    assert route_of(server, said) == route_of(server, alike) == "appointments"
    assert route_of(server, "I was charged twice") == "billing"

    erased = server.brogue("erase", "020 7946 0002")
    assert "Erased 1 call(s), 1 correction(s)" in erased.stdout
    eventually(lambda: route_of(server, said) != "appointments")
    assert server.client.get(f"/v1/calls/{call.id}").status_code == 404
    again = server.brogue("erase", "020 7946 0002")
    assert again.returncode == 1 and "holds nothing of" in again.stderr


def test_routes_reload_and_a_broken_edit_keeps_the_old_ones(server):
    path = server.folder / "routes.yaml"
    original, asked = path.read_text(), "I need a taxi to the airport"
    path.write_text(
        f"{original}  taxis:\n    examples: [Book me a taxi, Send a cab to the airport]\n"
    )
    eventually(lambda: route_of(server, asked) == "taxis")

    for breaking, cause in [
        (lambda: path.write_text("routes: [\n"), "line 2"),
        (path.unlink, "no routes file"),
    ]:
        breaking()
        eventually(lambda cause=cause: cause in (server.get("/v1/routes")["problem"] or ""))
        assert route_of(server, asked) == "taxis"
        assert server.get("/health") == {"status": "degraded"}
        assert metric(server, "brogue_routes_broken") == 1

    path.write_text(original)
    eventually(lambda: server.get("/health") == {"status": "ok"})
    assert route_of(server, asked) != "taxis"


def test_a_port_in_use_is_named_in_one_line(server):
    taken = server.brogue("serve", "--port", server.url.rpartition(":")[2])
    assert taken.returncode == 1 and "already in use" in taken.stderr
    assert len(taken.stderr.splitlines()) == 1
