"""python -m benchmarks.assistant --data DIR [--only questions|delay|search]"""

import argparse
import asyncio
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
import yaml

from benchmarks.assistant import searching, timing
from benchmarks.assistant.judging import is_right, owners_ear
from benchmarks.assistant.world import HERE, OWNER, WORLD, fill, moment
from brogue import Router
from brogue.audio.clip import TELEPHONE_RATE, WIDEBAND_RATE, Audio
from brogue.audio.reading import read_audio
from brogue.audio.telephone import Line
from brogue.calls.assistant.reception import Reception
from brogue.calls.settings import CallSettings
from brogue.calls.switchboard import Switchboard
from brogue.dialogue.assistant.settings import AssistantSettings
from brogue.modelfiles.cache import cache_folder, replacing
from brogue.speech.prompts import file_name
from brogue.speech.synthesis import CORI, JOHN, LJSPEECH, speak
from brogue.store.assistant.desk import Desk
from brogue.store.database import Database
from brogue.store.tickets import SharedTickets

VOICES = (JOHN, LJSPEECH, CORI)
QUESTIONS = yaml.safe_load((HERE / "questions.yaml").read_bytes())
LINE = CallSettings(hours={"timezone": WORLD["timezone"]})


def spoken(number: int) -> Audio:
    """Piper varies from run to run, so each question is kept once it has been said."""
    text, voice = QUESTIONS["en"][number]["q"], VOICES[number % len(VOICES)]
    path = cache_folder() / "assistant-questions" / file_name(voice, text)
    if not path.is_file():
        with replacing(path) as partial:
            samples = Line().transmit(speak(voice, text)).samples
            soundfile.write(partial, samples, TELEPHONE_RATE, "ULAW", format="WAV")
    return read_audio(path, TELEPHONE_RATE)


def score(reception: Reception, name: str, questions: list[dict], heard: list[str]) -> None:
    from scipy.stats import binomtest

    right = 0
    for question, words in zip(questions, heard, strict=True):
        is_so, reply = is_right(reception.household, question, words)
        right += is_so
        if not is_so:
            print(f"  wrong: {question['q']}\n    heard: {words}\n    reply: {reply[:200]}")
    low, high = binomtest(right, len(questions)).proportion_ci(method="wilson")
    print(f"{name}: {right} of {len(questions)} ({low:.0%} to {high:.0%})", flush=True)


def questions(reception: Reception) -> None:
    for language, asked in QUESTIONS.items():
        score(reception, f"Typed, {language}", asked, [each["q"] for each in asked])
    hear, asked = owners_ear(reception.household), QUESTIONS["en"]
    clips = (spoken(number).resampled(WIDEBAND_RATE) for number in range(len(asked)))
    score(reception, "Spoken, en", asked, [hear(clip.samples, None).text for clip in clips])


def delay(reception: Reception, router: Router, folder: Path, calls: int) -> None:
    def dialogue(call):
        return reception.dialogue(replace(call, started=moment(WORLD["now"])))

    async def run() -> list[float]:
        tickets = SharedTickets(reception.desk.database)
        board = Switchboard(
            router, LINE, tickets=tickets, audio_folder=folder, finished=id, dialogue=dialogue
        )
        await board.start()
        evenly = np.linspace(0, len(QUESTIONS["en"]) - 1, calls).astype(int)
        return await timing.reply_seconds(board.exchange, [*map(spoken, evenly)])

    report("Reply delay", asyncio.run(run()))


def report(name: str, seconds: list[float]) -> None:
    times = 1000 * np.array(seconds)
    resampled = np.random.default_rng(0).choice(times, (2000, len(times)))
    low, high = np.percentile(np.median(resampled, axis=1), [2.5, 97.5])
    print(
        f"{name}, {len(times)} times: median {np.median(times):.1f} ms ({low:.1f} to {high:.1f}), "
        f"95th percentile {np.percentile(times, 95):.1f} ms, longest {times.max():.1f} ms",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", nargs="+", default=["questions", "delay", "search"])
    parser.add_argument("--calls", type=int, default=20)
    parser.add_argument("--messages", type=int, default=100_000)
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        desk = Desk(
            Database(folder / "brogue.db"), folder / "audio", OWNER, WORLD["timezone"], "en"
        )
        fill(desk, folder)
        router = Router(accent_model="open", languages=("en", "fr"))
        reception = Reception(router, desk, AssistantSettings(owner=OWNER), LINE)
        if {"questions", "delay"} & set(args.only):
            reception.prepare()
        if "questions" in args.only:
            questions(reception)
        if "delay" in args.only:
            delay(reception, router, folder, args.calls)
        reception.close()
        if "search" in args.only:
            texts = args.data / "intents" / "clinc150-train.csv"
            seconds = searching.search_seconds(desk, texts, args.messages)
            report(f"Search of {args.messages:,} messages", seconds)


if __name__ == "__main__":
    main()
