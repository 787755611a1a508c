"""A study as one HTML page that needs no network, no script and no other file."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from brogue.audio.telephone import Line
from brogue.lab.breakdown import telling_columns
from brogue.lab.report import mistakes, scores, workings
from brogue.lab.report.markup import Content, tag
from brogue.lab.study import Study
from brogue.modelfiles.cache import replacing

POLICY = "default-src 'none'; style-src 'unsafe-inline'; media-src data:; img-src data:"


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
    page = _page(study, {title: parts for title, parts in sections.items() if parts})
    text = "<!doctype html>\n" + tostring(page, "unicode", method="html")
    with replacing(path) as partial:
        partial.write_text(text, "utf-8", errors="replace")


def _page(study: Study, sections: dict[str, list[Content]]) -> Element:
    corpus = study.corpus.path.resolve()
    name = corpus.name if corpus.is_dir() else f"{corpus.parent.name}/{corpus.name}"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", " · ".join([*study.flags, name, "brogue"])),
        tag("link", rel="icon", href="data:,"),
        tag("style", Path(__file__).with_name("style.css").read_text("utf-8")),
    )
    header = tag(
        "header",
        tag("p", "brogue lab report", class_="eyebrow"),
        tag("h1", name),
        tag("p", f"{study.summary}. {_conditions(study.line)}; seed {study.seed}."),
        *(tag("p", warning, class_="warning") for warning in study.warnings),
        tag("nav", *(tag("a", title, href=f"#{_anchor(title)}") for title in sections)),
    )
    body = (
        # A section may be copied out alone, so each repeats the flags.
        tag(
            "section",
            tag("h2", title, *(tag("mark", f) for f in study.flags)),
            *parts,
            id=_anchor(title),
        )
        for title, parts in sections.items()
    )
    return tag("html", head, tag("body", header, tag("main", *body)), lang="en")


def _anchor(title: str) -> str:
    return title.lower().replace(" ", "-")


def _conditions(line: Line | None) -> str:
    if not line:
        return "Audio as recorded"
    return f"Audio through a simulated {'clean' if line == Line() else 'noisy'} telephone line"
