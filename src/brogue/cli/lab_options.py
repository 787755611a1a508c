"""The options that the lab's commands share."""

import argparse
import re
from pathlib import Path
from typing import TYPE_CHECKING

from brogue.cli import options
from brogue.cli.options import positive, whole_number

if TYPE_CHECKING:
    from brogue.lab.settings import Settings


def command(commands: argparse._SubParsersAction, name: str, aim: str) -> argparse.ArgumentParser:
    return commands.add_parser(name, help=aim, description=f"{aim[0].upper()}{aim[1:]}.")


def add_output_file(parser: argparse.ArgumentParser, default: str, what: str) -> None:
    about = f"{what} (default: %(default)s)"
    parser.add_argument(
        "-o", "--out", "--output", type=Path, default=default, metavar="FILE", help=about
    )


def add_corpus(parser: argparse.ArgumentParser) -> argparse.Action:
    """The corpus, whose argument is returned, and the options that choose among its rows."""
    corpus = parser.add_argument(
        "corpus",
        type=Path,
        metavar="CORPUS",
        help="a manifest, a folder per label, or a Common Voice, TIMIT, L2-ARCTIC or Kaldi folder",
    )
    add = parser.add_argument_group("choosing recordings").add_argument
    add("--accents", type=names, default=(), metavar="A,B", help="only these labels")
    add("--speakers", type=positive, metavar="N", help="at most N speakers of each label")
    add("--recordings", type=positive, metavar="N", help="at most N of each speaker")
    add("--split", metavar="NAME", help="only this side of the corpus's split, or 'all'")
    add(
        "--where",
        type=_condition,
        action="append",
        default=[],
        metavar="COLUMN=VALUE",
        help="only such rows; may be repeated",
    )
    add("--label", default="accent", metavar="COLUMN", help="what to predict (default: accent)")
    add("--speaker-pattern", metavar="REGEX", help="finds the speaker in file names, as '^[^_]+'")
    add("--skip-bad", action="store_true", help="leave out rows with problems, and go on")
    add("--line", choices=("clean", "noisy"), help="hear it all through a simulated phone line")
    return corpus


def add_fitting(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--folds", type=whole_number(2), metavar="N", help="default: 5 of speakers, 10 of frames"
    )
    parser.add_argument(
        "--tune",
        action="store_true",
        help="choose sizes on inner speaker folds; several times slower",
    )


def add_output(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--by", type=names, default=(), metavar="A,B", help="also give accuracy by these columns")
    add("--report", type=Path, metavar="FILE", help="write a self-contained HTML report")
    add(
        "--errors",
        type=whole_number(0),
        default=8,
        metavar="N",
        help="recordings of mistakes to embed in the report (default: %(default)s)",
    )


def add_running(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=whole_number(0), default=0, metavar="N", help="for every random choice"
    )
    options.add_model(parser)
    options.add_threads(parser)
    options.add_scheduler(parser)
    options.add_json(parser)


def settings_from(args: argparse.Namespace) -> Settings:
    from brogue.audio.telephone import NOISY_LINE, Line
    from brogue.corpus.selection import Selection
    from brogue.lab.settings import Settings

    side = [("split", args.split)] if args.split not in (None, "all") else []
    selection = Selection(
        label=args.label,
        accents=args.accents,
        speakers=args.speakers,
        recordings=args.recordings,
        where=(*args.where, *side),
        speaker_pattern=args.speaker_pattern,
        needed_columns=args.by,
        seed=args.seed,
    )
    line = {"clean": Line(), "noisy": NOISY_LINE}.get(args.line)
    return Settings(selection, line, args.model, args.seed, args.skip_bad)


def names(text: str) -> tuple[str, ...]:
    """Commas part names, except in brackets: Common Voice has 'Southern African (..., ...)'."""
    return tuple(filter(None, map(str.strip, re.split(r",(?![^()]*\))", text))))


def _condition(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"give COLUMN=VALUE, such as sex=female, not '{text}'")
    return column.strip().lower(), value.strip()
