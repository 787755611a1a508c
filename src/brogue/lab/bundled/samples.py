"""The synthetic sample calls, spoken by Piper voices over the simulated line."""

import soundfile

from brogue.audio.telephone import Line
from brogue.hearing.tail import SAMPLES_FOLDER
from brogue.speech.synthesis import CORI, JOHN, LJSPEECH, speak

CALLS = {
    "charged-twice": (JOHN, "Hi there. I think you charged me twice for last month."),
    "late-parcel": (CORI, "Good morning. My parcel should have arrived on Tuesday, and it hasn't."),
    "locked-out": (LJSPEECH, "I forgot my password, so I can't get into my account this morning."),
    "off-topic": (CORI, "Could you tell me who won the football match last night?"),
}


def write_samples() -> None:
    SAMPLES_FOLDER.mkdir(exist_ok=True)
    for name, (voice, text) in CALLS.items():
        call = Line().transmit(speak(voice, text))
        soundfile.write(SAMPLES_FOLDER / f"synthetic-{name}.wav", call.samples, call.rate, "ULAW")
