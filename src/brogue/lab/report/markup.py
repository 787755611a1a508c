"""HTML and SVG as a tree, so that text is always escaped and never becomes markup."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

Content = Element | str | None
Rows = Iterable[Sequence[Content]]


def tag(name: str, /, *children: Content, **attributes: str | float) -> Element:
    """In attribute names a final underscore is dropped, and the others become hyphens."""
    element = Element(
        name,
        {
            key.rstrip("_").replace("_", "-"): value if isinstance(value, str) else f"{value:.5g}"
            for key, value in attributes.items()
        },
    )
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child and len(element):
            element[-1].tail = (element[-1].tail or "") + child
        elif child:
            element.text = (element.text or "") + child
    return element


def table(header: Sequence[Content], rows: Rows, kind: str = "") -> Element:
    """The first cell of each row is its heading. A cell may be a ready `td`."""
    head = tag("tr", *(tag("th", cell, scope="col") for cell in header))
    body = (tag("tr", tag("th", row[0], scope="row"), *map(_cell, row[1:])) for row in rows)
    whole = tag("table", tag("thead", head), tag("tbody", *body), class_=kind)
    return tag("div", whole, class_="scroll")


def card(title: Content, *children: Content) -> Element:
    return tag("figure", tag("figcaption", title), *children)


def cards(figures: Iterable[Element], kind: str = "") -> Element:
    return tag("div", *figures, class_=f"cards {kind}")


def note(*children: Content) -> Element:
    return tag("p", *children, class_="note")


def _cell(content: Content) -> Element:
    return content if isinstance(content, Element) and content.tag == "td" else tag("td", content)
