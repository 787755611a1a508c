import re

import httpx
import pytest
from keypad_caller import KeypadCaller
from websockets.exceptions import InvalidStatus

from brogue.web.gate import COOKIE, GUESSES_PER_MINUTE


@pytest.fixture
def stranger(server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client:
        yield client


def test_it_listens_on_loopback_and_keeps_its_token_private(server):
    assert server.url.startswith("http://127.0.0.1:")
    token = server.folder / "token"
    assert token.read_text().strip() == server.token and token.stat().st_mode & 0o077 == 0
    assert len(server.token) >= 32


def test_every_endpoint_but_health_needs_the_token(server, stranger):
    paths = server.get("/openapi.json")["paths"] | {"/openapi.json": ["get"], "/": ["get"]}
    for path, methods in paths.items():
        for method in methods:
            headers = {"Authorization": f"Bearer {server.token[:-1]}", "Cookie": f"{COOKIE}=x"}
            reply = stranger.request(method, re.sub(r"\{\w+\}", "1", path), headers=headers)
            assert reply.status_code == (200 if path == "/health" else 401), path
    assert stranger.post("/v1/route", files={"file": bytes(1_000_000)}).status_code == 401
    assert stranger.post("/login", data={"token": "a" * 1_000_000}).status_code == 413
    assert stranger.get("/health").json() == {"status": "ok"}
    with pytest.raises(InvalidStatus), KeypadCaller(server, headers={"Authorization": "Bearer x"}):
        pass


def test_the_link_is_exchanged_for_a_cookie_that_signing_out_ends(server, stranger):
    assert "set-cookie" not in stranger.get("/login?token=wr%C3%B6ng").headers
    reply = stranger.get(server.link)
    assert (reply.status_code, reply.headers["location"]) == (303, "/")
    assert "HttpOnly" in reply.headers["set-cookie"] and "SameSite" in reply.headers["set-cookie"]
    cookie = stranger.cookies[COOKIE]
    assert stranger.get("/").status_code == stranger.get("/v1/calls").status_code == 200
    stored = b"".join(path.read_bytes() for path in server.folder.glob("brogue.db*"))
    assert cookie.encode() not in stored and server.token not in cookie + server.log
    stranger.post("/logout")
    assert stranger.get("/v1/calls", headers={"Cookie": f"{COOKIE}={cookie}"}).status_code == 401


def test_the_cookie_works_from_the_consoles_own_pages_only(server, stranger):
    stranger.get(server.link)
    for headers, status in [
        ({"Origin": server.url}, 200),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ]:
        reply = stranger.post("/v1/route/text", json={"text": "my bill"}, headers=headers)
        assert reply.status_code == status
    headers = {"Cookie": f"{COOKIE}={stranger.cookies[COOKIE]}", "Origin": "http://127.0.0.1:1"}
    with pytest.raises(InvalidStatus), KeypadCaller(server, headers=headers):
        pass


def test_wrong_tokens_are_slowed_without_shutting_out_the_right_one(server, stranger):
    through_proxy = {"X-Forwarded-For": "192.0.2.1"}  # Keeps the other tests' allowance whole.
    # Twice the limit, since a new minute may begin on the way.
    tries = range(2 * GUESSES_PER_MINUTE + 1)
    replies = [stranger.get("/v1/calls", headers=through_proxy) for _ in tries]
    assert {reply.status_code for reply in replies} == {401, 429}
    assert all(0 < int(reply.headers.get("retry-after", 1)) <= 60 for reply in replies)
    assert server.client.get("/v1/calls", headers=through_proxy).status_code == 200
