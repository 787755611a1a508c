"""A real `brogue serve` in a process of its own, on a free port of loopback."""

import json
import os
import subprocess
import sys
import time

import httpx
import yaml

TOKEN = "a-token-for-the-tests-only"
PATIENCE = 120  # seconds; only a failing test waits this long


def eventually(condition, seconds=PATIENCE, pause=0.05):
    """The first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(pause)
    return value


class Server:
    """Keeps everything in `folder`. A variable of `env` that is None is taken away."""

    def __init__(self, folder, *arguments, config=None, env=None):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self._log = folder, folder / "server.log"
        if config is not None:
            (folder / "brogue.yaml").write_text(yaml.safe_dump(config))
        env = os.environ | {"BROGUE_HOME": str(folder), "BROGUE_TOKEN": TOKEN} | (env or {})
        self.env = {name: value for name, value in env.items() if value is not None}
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                _command("serve", "--port", 0, "--json", *arguments),
                cwd=folder,
                env=self.env,
                stdout=subprocess.PIPE,
                stderr=log,
            )
        with self.process.stdout as output:
            line = output.readline()
        assert line, self.log
        listening = json.loads(line)
        self.url, self.link, self.lines = (listening[key] for key in ("url", "link", "lines"))
        self.token = self.env.get("BROGUE_TOKEN") or self.link.partition("token=")[2]
        headers = {"Authorization": f"Bearer {self.token}"}
        self.client = httpx.Client(
            base_url=self.url, headers=headers, timeout=PATIENCE, trust_env=False
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.close()
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        return self._log.read_text()

    def get(self, path, **query):
        return self.client.get(path, params=query).raise_for_status().json()

    def brogue(self, *arguments):
        """Run another command as the server's operator would, in its folder."""
        return subprocess.run(
            _command(*arguments), cwd=self.folder, env=self.env, capture_output=True, text=True
        )


def _command(*arguments):
    return [sys.executable, "-m", "brogue", *map(str, arguments)]
