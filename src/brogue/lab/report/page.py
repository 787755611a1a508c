"""The shell of a report: one HTML page that needs no network, no script and no other file."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import tostring

from brogue.lab.report.markup import Content, tag
from brogue.modelfiles.cache import replacing

POLICY = "default-src 'none'; style-src 'unsafe-inline'; media-src data:; img-src data:"


def write_page(
    path: Path,
    name: str,
    summary: str,
    warnings: Sequence[str],
    sections: Mapping[str, list[Content]],
    flags: Sequence[str] = (),
) -> None:
    """Empty sections are left out. A section may be copied out alone, so each repeats `flags`."""
    filled = {title: parts for title, parts in sections.items() if parts}
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", " · ".join([*flags, name, "brogue"])),
        tag("link", rel="icon", href="data:,"),
        tag("style", Path(__file__).with_name("style.css").read_text("utf-8")),
    )
    header = tag(
        "header",
        tag("p", "brogue lab report", class_="eyebrow"),
        tag("h1", name),
        tag("p", summary),
        *(tag("p", warning, class_="warning") for warning in warnings),
        tag("nav", *(tag("a", title, href=f"#{_anchor(title)}") for title in filled)),
    )
    body = (
        tag(
            "section", tag("h2", title, *(tag("mark", f) for f in flags)), *parts, id=_anchor(title)
        )
        for title, parts in filled.items()
    )
    page = tag("html", head, tag("body", header, tag("main", *body)), lang="en")
    with replacing(path) as partial:
        text = "<!doctype html>\n" + tostring(page, "unicode", method="html")
        partial.write_text(text, "utf-8", errors="replace")


def _anchor(title: str) -> str:
    return title.lower().replace(" ", "-")
