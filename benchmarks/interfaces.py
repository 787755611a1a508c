"""Each job through each interface, on a word, a sentence and long recordings, on one thread."""

import argparse
import itertools
import json
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.material import written
from benchmarks.processes import run
from brogue import Router
from tests.serving import Server

JOBS = ("route", "accent", "transcribe")
INTERFACES = ("cli", "python", "http")
SHORT = {"word": "fsdd", "sentence": "commonvoice"}
CLIPS = 7  # of each short kind; the median is given


def timed(work: Callable[[Path], object], paths: list[Path]) -> str:
    def seconds(path: Path) -> float:
        start = time.perf_counter()
        work(path)
        return time.perf_counter() - start

    return f"{statistics.median(map(seconds, paths)):.3f}"


def cold(*commands: tuple[object, ...]) -> str:
    seconds, megabytes = map(statistics.median, zip(*(run(*c) for c in commands), strict=True))
    return f"{seconds:.2f} | {megabytes:.0f}"


def upload(server: Server, job: str, path: Path) -> None:
    files = {"file": path.read_bytes()}
    server.client.post(f"/v1/{job}", files=files, timeout=None).raise_for_status()


def live(server: Server, paths: list[Path]) -> str:
    lines = server.brogue("call", *paths, "--to", server.url, "--json").stdout.splitlines()
    delays = [reply for line in lines if (reply := json.loads(line)["reply_ms"])]
    return f"{statistics.median(delays) / 1000:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--minutes", type=int, nargs="*", default=[60], help="long recordings")
    parser.add_argument("--short", nargs="*", choices=SHORT, default=list(SHORT))
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS)
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=INTERFACES)
    args = parser.parse_args()
    options, ways = ("--accent-model", "default", "--threads", 1), args.interfaces
    with TemporaryDirectory() as name, Server(folder := Path(name), *options) as server:
        inputs = {
            f"A {kind}": [
                written(args.data, SHORT[kind], folder / f"{kind}{n}.wav", 13 * n)
                for n in range(CLIPS)
            ]
            for kind in args.short
        }
        for count in args.minutes:
            long = written(args.data, "librispeech", folder / f"{count}.wav", 0, 60 * count)
            inputs[f"{count} minutes"] = [long]
        (router := Router()).route(written(args.data, "librispeech", folder / "first.wav", 0))
        print("| Input | Job | CLI, cold | Peak MB | Python | HTTP | Live reply |")
        print("|---|---|---|---|---|---|---|")
        print(f"| | `--help` | {cold(*[('--help',)] * CLIPS)} | | | |")
        print(f"| Text | `route` | {cold(*[('route', '--text', 'my parcel')] * CLIPS)} | | | |")
        for (kind, paths), job in itertools.product(inputs.items(), args.jobs):
            cells = [
                cold(*((job, path, *options) for path in paths)) if "cli" in ways else "|",
                timed(getattr(router, job), paths) if "python" in ways else "",
                timed(partial(upload, server, job), paths) if "http" in ways else "",
                live(server, paths) if job == "route" and len(paths) > 1 else "",
            ]
            print(f"| {kind} | `{job}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
