"""A real PostgreSQL of the tests' own, reached through a socket in its folder."""

import os
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import pytest

DEBIAN = Path("/usr/lib/postgresql")


class Postgres:
    def __init__(self, programs, folder):
        self._programs, self._folder, self._numbers = programs, folder, count()
        self._user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "-D", "db", "-U", "brogue", "-A", "trust", "-E", "UTF8", "--no-sync")

    def start(self):
        # A zone far from UTC shows any time that is stored or read without its own.
        options = f"-k {self._folder} -h '' -F -c timezone=Asia/Kathmandu"
        self._run("pg_ctl", "start", "-D", "db", "-l", "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "-D", "db", "-m", "fast")

    def new_database(self):
        name = f"test{next(self._numbers)}"
        self._run("createdb", "-h", self._folder, "-U", "brogue", name)
        return f"postgresql://brogue@/{name}?host={self._folder}"

    def _run(self, program, *arguments):
        command = [self._programs / program, *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, capture_output=True)


@pytest.fixture(scope="session")
def postgres():
    pytest.importorskip("psycopg", reason="needs the postgres extra")
    found = max(DEBIAN.glob("*/bin/initdb"), default=shutil.which("initdb"))
    if not found:
        pytest.skip("needs PostgreSQL's server programs")
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to `nobody`.
        server = Postgres(Path(found).resolve().parent, folder)
        server.start()
        yield server
        server.stop()
