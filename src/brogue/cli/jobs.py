"""Runs `route`, `accent` or `transcribe` over the inputs, and hands the results to an output."""

import json
import re
from argparse import Namespace
from pathlib import Path

from brogue.api import Router
from brogue.batch.inputs import STANDARD_INPUT, Input, find_inputs
from brogue.batch.running import outcomes
from brogue.cli.outputs import Output, choose_output
from brogue.cores import allowed_threads
from brogue.errors import BrogueError
from brogue.tables import read_text

MOST_THREADS_PER_INPUT = 8  # a window is too small a job for more


def run(args: Namespace) -> int:
    typed = bool(args.text or args.lines)
    if not (args.inputs or typed or args.labels):
        raise BrogueError(f"nothing to do. Give an audio file, as in: brogue {args.job} call.wav")
    inputs = find_inputs(args.inputs)
    output = choose_output(args, inputs)
    threads = allowed_threads(args.threads)
    workers = max(1, min(threads, len(inputs)))
    router = Router(
        args.routes,
        model=args.model,
        accent_model=None if args.accent_model == "none" else args.accent_model,
        recognizer=args.recognizer,
        profile=args.profile,
        emotion=args.emotion,
        languages=args.languages,
        vocabulary=_vocabulary(args.vocabulary),
        threads=min(threads // workers, MOST_THREADS_PER_INPUT),
    )
    if args.labels:
        print(json.dumps(router.accent_labels) if args.json else "\n".join(router.accent_labels))
    if typed:
        texts = [*args.text, *(_lines(args.lines) if args.lines else ())]
        for text, verdict in zip(texts, router.route_texts(texts), strict=True):
            output.typed(text, verdict)
    return _hear(router, inputs, workers, output, args) if inputs else 0


def _hear(
    router: Router, inputs: list[Input], workers: int, output: Output, args: Namespace
) -> int:
    if any(item.name == STANDARD_INPUT or Path(item.name).is_file() for item in inputs):
        router.prepare(args.job)
    job = getattr(router, args.job)
    results = outcomes(lambda path: job(path, channel=args.channel, raw=args.raw), inputs, workers)
    status = 0
    for item, outcome in zip(output.tracked(inputs), results, strict=True):
        if isinstance(outcome, BrogueError):
            status = 1
            output.failed(item.name, outcome)
        else:
            output.heard(item.name, outcome)
    return status


def _lines(name: str) -> list[str]:
    text = read_text(Path("/dev/stdin" if name == STANDARD_INPUT else name))
    return [line.strip() for line in text.split("\n") if line.strip()]


def _vocabulary(given: str | None) -> list[str]:
    if given and "," not in given and (given.endswith((".txt", ".csv")) or Path(given).is_file()):
        given = read_text(Path(given))
    return re.split(r"[,;\t\n]", given or "")
