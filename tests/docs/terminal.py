"""A reader's terminal: it runs a page's commands, on loopback and at a small size."""

import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from pathlib import Path

import pytest
from dask_cluster import Dask

from brogue.cli.main import main

# Options for the commands that match. They come last, so they win over the page's own.
ADDED = {
    r"^brogue (compare|train|evaluate|adapt|fetch) |mine\.safetensors|support": "--model tiny",
    r"^brogue (compare|train) ": "--folds 2",
    r"^brogue compare (?!my-corpus)": "--methods gmm",
    r"^brogue evaluate .*calls\.csv": "--speakers 3",
    r"^brogue adapt ": "--epochs 3",
    r"^brogue phones train ": "--mixtures 2",
    r"^brogue call .*--calls": "--parallel 2 --calls 2 --interval 0.1",
    r"^brogue serve\b": "--port 0",
    r"^brogue serve .*--sip": "--sip 127.0.0.1:0",
    r"^dask worker ": "--nworkers 1",
    r"^sipp ": "-ci 127.0.0.1 -nostdin -timeout 60",
}
# Only these go to a shell, so that a new example cannot change the machine.
IN_A_SHELL = r"(curl|sipp|sed -i .* etc/|cp examples/|\(umask|brogue (fetch|completion))"
HTTP, SIP = r"(127\.0\.0\.1|localhost):8000", "127.0.0.1:5060"
SCHEDULER = "tcp://10.0.0.1:8786"


class Terminal(ExitStack):
    """What it starts ends with its `with` block."""

    def __init__(self, stand_ins):
        super().__init__()
        self._stand_ins, self._home = stand_ins, Path.cwd()
        self._server = self._dask = None
        self._addresses = {}

    def localised(self, text):
        """With this folder and these servers in place of the page's."""
        text = text.replace("/etc/", "etc/").replace("s3://", f"{self._home.as_uri()}/bucket/")
        self._stand_ins.provide(text)
        if re.search(HTTP, text):
            self._need_server()
            text = re.sub(HTTP, self._addresses["API"], text)
        if self._dask:
            text = text.replace(SCHEDULER, self._dask.address)
        return text.replace(SIP, self._addresses.get("SIP", SIP))

    def start(self, command):
        """The future of what it prints."""
        return self.enter_context(ThreadPoolExecutor(1)).submit(self._shell, self._line(command))

    def run(self, command):
        """What it prints."""
        line = self._line(command)
        if re.match(IN_A_SHELL, line):
            return self._shell(line)
        match shlex.split(line):
            case ["brogue", "serve", *arguments]:
                return self._serve(arguments)
            case ["brogue", *arguments]:
                return _brogue(arguments)
            case ["dask", "scheduler", *arguments]:
                pytest.importorskip("distributed", reason="needs the dask extra")
                self._dask = self.enter_context(Dask(self._home, *arguments))
            case ["dask", "worker", *arguments]:
                self._dask.start("worker", *arguments, "--no-nanny")
                self._dask.wait_for(1)
            case ["export", assignment, *_]:
                self._need_server()  # It generates the token that is being read.
                name = assignment.partition("=")[0]
                os.environ[name] = self._shell(f'{line}; printf %s "${name}"')
                assert os.environ[name], line
            case ["cd", folder]:
                os.chdir(folder)
            case _:
                pytest.fail(f"Teach Terminal to run this, or list it in NOT_RUN: {command}")
        return ""

    def _line(self, command):
        if command.startswith("brogue call ") and "--to " not in command:
            command += " --to http://127.0.0.1:8000"
        added = [more for pattern, more in ADDED.items() if re.search(pattern, command)]
        line = " ".join([self.localised(command), *added])
        assert SCHEDULER not in line, "no scheduler has been started"
        return line

    def _need_server(self):
        if not self._server:
            self.run("brogue serve")

    def _shell(self, line):
        if not (line.startswith(("(", "export", "brogue")) or shutil.which(line.split()[0])):
            pytest.skip(f"needs {line.split()[0]}")
        line = line.replace("~/", f"{self._home}/")
        brogue = f'brogue() {{ {shlex.quote(sys.executable)} -m brogue "$@"; }}'
        done = subprocess.run(
            ["bash", "-ec", f"{brogue}; {line}"], capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
        return done.stdout

    def _serve(self, arguments):
        """It runs on beside the later commands, until the page starts another."""
        if self._server:
            self._server.kill()
        command = [sys.executable, "-m", "brogue", "serve", *arguments]
        self._server = self.enter_context(
            subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        )
        self.callback(self._server.kill)
        banner = ""
        while "Call log" not in banner:
            line = self._server.stdout.readline()
            assert line, f"it stopped: {command}"
            banner += line
        self._addresses = dict(re.findall(r"(API|SIP) +(?:http://)?([\d.:]+)", banner))
        return banner


def _brogue(arguments):
    """In this process, which has the libraries loaded."""
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(printed):
        status = main(arguments)
    assert status == 0, f"brogue {shlex.join(arguments)}\n{printed.getvalue()}"
    return printed.getvalue()
