"""Time and peak memory of `brogue` from a cold start, on a sentence, six minutes and an hour."""

import argparse
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import soundfile

from brogue.audio.reading import read_audio
from brogue.audio.telephone import Line
from brogue.corpus.manifest import read_manifest

COLD_RUNS = 5


def run(*arguments: object) -> tuple[float, float]:
    """Seconds to the end of the process, and its peak resident megabytes."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "brogue", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1000


def write_joined(data: Path, path: Path, seconds: float) -> None:
    with soundfile.SoundFile(path, "w", 8000, 1, "ULAW") as file:
        for row in itertools.cycle(read_manifest(data / "librispeech" / "manifest.csv")):
            file.write(Line().transmit(read_audio(row.path)).samples)
            if file.frames >= seconds * file.samplerate:
                return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    data = parser.parse_args().data
    print("| Command, one thread | Seconds | Peak MB |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        call = Path(folder) / "call.wav"
        write_joined(data, call, 1)
        run("route", call)  # Leaves the models converted and the routes trained.
        cases = {f"`{job}`, one sentence": (job, call) for job in ("route", "accent", "transcribe")}
        cases["`route --text`"] = ("route", "--text", "where is my parcel")
        for name, arguments in cases.items():
            runs = [run(*arguments, "--threads", 1) for _ in range(COLD_RUNS)]
            seconds, megabytes = map(statistics.median, zip(*runs, strict=True))
            print(f"| {name} | {seconds:.2f} | {megabytes:.0f} |", flush=True)
        for minutes in (6, 60):
            write_joined(data, call, 60 * minutes)
            seconds, megabytes = run("route", call, "--threads", 1)
            print(f"| `route`, {minutes} minutes | {seconds:.0f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
