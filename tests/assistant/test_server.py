"""A real server made by `brogue init --assistant`: its commands, endpoints, reminders and pages."""

import json
import re
import socket
import threading
import time
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import yaml
from browser import browser  # noqa: F401
from serving import Server, eventually

from brogue.cli.main import main
from brogue.dialogue.assistant.records import Contact
from brogue.store.assistant.contacts import OWNER_ID
from brogue.store.tables import now
from brogue.web.assistant.setup import open_desk
from brogue.web.config_file import load_config

API = "/v1/assistant"
SPEECH = Path(__file__).parent / "speech"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def received():
    """A webhook's receiver and a mail server, both on loopback."""
    smtp = pytest.importorskip("aiosmtpd.controller")
    got = {"hooks": [], "mail": []}

    class Hook(BaseHTTPRequestHandler):
        def do_POST(self):
            got["hooks"].append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            self.send_response(204)
            self.end_headers()

    class Mail:
        async def handle_DATA(self, server, session, envelope):
            got["mail"].append(envelope.content.decode())
            return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as free:
        got["smtp"] = free.getsockname()[1]
    mail, hooks = (
        smtp.Controller(Mail(), "127.0.0.1", got["smtp"]),
        HTTPServer(("127.0.0.1", 0), Hook),
    )
    got["url"] = f"http://127.0.0.1:{hooks.server_port}/"
    mail.start()
    threading.Thread(target=hooks.serve_forever, daemon=True).start()
    yield got
    mail.stop()
    hooks.shutdown()
    hooks.server_close()


@pytest.fixture(scope="module")
def server(tmp_path_factory, received):
    folder = tmp_path_factory.mktemp("assistant")
    assert main(["init", "--assistant", "--owner", "Robert", str(folder)]) == 0
    config = yaml.safe_load((folder / "brogue.yaml").read_text())
    config = {name: value for name, value in config.items() if value and name != "sip"}
    config["hours"]["timezone"] = "Europe/Paris"
    config["webhook"] = {"url": received["url"], "secret": "a-secret-for-the-tests"}
    mail = {
        "to": "me@example.com",
        "host": "127.0.0.1",
        "port": received["smtp"],
        "security": "none",
    }
    config["assistant"] |= {"mail": mail, "remind_minutes": 0.01, "french_voice": "none"}
    with Server(folder, config=config) as running:
        running.desk = open_desk(load_config(folder / "brogue.yaml"))
        yield running


def leave(server, name, text, days_ago=0, priority=False):
    contact = server.desk.contacts.add(Contact(0, name, "client", priority=priority))
    server.desk.inbox.begin(f"call{contact.id}", "", contact, "number", now() - timedelta(days_ago))
    server.desk.inbox.complete(f"call{contact.id}", text, "en")


def test_init_gives_a_pin_once_and_the_commands_share_its_config(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["init", "--assistant", "--owner", "Zoë: #1"]) == 0
    pin = re.search(r"PIN is (\d{6})", capsys.readouterr().out)[1]
    (tmp_path / "people.csv").write_text("name,phone\nAnn Lee,0123456789\n")
    assert main(["assistant", "import", "people.csv", "--group", "client"]) == 0
    assert main(["backup", "all.zip"]) == 0 and main(["backup", "all.zip"]) == 1
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    assert main(["restore", "../all.zip"]) == 0 and main(["assistant", "contacts"]) == 0
    assert re.search(r"Zoë: #1 +owner +PIN\nAnn Lee +client +0123456789", capsys.readouterr().out)
    assert open_desk(load_config(tmp_path / "elsewhere/brogue.yaml")).pins.check(OWNER_ID, pin)
    assert pin not in (tmp_path / "brogue.yaml").read_text()


def test_it_says_that_french_has_no_voice_and_opens_to_the_token_alone(server):
    assert "no French voice" in server.log
    paths = {p: ways for p, ways in server.get("/openapi.json")["paths"].items() if API in p}
    assert len(paths) > 10
    for path, methods in paths.items():
        for method in methods:
            reply = server.client.request(
                method, re.sub("{.*}", "1", path), headers={"Authorization": ""}
            )
            assert reply.status_code == 401


def test_reminders_repeat_by_webhook_and_mail_until_acknowledged(server, received):
    leave(server, "Priya Nair", "The secret deal is off.", priority=True)
    eventually(lambda: len(received["hooks"]) >= 2 and len(received["mail"]) >= 2)
    assert received["hooks"][0]["type"] == "message.urgent"
    assert "Subject: Urgent message from Priya Nair" in received["mail"][0]
    assert "secret" not in str(received["hooks"] + received["mail"])
    (message,) = server.get(f"{API}/messages", urgent=True)["messages"]
    server.client.post(f"{API}/messages/{message['id']}/acknowledge").raise_for_status()
    time.sleep(0.7)
    assert not server.desk.inbox.claim_reminders(timedelta(0))
    assert not server.get(f"{API}/messages", urgent=True)["messages"]


def test_a_typed_search_by_caller_day_and_topic(server):
    leave(server, "Sarah Lee", "The invoices are late.", days_ago=3)
    leave(server, "Sarah Brown", "A meeting about invoice 4471.")

    def senders(text):
        return [each["name"] for each in server.get(f"{API}/messages", q=text)["messages"]]

    assert senders("invoice") == ["Sarah Brown", "Sarah Lee"]
    assert senders("Did Sarah Lee say anything about an invoice?") == ["Sarah Lee"]
    assert senders("invoice 3 days ago") == ["Sarah Lee"]
    assert senders("meeting") == senders("4471") == senders("invoice 4471") == ["Sarah Brown"]
    assert server.get(f"{API}/messages", q="sarah")["question"].startswith("Do you mean Sarah")
    assert not senders("'; DROP TABLE messages; --")


def test_a_voice_is_enrolled_only_with_consent_and_enough_speech(server, samples):
    files = [("files", (path.name, path.read_bytes())) for path in sorted(samples.values())]

    def enrol(files, consent):
        path = f"{API}/contacts/{OWNER_ID}/voice"
        return server.client.put(path, files=files, data={"consent": consent})

    assert "consent" in enrol(files, False).text
    assert "s of speech" in enrol([("files", (SPEECH / "yes.wav").read_bytes())], True).text
    assert not server.get(f"{API}/voices")
    assert enrol(files, True).is_success and server.desk.contacts.get(OWNER_ID).is_enrolled
    server.client.delete(f"{API}/contacts/{OWNER_ID}/voice").raise_for_status()
    assert not server.get(f"{API}/voices")


def test_the_pages_do_their_jobs_and_keep_text_as_text(server, browser, tmp_path):  # noqa: F811
    def visit(page):
        browser.get(f"{server.url}/#/{page}")
        eventually(lambda: browser.find_elements("css selector", f"main #{page}"))

    def submit(**fields):
        for name, value in fields.items():
            field = browser.find_element("name", name)
            browser.execute_script("arguments[0].value = arguments[1]", field, value)
        browser.find_element("css selector", "main form .primary").click()

    def shows(text):
        eventually(lambda: text in browser.find_element("tag name", "body").text, 20)

    browser.set_window_size(1280, 1000)
    browser.get(f"{server.url}/login?token={server.token}")
    visit("contacts")
    submit(name=f"Jo {MARKUP}", numbers="020 7946 0001", calls_owner="father", pin="7391")
    shows("020 7946 0001")
    jo = server.desk.contacts.named("Jo")
    assert server.desk.pins.check(jo.id, "7391")
    (tmp_path / "a.vcf").write_text("BEGIN:VCARD\nVERSION:3.0\nFN:Kim Ito\nTEL:123\nEND:VCARD\n")
    browser.find_element("css selector", "[type=file]").send_keys(str(tmp_path / "a.vcf"))
    shows("Kim Ito")
    visit("notes")
    submit(to=str(jo.id), text="I am late.")
    shows("They hear: Your father says: They are late.")
    visit("calendar")
    day = f"{now() + timedelta(2):%F}"
    submit(title=f"{MARKUP} tea", start=f"{day}T10:00")
    shows(f"{MARKUP} tea")
    submit(title="Twice", start=f"{day}T10:15")
    shows("That time is taken")
    assert f"SUMMARY:{MARKUP}" in server.client.get(f"{API}/calendar.ics").text
    leave(server, "Helen Wilson", MARKUP, priority=True)
    visit("voices")
    shows("1 urgent message to acknowledge, from Helen Wilson")
    visit("inbox")
    shows(MARKUP)
    browser.find_element("xpath", "//button[.='Acknowledge']").click()
    eventually(lambda: not browser.find_element("id", "urgent").text)
    browser.execute_script(
        "window.playing = Object.defineProperty(new Audio(), 'paused', {value: false});"
        "document.querySelector('main .list').append(playing)"
    )
    leave(server, "Tom Webb", "It came during another.")
    time.sleep(4)
    assert browser.execute_script("return playing.isConnected")
    browser.execute_script("playing.remove()")
    shows("It came during another.")
    assert not browser.find_elements("css selector", "main img")
    errors = [line["message"] for line in browser.get_log("browser") if line["level"] == "SEVERE"]
    assert not [error for error in errors if "409" not in error]
