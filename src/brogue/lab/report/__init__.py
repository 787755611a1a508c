"""A study as one HTML page."""

from collections.abc import Sequence
from pathlib import Path

from brogue.audio.telephone import Line
from brogue.lab.breakdown import telling_columns
from brogue.lab.report import mistakes, scores, workings
from brogue.lab.report.page import write_page
from brogue.lab.study import Study


def write_report(study: Study, path: Path, columns: Sequence[str], errors: int) -> None:
    """`columns` get a breakdown besides those that suit one. `errors` recordings are embedded."""
    columns = list(dict.fromkeys([*map(str.lower, columns), *telling_columns(study.corpus)]))
    sections = {
        "Ranking": scores.ranking(study),
        "Paired comparisons": scores.pairs(study),
        "Confusion": scores.confusions(study),
        "Calibration": scores.calibration(study),
        "By seconds of speech": scores.by_seconds(study),
        "By column": scores.by_columns(study, columns),
        "Time": workings.times(study),
        "Pareto front": workings.fronts(study),
        "Learnt projection": workings.projections(study),
        "Information gain": workings.gains(study),
        "Worst errors": mistakes.worst_errors(study, errors),
    }
    corpus = study.corpus.path.resolve()
    name = corpus.name if corpus.is_dir() else f"{corpus.parent.name}/{corpus.name}"
    summary = f"{study.summary}. {_conditions(study.line)}; seed {study.seed}."
    write_page(path, name, summary, study.warnings, sections, study.flags)


def _conditions(line: Line | None) -> str:
    if not line:
        return "Audio as recorded"
    return f"Audio through a simulated {'clean' if line == Line() else 'noisy'} telephone line"
