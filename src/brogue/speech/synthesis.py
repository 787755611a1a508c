"""Piper's voices. Piper is under the GPL, so a server runs it only as a separate program."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from brogue.audio.clip import TELEPHONE_RATE, Audio
from brogue.errors import BrogueError
from brogue.extras import require
from brogue.modelfiles.cache import built_once, replacing
from brogue.modelfiles.download import download

VOICES = "rhasspy/piper-voices"
LJSPEECH, JOHN, CORI = "en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high"
PROMPT_LEVEL = 0.07  # RMS of speech, -23 dB of full scale: usual on a telephone line
AUDIBLE = 0.005  # of the peak; what is fainter at either end would only delay the reply
# Slower and steadier than a voice's own manner, which swallows a name that is said alone.
PROMPT_MANNER = {"length_scale": 1.15, "noise_scale": 0.4, "noise_w_scale": 0.4}


def speak(voice: str, text: str, **manner: Any) -> Audio:
    """In this process."""
    from piper_tts import SynthesisConfig

    return joined(list(_voice(voice).synthesize(text, SynthesisConfig(**manner))))


def joined(sentences: Sequence[Any]) -> Audio:
    """Piper's chunks, with a quarter of a second of silence around each."""
    rate = sentences[0].sample_rate if sentences else TELEPHONE_RATE
    pause = np.zeros(rate // 4, np.float32)
    parts = [part for sentence in sentences for part in (sentence.audio_float_array / 2, pause)]
    return Audio(np.concatenate([pause, *parts]), rate)


def as_prompt(audio: Audio) -> np.ndarray:
    """8 kHz samples at the one level that prompts have, with no silence at either end."""
    samples = audio.resampled(TELEPHONE_RATE).samples
    audible = np.flatnonzero(np.abs(samples) > AUDIBLE * np.abs(samples).max(initial=0))
    if not len(audible):
        return samples[:0]
    level = np.sqrt(np.square(samples[audible]).mean())
    return np.clip(samples[audible[0] : audible[-1] + 1] * (PROMPT_LEVEL / level), -1, 1)


def render(voice: str, texts: Mapping[Path, str]) -> None:
    """Write each text to its file as a prompt, in another process."""
    require("voice")
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__, str(voice_file(voice))],
        input=json.dumps({str(path): text for path, text in texts.items()}),
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise BrogueError(f"Piper failed ({done.stderr.strip().rpartition(chr(10))[2]})")


def voice_file(voice: str) -> Path:
    if voice.endswith(".onnx"):
        return Path(voice)
    if not (found := re.fullmatch(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)", voice)):
        raise BrogueError(f"'{voice}' is not a Piper voice's name, like {LJSPEECH}, or its file")
    region, language, speaker, quality = found.groups()
    name = f"{language}/{region}/{speaker}/{quality}/{voice}.onnx"

    def copy_in(folder: Path) -> None:
        source = download(VOICES, files := [f"{name}.json", name])
        for file in files:
            shutil.copyfile(source / file, folder / Path(file).name)

    # In brogue's own cache, so that this one folder is all that an offline machine needs.
    return built_once(f"models/piper-{voice}", copy_in) / f"{voice}.onnx"


@cache
def _voice(voice: str) -> Any:
    from piper_tts import PiperVoice

    return PiperVoice.load(voice_file(voice))


def _render_here(voice: str, texts: Mapping[str, str]) -> None:
    for path, text in texts.items():
        with replacing(Path(path)) as partial:
            samples = as_prompt(speak(voice, text, **PROMPT_MANNER))
            soundfile.write(partial, samples, TELEPHONE_RATE, "ULAW", format="WAV")


if __name__ == "__main__":
    _render_here(sys.argv[1], json.load(sys.stdin))
