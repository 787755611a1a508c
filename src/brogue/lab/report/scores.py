"""The report's sections on how well each method did."""

from xml.etree.ElementTree import Element

from brogue.lab.breakdown import breakdown
from brogue.lab.metrics import reliability
from brogue.lab.report.charts import (
    Axis,
    Plot,
    colour,
    figure_with_interval,
    interval_bar,
    keyed,
    legend,
)
from brogue.lab.report.markup import Content, Rows, card, cards, note, table, tag
from brogue.lab.study import Assessment, Study

MOST_PAIRED = 6  # a larger square is unreadable; the ranking pairs every method with the best
MOST_CURVES = 7  # as many as there are colours safe for every reader
MOST_CARDS = 4  # the other methods' are a click away
SHARES = (0, 0.25, 0.5, 0.75, 1)


def ranking(study: Study) -> list[Content]:
    rows: Rows = [
        [
            keyed(place, each.title),
            each.features,
            figure_with_interval(each.accuracy),
            tag("td", interval_bar(each.accuracy, study.chance, colour(place)), class_="wide"),
            _lead(each, study.ranking[0]),
        ]
        for place, each in enumerate(study.ranking)
    ]
    header = ["Method", "Features", "Balanced accuracy, %", "0 to 100%", "Against the best"]
    tuned = (each for each in study.ranking if each.settings)
    return [
        note(
            "Balanced accuracy is the mean of each class's recall. Its 95% interval resamples "
            "whole speakers. The dashed mark is chance."
        ),
        table(header, rows, "ranking"),
        *(note(f"{e.title}, as tuned inside each fold: {', '.join(e.settings)}.") for e in tuned),
        *(tag("p", f"{e.title} failed: {e.error}", class_="warning") for e in study.failures),
    ]


def pairs(study: Study) -> list[Content]:
    best = study.ranking[:MOST_PAIRED]
    if len(best) < 2:
        return []
    rows: Rows = [
        [each.title, *[None] * place, *(_lead(each, other) for other in best[place + 1 :])]
        for place, each in enumerate(best[:-1])
    ]
    return [
        note(
            "The row's lead over the column in points, with a 95% interval from the same "
            "resampled speakers. Shaded cells exclude zero. Among many pairs, about one in "
            "twenty does so by chance."
        ),
        table(["", *(each.title for each in best[1:])], rows),
    ]


def confusions(study: Study) -> list[Content]:
    figures = [card(each.title, _confusion(each)) for each in study.ranking]
    classes = len(study.ranking[0].classes)
    return [
        note("A row for each true class, a column for each answer. Shading is the row's share."),
        *_best_and_rest(figures, "single" if classes > 6 else "charts" if classes > 3 else ""),
    ]


def calibration(study: Study) -> list[Content]:
    return [
        note(
            "Answers given with 80% confidence should be right 80% of the time, on the diagonal. "
            "Larger dots hold more answers. The error is the mean distance from the diagonal, "
            "and on a few dozen answers noise alone makes it several points."
        ),
        *_best_and_rest([_reliability(each, colour(n)) for n, each in enumerate(study.ranking)]),
    ]


def by_seconds(study: Study) -> list[Content]:
    lengths = list(study.ranking[0].by_seconds)
    if not lengths:
        reason = "in a leaky protocol" if study.protocol.leak else "on recordings this short"
        return [note(f"This is not measured {reason}.")]
    curves = {each.title: [*each.by_seconds.values(), each.accuracy] for each in study.ranking}
    whole = max(study.ranking[0].held_out.answers.whole.seconds.mean(), 1.2 * lengths[-1])
    places = [*lengths, whole]
    drawn = list(curves.values())[:MOST_CURVES]
    shares = [study.chance, 1, *(point.value for curve in drawn for point in curve)]
    x = Axis("Seconds of speech", places, ".3g", logarithmic=True)
    plot = Plot(
        "Accuracy by seconds", x, Axis.around("Balanced accuracy", shares, ".0%"), 1060, 300
    )
    plot.line([(places[0], study.chance), (whole, study.chance)], class_="guide")
    for place, curve in enumerate(drawn):
        points = [(at, point.value) for at, point in zip(places, curve, strict=True)]
        plot.line(points, stroke=colour(place), stroke_width=2)
        for point, interval in zip(points, curve, strict=True):
            plot.dot(point, f"{interval:.1%}", r=3.5, fill=colour(place))
    rows: Rows = ([title, *map(figure_with_interval, curve)] for title, curve in curves.items())
    return [
        note(
            "Each recording's audio is cut after that much speech and heard afresh. "
            "The last point is the whole recording."
        ),
        cards([card(legend(list(curves)[:MOST_CURVES]), plot.svg)], "single"),
        table(["Method", *(f"{length:g} s" for length in lengths), "Whole"], rows),
    ]


def by_columns(study: Study, columns: list[str]) -> list[Content]:
    if not columns:
        return [note("The corpus has no column that divides it into groups.")]
    parts: list[Content] = [note("Balanced accuracy in %, over the classes that a group has.")]
    for column in columns:
        groups = zip(*(breakdown(each, column) for each in study.ranking), strict=True)
        rows: Rows = (
            [
                first.name,
                str(first.speakers),
                str(first.classes),
                *(figure_with_interval(group.accuracy, ".0f") for group in (first, *rest)),
            ]
            for first, *rest in groups
        )
        titles = (each.title for each in study.ranking)
        parts.append(table([column, "Speakers", "Classes", *titles], rows, "groups"))
    return parts


def _best_and_rest(figures: list[Element], kind: str = "") -> list[Content]:
    if len(figures) <= 2 * MOST_CARDS:
        return [cards(figures, kind)]
    best, rest = figures[:MOST_CARDS], figures[MOST_CARDS:]
    folded = tag("details", tag("summary", f"The other {len(rest)} methods"), cards(rest, kind))
    return [cards(best, kind), folded]


def _lead(first: Assessment, second: Assessment) -> Content:
    if first is second:
        return None
    lead = first.lead_over(second)
    shade = "" if 0 in lead else "ahead" if lead.value > 0 else "behind"
    return tag("td", figure_with_interval(lead, "+.1f"), class_=shade)


def _confusion(assessment: Assessment) -> Element:
    rows: Rows = [
        [
            label,
            *(
                tag("td", str(count), style=f"--share:{count / counts.sum():.2f}")
                for count in counts
            ),
        ]
        for label, counts in zip(assessment.classes, assessment.confusion, strict=True)
        if counts.any()
    ]
    return table(["", *assessment.classes], rows, "confusion")


def _reliability(assessment: Assessment, paint: str) -> Element:
    x, y = Axis("Confidence", SHARES, ".0%"), Axis("Share right", SHARES, ".0%")
    plot = Plot(f"Calibration of {assessment.title}", x, y, 300, 270)
    plot.line([(0, 0), (1, 1)], class_="guide")
    for part in reliability(*assessment.whole.calibration_inputs()):
        tip = f"{part.confidence:.0%} confident, {part.accuracy:.0%} right"
        size = 2.5 + 9 * part.share**0.5
        plot.dot((part.confidence, part.accuracy), tip, r=size, fill=paint, fill_opacity=0.75)
    error = figure_with_interval(assessment.calibration_error)
    return card(
        assessment.title, plot.svg, note("Error ", error, f"; unsure {assessment.unsure:.0%}")
    )
