"""Results as a person reads them."""

import sys
from collections.abc import Iterator, Sequence
from itertools import islice

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from brogue.batch.inputs import Input
from brogue.cli.outputs import Output
from brogue.result import Result
from brogue.subtitles import clock
from brogue.verdict import Verdict

BAR_CELLS = 20
SHOWN_LABELS = 3
FAINTEST_SHOWN = 0.01


class Terminal(Output):
    """Everything that users wrote goes in as `Text`, which rich never reads as markup."""

    def __init__(self) -> None:
        self.console = Console(highlight=False)

    def heard(self, name: str, result: Result) -> None:
        facts = f"{result.seconds:.1f} s, {result.channel}, {result.language}"
        if result.audio_channel_count > 1 and result.audio_channels:
            heard = " and ".join(map(str, result.audio_channels))
            facts += f", channel {heard} of {result.audio_channel_count} (--channel chooses)"
        rows: list[tuple[str, Text | Table]] = []
        if result.accent:
            rows.append(("accent", _verdict(result.accent)))
        if result.emotion:
            rows.append(("emotion", _verdict(result.emotion)))
        if result.job == "transcribe":
            for segment in result.segments:
                side = f"{segment.audio_channel}  " if len(result.audio_channels) > 1 else ""
                times = f"{clock(segment.start)[:-2]} - {clock(segment.end)[:-2]}"
                rows.append((side + times, _plain(segment.text)))
        elif result.text:
            rows.append(("said", _plain(result.text)))
        if result.route:
            rows.append(("route", _verdict(result.route)))
        self._show(Text.assemble(_plain(name, "bold"), ("  " + facts, "dim")), rows)

    def typed(self, text: str, route: Verdict) -> None:
        self._show(_plain(text, "bold"), [("route", _verdict(route))])

    def _show(self, title: Text, rows: Sequence[tuple[str, Text | Table]]) -> None:
        table = Table.grid(padding=(0, 2))
        table.add_column(style="dim", no_wrap=True)
        table.add_column(overflow="fold")
        for heading, content in rows or [("no speech", Text())]:
            table.add_row(f"  {heading}", content)
        with self.console.capture() as captured:
            self.console.print(title, soft_wrap=True)
            self.console.print(table)
        # Through print, so that a progress bar keeps below the results.
        print("\n".join(line.rstrip() for line in captured.get().split("\n")), flush=True)


def with_progress(inputs: Sequence[Input]) -> Iterator[Input]:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True, soft_wrap=True)
    shares_terminal = sys.stdout.isatty()
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=shares_terminal
    ) as bar:
        yield from bar.track(inputs, description="Listening")


def _verdict(verdict: Verdict) -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(min_width=18)
    if verdict.label is None:
        table.add_row(Text("unsure", "bold yellow"))
    for label, probability in islice(verdict.probabilities.items(), SHOWN_LABELS):
        if probability >= FAINTEST_SHOWN or label == verdict.best:
            style = "bold green" if label == verdict.label else "dim"
            bar = ("█" * round(probability * BAR_CELLS)).ljust(BAR_CELLS, "·")
            table.add_row(_plain(label, style), Text(f"{bar} {probability:4.0%}", style))
    return table


def _plain(text: str, style: str = "") -> Text:
    """Control characters in a name must not steer the terminal."""
    return Text("".join(c if c.isprintable() else " " for c in text), style)
