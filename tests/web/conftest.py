import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from postgres import postgres  # noqa: F401
from serving import Server

from brogue.routing.routes_file import DEFAULT_ROUTES
from brogue.store.call_log import CallLog
from brogue.store.database import Database


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        refused = self.server.refuse(body)
        self.server.received.append((dict(self.headers), body, refused))
        self.send_response(500 if refused else 204)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def receiver():
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as http:
        http.received, http.refuse = [], lambda body: False
        http.secret = "whsec_b25seSBmb3IgdGhlIHRlc3RzIG9mIGJyb2d1ZQ=="
        http.settings = {"url": f"http://127.0.0.1:{http.server_port}/", "secret": http.secret}
        threading.Thread(target=http.serve_forever, daemon=True).start()
        yield http
        http.shutdown()


@pytest.fixture(scope="session")
def server(tmp_path_factory, receiver):
    """One for all the tests that do not stop it. It generates its own token."""
    folder = tmp_path_factory.mktemp("server")
    shutil.copy(DEFAULT_ROUTES, folder)
    config = {
        "routes": "routes.yaml",
        "limits": {"upload_megabytes": 3, "upload_minutes": 2, "idle_seconds": 300},
        "webhook": receiver.settings,
    }
    env = {"BROGUE_TOKEN": None, "NO_PROXY": "127.0.0.1"}
    with Server(folder, config=config, env=env) as running:
        yield running
        assert "Traceback" not in running.log


@pytest.fixture(scope="session")
def log(server):
    database = Database(server.folder / "brogue.db")
    yield CallLog(database)
    database.close()
