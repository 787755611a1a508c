"""What HTTP adds to the Python call, what uploads cost live calls, and the speed of a large log."""

import argparse
import json
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np

from brogue import Router
from brogue.corpus.manifest import read_manifest
from brogue.hearing.tail import SAMPLES_FOLDER
from brogue.lab.intervals import Interval, bootstrap
from brogue.store.call_log import CallLog
from brogue.store.database import Database
from brogue.store.logged_call import LoggedCall, LoggedTurn
from brogue.store.tables import now
from brogue.tables import read_table
from tests.serving import Server

CLIPS, TEXTS = 40, 200
LINES, CALLS, UPLOADERS = 6, 18, 4  # CALLS in each of two rounds
LOGGED_CALLS = 100_000


def median(values: Sequence[float]) -> Interval:
    return bootstrap(lambda rows: np.median(np.take(values, rows)), range(len(values)))


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def recordings(data: Path, corpus: str) -> list[Path]:
    rows = read_manifest(data / corpus / "manifest.csv")
    return [row.path for row in rows[:: max(1, len(rows) // CLIPS)]][:CLIPS]


def requests(data: Path) -> list[str]:
    rows = read_table(data / "intents" / "banking77-test.csv", ["text"])
    return [row.cells["text"] for row in rows]


def upload(server: Server, path: Path) -> None:
    server.client.post("/v1/route", files={"file": path.read_bytes()}).raise_for_status()


def overhead(server: Server, data: Path) -> None:
    """Each input goes both ways, in an order that alternates."""
    router = Router(accent_model="open")
    router.route(recordings(data, "fsdd")[0])

    def typed(text: str) -> None:
        server.client.post("/v1/route/text", json={"text": text}).raise_for_status()

    print("| Request | Python, ms | Added by HTTP, ms |\n|---|---|---|")
    for name, inputs, ways in [
        ("Typed text", requests(data)[::15][:TEXTS], (router.route_text, typed)),
        ("One word", recordings(data, "fsdd"), (router.route, partial(upload, server))),
        (
            "One sentence",
            recordings(data, "speechocean762"),
            (router.route, partial(upload, server)),
        ),
    ]:
        times = np.zeros((len(inputs), 2))
        for number, item in enumerate(inputs):
            for way in (number % 2, 1 - number % 2):
                times[number, way] = milliseconds(partial(ways[way], item))
        added = median(times[:, 1] - times[:, 0])
        print(f"| {name} | {np.median(times[:, 0]):.1f} | {added:.1f} |", flush=True)


@contextmanager
def uploading(server: Server, paths: list[Path], clients: int) -> Iterator[None]:
    done = threading.Event()

    def keep_uploading(path: Path) -> None:
        while not done.is_set():
            with suppress(httpx.TimeoutException):
                upload(server, path)

    with ThreadPoolExecutor(UPLOADERS) as pool:
        running = [pool.submit(keep_uploading, path) for path in paths[:clients]]
        yield
        done.set()
        for each in running:
            each.result()


def crowding(server: Server, data: Path) -> None:
    long_files = recordings(data, "saa")
    load = ("--parallel", LINES, "--calls", CALLS, "--json")
    delays: dict[int, list[int]] = {0: [], UPLOADERS: []}
    for clients in (0, UPLOADERS, UPLOADERS, 0):
        with uploading(server, long_files, clients):
            clear = [path for path in SAMPLES_FOLDER.glob("*.wav") if "off-topic" not in path.name]
            lines = server.brogue("call", *clear, "--to", server.url, *load).stdout.splitlines()
        delays[clients] += [json.loads(line)["reply_ms"] for line in lines]
    print(f"\n| {LINES} calls at once, with | Median reply, ms | Slowest, ms |\n|---|---|---|")
    for clients, found in delays.items():
        print(f"| {clients} clients uploading | {median(found):.0f} | {max(found)} |", flush=True)


def large_log(server: Server, data: Path) -> None:
    texts, end = requests(data), now()
    CallLog(Database(server.folder / "brogue.db")).save_all(
        [
            LoggedCall(
                id=f"{n:032x}",
                started=end - timedelta(days=29 * n / LOGGED_CALLS),
                transport="sip",
                caller=f"+4420{n:08}",
                outcome="transferred",
                route="billing",
                reply_ms=400 + n % 500,
                request=(text := texts[n % len(texts)]),
                turns=(LoggedTurn(0, "prompt", "How can I help?"), LoggedTurn(4, "speech", text)),
            )
            for n in range(LOGGED_CALLS)
        ]
    )
    month = (end - timedelta(days=30)).isoformat()
    print(f"\n| With {LOGGED_CALLS:,} calls in SQLite | ms |\n|---|---|")
    for name, path, query in [
        ("The newest page", "/v1/calls", {}),
        ("A common word", "/v1/calls", {"q": "card"}),
        ("A word that no call has", "/v1/calls", {"q": "quokka"}),
        ("Statistics of them all", "/v1/statistics", {"since": month}),
    ]:
        times = [milliseconds(partial(server.get, path, **query)) for _ in range(9)]
        print(f"| {name} | {median(times):.0f} |", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (overhead, crowding, large_log)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    args = parser.parse_args()
    with TemporaryDirectory() as folder, Server(Path(folder)) as server:
        for name in args.only:
            parts[name](server, args.data)


if __name__ == "__main__":
    main()
