"""Phones a running server as a caller would: it waits for the greeting, and speaks in real time."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from brogue.audio.clip import TELEPHONE_RATE, WIDEBAND_RATE, Audio
from brogue.audio.voice import CHUNK_SAMPLES, voice_probabilities
from brogue.calls.leg import FRAME_SECONDS, to_pcm
from brogue.errors import BrogueError
from brogue.hearing.windows import VOICE_THRESHOLD

STREAM_PATH = "/calls/stream"
FRAME_SAMPLES = round(FRAME_SECONDS * WIDEBAND_RATE)
STEP_SAMPLES = 128  # 8 ms: how finely the end of speech is found
FAINT = 0.03  # of the speech's level, -30 dB; the detector's hangover is quieter than this
# Seconds of quiet from both sides: before speaking, and before hanging up on a question.
GREETED_SECONDS, DONE_SECONDS = 0.2, 1.0
NO_REPLY_SECONDS = 30.0  # with nothing at all from the server


@dataclass(frozen=True, eq=False)
class Speech:
    """A recording made ready, so that no work is left to disturb the timing of a call."""

    pcm: np.ndarray
    audible: np.ndarray  # the times, in seconds, at which each step of speech ends

    @classmethod
    def of(cls, audio: Audio) -> Speech:
        samples = audio.resampled(WIDEBAND_RATE).samples
        chunks, voice = zip(*voice_probabilities([samples]), strict=True)
        voiced = (np.array(voice) >= VOICE_THRESHOLD).repeat(CHUNK_SAMPLES // STEP_SAMPLES)
        power = np.square(np.reshape(chunks, (-1, STEP_SAMPLES))).mean(axis=1)
        loud = power > FAINT**2 * (power[voiced].mean() if voiced.any() else 0)
        ends = (np.flatnonzero(voiced & loud) + 1) * STEP_SAMPLES / WIDEBAND_RATE
        return cls(to_pcm(samples), ends)


@dataclass(frozen=True)
class CallResult:
    """`end` is the server's last message. `reply_ms` is measured here, at the caller's ear."""

    end: dict[str, Any]
    reply_ms: int | None

    def to_json(self) -> dict[str, Any]:
        end = self.end
        route = {"probabilities": {}, **(end["verdict"] or {}), "label": end["route"]}
        shared = ("outcome", "asked", "target", "text", "accent", "call")
        return {
            "route": dict(sorted(route.items())) if end["verdict"] or end["route"] else None,
            "reply_ms": self.reply_ms,
            **{name: end[name] for name in shared},
        }


@dataclass
class _Heard:
    """What has come from the server, by this machine's clock."""

    plays_until: float
    prompts: list[float] = field(default_factory=list)  # when each began
    interrupted: set[float] = field(default_factory=set)
    between_prompts: bool = True


def stream_url(address: str) -> str:
    parts = urlsplit(address if "://" in address else f"http://{address}")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise BrogueError(f"'{address}' is not a server's address. Give http://HOST:PORT.")
    scheme = parts.scheme.replace("http", "ws")
    return f"{scheme}://{parts.netloc}{parts.path.rstrip('/')}{STREAM_PATH}"


async def place_call(
    url: str, token: str, speech: Speech, keys: str = "", caller: str = ""
) -> CallResult:
    """Say `speech`, and press `keys` if a question follows. With no answer to give, hang up."""
    headers = {"Authorization": f"Bearer {token}"}
    try:
        async with connect(url, additional_headers=headers, compression=None, proxy=None) as socket:
            return await _Call(socket, speech, keys).run(caller)
    except InvalidStatus as error:
        raise BrogueError(
            f"the server refused the call (HTTP {error.response.status_code}). "
            "Check the address, and that BROGUE_TOKEN is the server's token."
        ) from error
    except ConnectionClosed as error:
        raise BrogueError("the server dropped the call. See its log.") from error
    except (OSError, WebSocketException, ValueError) as error:
        raise BrogueError(
            f"no answer at {urlsplit(url).netloc}. Start `brogue serve`, or check the address."
        ) from error


class _Call:
    def __init__(self, socket: ClientConnection, speech: Speech, keys: str) -> None:
        self._socket, self._speech, self._keys = socket, speech, keys
        self._now = asyncio.get_running_loop().time
        self._heard = _Heard(self._now())
        self._marks: list[str] = []
        self._began: float | None = None  # speaking

    async def run(self, caller: str) -> CallResult:
        await self._tell("start", rate=WIDEBAND_RATE, caller=caller)
        speaking = asyncio.create_task(self._speak())
        try:
            return CallResult(await self._listen(), self._reply_ms())
        finally:
            speaking.cancel()

    async def _listen(self) -> dict[str, Any]:
        heard, longest = self._heard, len(self._speech.pcm) / WIDEBAND_RATE + NO_REPLY_SECONDS
        while True:
            async with asyncio.timeout(max(0, heard.plays_until - self._now()) + longest):
                data = await self._socket.recv()
            now = self._now()
            if isinstance(data, bytes):
                heard.prompts += [now] * heard.between_prompts
                heard.between_prompts = False
                heard.plays_until = max(heard.plays_until, now) + len(data) / 2 / TELEPHONE_RATE
                continue
            message = json.loads(data)
            if message["event"] == "end":
                return message
            if message["event"] == "mark":
                self._marks.append(message["name"])
                heard.between_prompts = True
            elif message["event"] == "clear":
                heard.plays_until, heard.between_prompts = now, True
                heard.interrupted.update(heard.prompts[-1:])

    async def _speak(self) -> None:
        heard, pcm = self._heard, self._speech.pcm
        silence, due = np.zeros(FRAME_SAMPLES, "<i2"), self._now()
        with suppress(ConnectionClosed):
            while True:
                quiet = self._now() - heard.plays_until
                if quiet >= 0 and self._marks:
                    await self._tell("mark", name=self._marks.pop(0))
                if self._began is None and heard.prompts and quiet >= GREETED_SECONDS:
                    self._began = due
                frame = silence
                if self._began is not None and len(pcm):
                    frame, pcm = pcm[:FRAME_SAMPLES], pcm[FRAME_SAMPLES:]
                elif self._began is not None and self._was_answered() and quiet >= DONE_SECONDS:
                    if not self._keys:
                        return await self._tell("hangup")
                    for key in self._keys:
                        await self._tell("key", key=key)
                    self._keys, heard.plays_until = "", self._now()
                due += FRAME_SECONDS  # A microphone gives a frame only once it has ended.
                await asyncio.sleep(due - self._now())
                await self._socket.send(frame.tobytes())

    def _was_answered(self) -> bool:
        """Whether a prompt has followed the speech. A silent caller hears the server out."""
        audible, began = self._speech.audible, self._began or 0.0
        if not len(audible):
            return bool(self._keys)
        return self._heard.prompts[-1] > began + audible[-1]

    def _reply_ms(self) -> int | None:
        """Of the first reply that was heard out, or else of the last."""
        if self._began is None or not len(self._speech.audible):
            return None
        ends = self._began + self._speech.audible
        replies = [start for start in self._heard.prompts if start > ends[0]]
        whole = [start for start in replies if start not in self._heard.interrupted]
        if not replies:
            return None
        reply = whole[0] if whole else replies[-1]
        return round(1000 * (reply - ends[ends < reply][-1]))

    async def _tell(self, event: str, **fields: object) -> None:
        await self._socket.send(json.dumps({"event": event, **fields}))
