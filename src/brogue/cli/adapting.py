"""`brogue adapt`, and `evaluate` for recognisers."""

import json
import sys
from argparse import Namespace, _SubParsersAction
from pathlib import Path
from typing import TYPE_CHECKING

from brogue.cli import lab_options, options
from brogue.errors import BrogueError

if TYPE_CHECKING:
    from brogue.lab.adapting.evaluation import Scores


def add_commands(commands: _SubParsersAction) -> None:
    adapt = lab_options.command(commands, "adapt", "train a recogniser on your transcribed calls")
    lab_options.add_corpus(adapt)
    add = adapt.add_argument
    add("--name", default="custom", help="for --recognizer (default: %(default)s)")
    add("-o", "--out", type=Path, metavar="FILE", help="write it here, and do not install it")
    add("--replace", action="store_true", help="overwrite a recogniser of the same name")
    add("--for-accent", metavar="LABEL", help="let `auto` switch to it for this accent")
    add("--language", default="en", metavar="CODE", help="of the calls (default: %(default)s)")
    add("--epochs", type=options.positive, default=1, metavar="N", help="default: %(default)s")
    options.add_accent_model(adapt)
    lab_options.add_output(adapt)
    lab_options.add_running(adapt)
    adapt.set_defaults(run=_adapt)


def evaluate(args: Namespace) -> int:
    from brogue.cli.lab_output import workers_for
    from brogue.hearing.switch import STOCK
    from brogue.lab.adapting import evaluation

    settings, names = lab_options.settings_from(args), lab_options.names(args.scored)
    recognizers = names if len(names) > 1 else tuple(dict.fromkeys([*names, STOCK]))
    contest = evaluation.Contest(recognizers, args.model, args.accent_model, line=settings.line)
    with workers_for(args) as workers:
        _show(evaluation.evaluate(args.corpus, contest, settings, workers, bool(args.split)), args)
    return 0


def _adapt(args: Namespace) -> int:
    from brogue.cli.lab_output import workers_for
    from brogue.lab.adapting.adaptation import Plan, adapt
    from brogue.lab.adapting.lessons import Course
    from brogue.lab.adapting.transcribed import read_transcribed
    from brogue.modelfiles.installed import recognizer_path

    installed, settings = recognizer_path(args.name), lab_options.settings_from(args)
    path = args.out or installed
    if path.exists() and not args.replace:
        raise BrogueError(f"{path} exists. Choose another name, or pass --replace.")
    course = Course(args.model, args.language.lower(), settings.line)
    plan = Plan(installed.stem, course, args.for_accent, args.accent_model, args.epochs, args.seed)
    corpus = read_transcribed(args.corpus, settings)
    with workers_for(args) as workers:
        result = adapt(corpus.recordings, plan, workers)
    result.scores.warnings[:0] = corpus.warnings
    _show(result.scores, args)
    if not result.helps:
        raise BrogueError(
            "the adapter was not kept, as it makes no fewer errors on held-out speakers than what "
            "you have. Add recordings or --epochs, or check the transcripts."
        )
    result.adapter.save(path)
    print(f"Wrote {path}. Use it with --recognizer {args.out or plan.name}", file=sys.stderr)
    return 0


def _show(scores: Scores, args: Namespace) -> None:
    from brogue.cli.lab_output import aligned
    from brogue.lab.adapting import report

    for warning in scores.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    if args.json:
        print(*map(json.dumps, report.records(scores, args.by)), sep="\n")
    else:
        print(
            report.summary(scores),
            *map(aligned, report.tables(scores, args.by).values()),
            sep="\n\n",
        )
    if args.report:
        report.write_report(scores, args.report, args.corpus.resolve().name, args.by, args.errors)
        print(f"Wrote {args.report}", file=sys.stderr)
