"""Small inline SVG charts."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np

from brogue.lab.intervals import Interval
from brogue.lab.report.markup import tag

# Okabe and Ito's colours come first, since colour-blind readers can tell them apart.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7f7f7f"),
    *("#8c5cc9", "#a6761d", "#999933", "#44aa99", "#aa4466", "#6677ee", "#ee8877"),
)
LEFT, RIGHT, TOP, BOTTOM = 54, 20, 12, 42  # pixels around a plot, for its axes
MOST_TICKS = 6

Point = tuple[float, float]


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


@dataclass(frozen=True)
class Axis:
    """It runs from its first tick to its last. `spec` formats them."""

    title: str
    ticks: Sequence[float]
    spec: str = "g"
    logarithmic: bool = False

    @classmethod
    def around(cls, title: str, values: Iterable[float], spec: str = "g") -> Axis:
        low, high = np.percentile(list(values), [0, 100]).tolist()
        rough = ((high - low) or abs(high) or 1) / MOST_TICKS
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        first = math.floor(low / step + 1e-9)
        last = max(math.ceil(high / step - 1e-9), first + 1)
        return cls(title, [n * step for n in range(first, last + 1)], spec)

    @classmethod
    def decades(cls, title: str, values: Sequence[float]) -> Axis:
        first, last = math.floor(math.log10(min(values))), math.floor(math.log10(max(values))) + 1
        return cls(title, [10.0**n for n in range(first, last + 1)], logarithmic=True)

    def share(self, value: float) -> float:
        ends = value, self.ticks[0], self.ticks[-1]
        value, low, high = map(math.log, ends) if self.logarithmic else ends
        return (value - low) / (high - low)


class Plot:
    def __init__(self, label: str, x: Axis, y: Axis, width: int = 520, height: int = 320) -> None:
        self.x, self.y, self.width, self.height = x, y, width, height
        self.svg = tag("svg", viewBox=f"0 0 {width} {height}", role="img", aria_label=label)
        for tick in y.ticks:
            self.line([(x.ticks[0], tick), (x.ticks[-1], tick)], class_="grid")
            level = self._place((x.ticks[0], tick))[1] + 4
            self._text(format(tick, y.spec), x=LEFT - 7, y=level, text_anchor="end")
        for tick in x.ticks:
            across = self._place((tick, y.ticks[0]))[0]
            self._text(format(tick, x.spec), x=across, y=height - BOTTOM + 17, text_anchor="middle")
        self._text(x.title, x=(LEFT + width - RIGHT) / 2, y=height - 5, text_anchor="middle")
        upright = f"translate(12 {(TOP + height - BOTTOM) / 2}) rotate(-90)"
        self._text(y.title, transform=upright, text_anchor="middle")

    def line(self, points: Iterable[Point], **style: str | float) -> None:
        path = " ".join("{:.1f},{:.1f}".format(*self._place(point)) for point in points)
        self.svg.append(tag("polyline", points=path, fill="none", **style))

    def dot(self, point: Point, tip: str | None = None, **style: str | float) -> None:
        x, y = self._place(point)
        self.svg.append(tag("circle", tag("title", tip) if tip else None, cx=x, cy=y, **style))

    def _text(self, words: str, **style: str | float) -> None:
        self.svg.append(tag("text", words, **style))

    def _place(self, point: Point) -> Point:
        return (
            LEFT + self.x.share(point[0]) * (self.width - LEFT - RIGHT),
            TOP + (1 - self.y.share(point[1])) * (self.height - TOP - BOTTOM),
        )


def legend(names: Iterable[str]) -> Element:
    return tag("ul", *(tag("li", keyed(n, name)) for n, name in enumerate(names)), class_="legend")


def keyed(index: int, name: str) -> Element:
    """A name after the colour that stands for it."""
    return tag("span", tag("i", class_="key", style=f"background:{colour(index)}"), name)


def interval_bar(interval: Interval, chance: float, paint: str) -> Element:
    """A share and its interval on a scale from 0 to 1, with a mark at chance."""
    value, low, high, mark = (f"{x:.1%}" for x in (*vars(interval).values(), chance))
    return tag(
        "svg",
        tag("line", x1=0, x2="100%", y1=10, y2=10, class_="grid"),
        tag("line", x1=mark, x2=mark, y1=0, y2=20, class_="guide"),
        tag("line", x1=low, x2=high, y1=10, y2=10, stroke=paint, class_="range"),
        tag("circle", cx=value, cy=10, r=5, fill=paint),
        class_="bar",
        role="img",
        aria_label=f"{interval:.1%}",
    )


def figure_with_interval(interval: Interval, spec: str = ".1f") -> Element:
    """In percentage points, with the interval in smaller type."""
    value, low, high = (format(100 * x, spec) for x in vars(interval).values())
    return tag("span", tag("b", value), " ", tag("small", f"{low} to {high}"), class_="figure")
