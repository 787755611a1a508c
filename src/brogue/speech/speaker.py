"""Speaks text during a call, through a Piper that stays running as a separate program."""

import json
import struct
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from brogue.errors import BrogueError
from brogue.speech.synthesis import as_prompt, joined, voice_file

REMEMBERED = 256  # sentences, in memory alone: they may be private
_LENGTH = struct.Struct("<I")


class Speaker:
    """Gives 8 kHz prompts, one at a time and on one core, in the order asked."""

    def __init__(self, voice: str) -> None:
        self._command = [sys.executable, "-P", "-m", __name__, str(voice_file(voice))]
        self._process: subprocess.Popen[bytes] | None = None
        self._queue = ThreadPoolExecutor(1, "speaker")
        self._remembered = lru_cache(REMEMBERED)(self._speak)

    def speak(self, text: str) -> Future[np.ndarray]:
        return self._queue.submit(self._remembered, text)

    def close(self) -> None:
        self._queue.shutdown(cancel_futures=True)
        self._stop()

    def _speak(self, text: str) -> np.ndarray:
        if not self._process or self._process.poll() is not None:
            self._stop()
            # In a session of its own, so that Ctrl-C leaves it speaking while calls drain.
            self._process = subprocess.Popen(
                self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        try:
            requests.write(f"{json.dumps(text)}\n".encode())
            requests.flush()
            (length,) = _LENGTH.unpack(replies.read(_LENGTH.size))
            return np.frombuffer(replies.read(4 * length), "<f4", length)
        except (OSError, ValueError, struct.error) as error:
            self._stop()
            raise BrogueError("Piper stopped. See the log above, and check its voice.") from error

    def _stop(self) -> None:
        if process := self._process:
            with suppress(OSError), process:
                process.kill()
        self._process = None


def _serve(path: Path) -> None:
    """Until its parent goes."""
    from piper_tts import PiperConfig, PiperVoice

    from brogue.modelfiles.sessions import open_session

    config = PiperConfig.from_dict(json.loads(Path(f"{path}.json").read_bytes()))
    voice = PiperVoice(open_session(path, threads=1, optimise=True), config)
    for line in sys.stdin:
        samples = as_prompt(joined(list(voice.synthesize(json.loads(line)))))
        sys.stdout.buffer.write(_LENGTH.pack(len(samples)) + samples.astype("<f4").tobytes())
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
