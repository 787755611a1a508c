"""The synthetic sample calls, spoken by Piper voices over the simulated line."""

from functools import cache

import numpy as np
import soundfile
from piper import PiperVoice

from brogue.audio.clip import Audio
from brogue.audio.telephone import Line
from brogue.hearing.tail import SAMPLES_FOLDER
from brogue.modelfiles.download import download

LJSPEECH = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
JOHN = "en/en_US/john/medium/en_US-john-medium.onnx"
CORI = "en/en_GB/cori/high/en_GB-cori-high.onnx"
CALLS = {
    "charged-twice": (JOHN, "Hi there. I think you charged me twice for last month."),
    "late-parcel": (CORI, "Good morning. My parcel should have arrived on Tuesday, and it hasn't."),
    "locked-out": (LJSPEECH, "I forgot my password, so I can't get into my account this morning."),
    "off-topic": (CORI, "Could you tell me who won the football match last night?"),
}


@cache
def _voice(name: str) -> PiperVoice:
    return PiperVoice.load(download("rhasspy/piper-voices", [f"{name}.json", name]) / name)


def speak(voice: str, text: str) -> Audio:
    sentences = list(_voice(voice).synthesize(text))
    rate = sentences[0].sample_rate
    pause = np.zeros(rate // 4, np.float32)
    parts = [part for sentence in sentences for part in (sentence.audio_float_array / 2, pause)]
    return Audio(np.concatenate([pause, *parts]), rate)


def write_samples() -> None:
    SAMPLES_FOLDER.mkdir(exist_ok=True)
    for name, (voice, text) in CALLS.items():
        call = Line().transmit(speak(voice, text))
        soundfile.write(SAMPLES_FOLDER / f"synthetic-{name}.wav", call.samples, call.rate, "ULAW")
