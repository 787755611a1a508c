"""A caller on a server's WebSocket who presses keys and hears each prompt in no time."""

import json

from serving import PATIENCE
from websockets.sync.client import connect


class KeypadCaller:
    def __init__(self, server, caller="", headers=None):
        self._connecting = connect(
            f"{server.url.replace('http', 'ws', 1)}/calls/stream",
            additional_headers=headers or {"Authorization": f"Bearer {server.token}"},
            proxy=None,
            max_queue=None,
        )
        self._caller = caller

    def __enter__(self):
        self._socket = self._connecting.__enter__()
        self._send(event="start", rate=8000, caller=self._caller)
        self.first = self._next()
        self.id = self.first["call"]
        return self

    def __exit__(self, *error):
        self._connecting.__exit__(*error)

    def finish(self, keys="2"):
        """Press `keys`, and return the server's last message."""
        for key in keys:
            self._send(event="key", key=key)
        while (message := self._next())["event"] != "end":
            if message["event"] == "mark":
                self._send(event="mark", name=message["name"])
        return message

    def _send(self, **message):
        self._socket.send(json.dumps(message))

    def _next(self):
        while isinstance(message := self._socket.recv(PATIENCE), bytes):
            pass
        return json.loads(message)
