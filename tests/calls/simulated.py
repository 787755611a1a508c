"""A caller on a simulated line, with real models and a clock that skips every wait."""

import asyncio
import atexit
import selectors
import threading
import time
from collections import deque
from pathlib import Path

import numpy as np

from brogue.audio.reading import read_audio
from brogue.calls.leg import FRAME_SAMPLES, FRAME_SECONDS, PacedLeg, to_pcm
from brogue.calls.settings import CallSettings
from brogue.calls.switchboard import Switchboard
from brogue.hearing.tail import SAMPLES_FOLDER

RATE = 8000
SPEECH = Path(__file__).parent / "speech"  # synthetic: Piper's en_US-john-medium, over the line


def speech(name):
    """8 kHz samples without the silence at their ends."""
    path = SPEECH / f"{name}.wav"
    samples = read_audio(path if path.exists() else SAMPLES_FOLDER / f"synthetic-{name}.wav", RATE)
    return trimmed(samples.samples)


def trimmed(samples):
    audible = np.flatnonzero(np.abs(samples) > 0.03 * np.abs(samples).max())
    return samples[audible[0] : audible[-1] + 1]


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


class MemoryTickets:
    def __init__(self):
        self.kept, self._lock = {}, threading.Lock()

    def put(self, key, value, seconds):
        self.kept[key] = value, time.monotonic() + seconds

    def take(self, key):
        with self._lock:
            value, expires = self.kept.pop(key, (None, 0))
        return value if time.monotonic() < expires else None


class SkippingLoop(asyncio.SelectorEventLoop):
    """Time stands still while `is_working` or a thread of the loop is, and otherwise jumps."""

    def __init__(self, is_working):
        self._time, self._threads = 0.0, 0
        loop = self

        class Selector(selectors.DefaultSelector):
            def select(self, timeout=None):
                if timeout and (loop._threads or is_working()):
                    return super().select(0.01)
                ready = super().select(0 if timeout is not None else 0.01)
                if not ready and timeout:
                    loop._time += timeout
                return ready

        super().__init__(Selector())

    def time(self):
        return self._time

    def run_in_executor(self, executor, function, *arguments):
        self._threads += 1
        future = super().run_in_executor(executor, function, *arguments)
        future.add_done_callback(lambda _: setattr(self, "_threads", self._threads - 1))
        return future


class Phone(PacedLeg):
    """`echo` is (gain, seconds). Transfers to `unreachable` targets fail."""

    transport, caller = "simulated", "+15550100"

    def __init__(self, echo=(0.0, 0.02), unreachable=(), noise=3e-4):
        super().__init__()
        self.sent, self.turns, self.transfers, self.record = [], [], [], None
        self.is_sending, self._on_the_way = True, deque()
        self._inbox, self._to_say = asyncio.Queue(), silence(0)
        self._echo, self._unreachable = echo, unreachable
        self._noise = noise * np.random.default_rng(0).standard_normal((101, FRAME_SAMPLES))
        self._now = asyncio.get_running_loop().time

    def send_frame(self, frame):
        self.sent.append((self._now(), frame / 32768))
        said, self._to_say = self._to_say[:FRAME_SAMPLES], self._to_say[FRAME_SAMPLES:]
        gain, delay = self._echo[0], round(self._echo[1] / FRAME_SECONDS)
        returned = gain * self.sent[-delay][1] if len(self.sent) >= delay else 0
        noise = self._noise[len(self.sent) % len(self._noise)]
        if self.is_sending or len(said):
            pcm = to_pcm(np.pad(said, (0, FRAME_SAMPLES - len(said))) + returned + noise)
            # A frame can be sent only once it has ended.
            self._on_the_way.append(pcm)
            asyncio.get_running_loop().call_later(FRAME_SECONDS, self._arrive)

    def _arrive(self):
        self._inbox.put_nowait(self._on_the_way.popleft())

    async def receive(self):
        received = await self._inbox.get()
        if isinstance(received, Exception):
            raise received
        return received

    async def show(self, turn):
        self.turns.append(turn)

    async def transfer(self, record):
        self.transfers.append((self._now(), record.target))
        return record.target not in self._unreachable

    async def close(self, record):
        self.stop_sending()
        self.record, self.closed_at = record, self._now()

    @property
    def prompts(self):
        return [turn.text for turn in self.turns if turn.kind == "prompt"]

    def sounds(self, after=-1):
        """The times at which a frame of a prompt was sent."""
        return [when for when, frame in self.sent if when > after and frame.any()]

    def start_saying(self, samples):
        self._to_say = samples

    async def say(self, *parts):
        """Returns the time at which the speech ended."""
        self._to_say = np.concatenate(parts)
        end = self.sent[-1][0] + FRAME_SECONDS + len(self._to_say) / RATE
        await asyncio.sleep(end - self._now())
        return end

    def send(self, *things):
        """Keys, None to hang up, or an error."""
        for thing in things:
            self._inbox.put_nowait(thing)

    async def hears(self, words):
        """Wait for a new prompt with these words to begin."""
        known = len(self.prompts)
        while not any(words in prompt for prompt in self.prompts[known:]):
            assert not self.record, f"never heard '{words}' in {self.prompts}"
            await asyncio.sleep(FRAME_SECONDS)

    async def hears_out(self, words=None):
        if words:
            await self.hears(words)
        await asyncio.sleep(0.1)
        while self._frames:
            await asyncio.sleep(FRAME_SECONDS)
        await asyncio.sleep(0.3)


class Office:
    """A switchboard, and the calls that it has logged."""

    def __init__(self, router, folder, dialogue=None, **settings):
        self.logged, self.folder = [], folder
        self.board = Switchboard(
            router,
            CallSettings(**settings),
            tickets=MemoryTickets(),
            audio_folder=folder,
            finished=self.logged.append,
            workers=2,
            dialogue=dialogue,
        )
        self.board.prepare_prompts()

        self._loop = SkippingLoop(lambda: self.board.hearing)
        atexit.register(self._loop.close)

    def run(self, main):
        return self._loop.run_until_complete(main)

    async def connect(self, script=None, **line):
        phone = Phone(**line)
        call = asyncio.create_task(self.board.exchange.connect(phone))
        while not (phone.sent or call.done()):
            await asyncio.sleep(0)
        if script and not call.done():
            await script(phone)
        await call
        return phone

    def call(self, script=None, **line):
        """One call, in which the caller follows `script(phone)` and then waits."""
        return self.run(self.connect(script, **line))
