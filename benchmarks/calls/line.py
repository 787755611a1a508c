"""A server, and a caller on AudioSocket: a paced line, on which a gap in playback would show."""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl
from uuid import UUID

import httpx
import numpy as np
import yaml

from brogue.calls.leg import FRAME_SAMPLES, FRAME_SECONDS, to_pcm
from brogue.calls.transports.audiosocket import AUDIO, HANG_UP, IDENTITY, frame, read_frame

RATE, TOKEN = 8000, "a-token-for-the-benchmark"
LINE_NOISE = 1e-3  # -60 dB of full scale: a real line is never digitally silent
_NOISE = np.random.default_rng(0).standard_normal(RATE).astype("f4") * LINE_NOISE


@dataclass(frozen=True)
class Server:
    url: str
    lines: dict[str, str]
    pid: int
    http: httpx.AsyncClient

    @property
    def megabytes(self) -> float:
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6

    @property
    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    async def calls(self) -> list[dict]:
        return (await self.http.get("/v1/calls", params={"limit": 1000})).raise_for_status().json()


@contextmanager
def serving(*options: str, **config: object) -> Iterator[Server]:
    config = {"audiosocket": {"listen": "127.0.0.1:0"}, "limits": {"calls": 100}, **config}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "brogue.yaml").write_text(yaml.safe_dump(config))
        command = [sys.executable, "-m", "brogue", "serve", "--port", "0", "--json", *options]
        env = os.environ | {"BROGUE_HOME": folder, "BROGUE_TOKEN": TOKEN}
        with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE) as process:
            try:
                ready = json.loads(process.stdout.readline())
                headers = {"Authorization": f"Bearer {TOKEN}"}
                http = httpx.AsyncClient(
                    base_url=ready["url"], headers=headers, timeout=60, trust_env=False
                )
                yield Server(ready["url"], ready["lines"], process.pid, http)
            finally:
                process.kill()


@dataclass(frozen=True)
class Call:
    """Times are seconds from the start of the caller's audio."""

    result: dict[str, str]
    arrivals: np.ndarray  # of every frame from the server
    sounds: np.ndarray  # of those that were not silent

    def reply_ms(self, speech_end: float) -> float:
        later = self.sounds[self.sounds > speech_end]
        return 1000 * (later[0] - speech_end) if len(later) else np.inf

    @property
    def lateness_ms(self) -> float:
        """The jitter buffer that the far end would have needed, to play without a gap."""
        behind = self.arrivals - FRAME_SECONDS * np.arange(len(self.arrivals))
        return 1000 * float(np.ptp(behind)) if len(behind) else 0.0


async def dial(server: Server) -> tuple[str, asyncio.StreamReader, asyncio.StreamWriter]:
    uuid = (await server.http.post("/audiosocket/calls")).raise_for_status().text
    reader, writer = await asyncio.open_connection(*server.lines["audiosocket"].split(":"))
    writer.write(frame(IDENTITY, UUID(uuid).bytes))
    return uuid, reader, writer


async def phone(server: Server, samples: np.ndarray) -> Call:
    """Plays `samples` in real time, and then hangs up if the server has not."""
    pcm = to_pcm(samples + np.resize(_NOISE, len(samples)))
    uuid, reader, writer = await dial(server)
    now = asyncio.get_running_loop().time
    began, arrivals, sounds = now(), [], []

    async def speak() -> None:
        for end in range(FRAME_SAMPLES, len(pcm) + 1, FRAME_SAMPLES):
            await asyncio.sleep(began + end / RATE - now())
            writer.write(frame(AUDIO, pcm[end - FRAME_SAMPLES : end].tobytes()))
        writer.write(frame(HANG_UP))

    speaking = asyncio.create_task(speak())
    while (received := await read_frame(reader))[0] == AUDIO:
        arrivals.append(now() - began)
        sounds += arrivals[-1:] * any(received[1])
    speaking.cancel()
    writer.close()
    text = (await server.http.post(f"/audiosocket/calls/{uuid}/result")).raise_for_status().text
    return Call(dict(parse_qsl(text)), np.array(arrivals), np.array(sounds))


def silence(seconds: float) -> np.ndarray:
    return np.zeros(round(seconds * RATE), np.float32)
