"""`brogue compare`, `train` and `evaluate`."""

import argparse
import sys
from pathlib import Path
from typing import Any

from brogue.cli import lab_options, options
from brogue.cli.lab_options import names, settings_from

USUAL_METHODS = "gmm,dml-nses,fcca,forest+lstm,encoder"


def add_commands(subparsers: Any) -> None:
    compare = _command(subparsers, "compare", "cross-validate accent classifiers on a corpus")
    compare.add_argument(
        "--methods",
        type=names,
        default=USUAL_METHODS,
        metavar="A,B",
        help="methods to compare, or 'all' (default: %(default)s)",
    )
    compare.add_argument(
        "--features",
        type=names,
        default=(),
        metavar="A,B",
        help="run every method on each of these, such as mfcc39,encoder (default: its own)",
    )
    compare.add_argument(
        "--protocol",
        default="speaker-folds",
        metavar="NAME",
        help="speaker-folds (default), leave-one-speaker-out or split; "
        "or, leaky and labelled so, speaker-dependent or frame-folds",
    )
    compare.add_argument(
        "--shuffle-labels",
        action="store_true",
        help="a control: deal labels to speakers at random, and expect chance",
    )
    lab_options.add_fitting(compare)
    compare.set_defaults(run=_compare)

    train = _command(subparsers, "train", "train a calibrated model for --accent-model")
    train.add_argument("--method", default="encoder", help="the classifier (default: %(default)s)")
    train.add_argument("--features", metavar="NAME", help="what it reads (default: its own)")
    train.add_argument(
        "-o",
        "--out",
        "--output",
        type=Path,
        default="accent.safetensors",
        metavar="FILE",
        help="the model file to write (default: %(default)s)",
    )
    lab_options.add_fitting(train)
    train.set_defaults(run=_train)

    evaluate = _command(subparsers, "evaluate", "score an accent model on a corpus")
    options.add_accent_model(evaluate)
    evaluate.set_defaults(run=_evaluate)


def _command(subparsers: Any, name: str, purpose: str) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")
    lab_options.add_corpus(parser)
    lab_options.add_output(parser)
    lab_options.add_running(parser)
    return parser


def _compare(args: argparse.Namespace) -> int:
    from brogue.cli.lab_output import show_study, workers_with_progress
    from brogue.lab.comparison import compare

    with workers_with_progress(args.threads) as workers:
        study = compare(
            args.corpus,
            args.methods,
            settings_from(args),
            workers,
            features=args.features,
            protocol=args.protocol,
            folds=args.folds,
            tune=args.tune,
            shuffle=args.shuffle_labels,
        )
    return show_study(study, args)


def _train(args: argparse.Namespace) -> int:
    from brogue.cli.lab_output import show_study, workers_with_progress
    from brogue.lab.training import train

    with workers_with_progress(args.threads) as workers:
        trained = train(
            args.corpus,
            args.method,
            settings_from(args),
            workers,
            features=args.features,
            folds=args.folds,
            tune=args.tune,
            ignore_split=bool(args.split),
        )
    trained.model.save(args.out)
    print(f"Wrote {args.out}. Use it with --accent-model {args.out}", file=sys.stderr)
    return show_study(trained.study, args)


def _evaluate(args: argparse.Namespace) -> int:
    from brogue.cli.lab_output import show_study, workers_with_progress
    from brogue.lab.evaluation import evaluate

    with workers_with_progress(args.threads) as workers:
        study = evaluate(
            args.accent_model,
            args.corpus,
            settings_from(args),
            workers,
            ignore_split=bool(args.split),
        )
    return show_study(study, args)
