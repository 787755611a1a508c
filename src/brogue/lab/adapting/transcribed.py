"""The rows of a corpus that have both audio and a transcript."""

from dataclasses import dataclass, replace
from pathlib import Path

from brogue.corpus.checks import cautions, speakers_on_both_sides
from brogue.corpus.layouts import read_corpus
from brogue.corpus.manifest import Recording
from brogue.corpus.selection import listed, select
from brogue.errors import BrogueError
from brogue.lab.settings import Settings

UNLABELLED = "unlabelled"


@dataclass(frozen=True)
class Transcribed:
    recordings: list[Recording]
    warnings: list[str]


def read_transcribed(corpus: Path, settings: Settings) -> Transcribed:
    rows = [replace(each, accent=each.accent or UNLABELLED) for each in read_corpus(corpus)]
    rows = select(rows, settings.selection)
    if not any(each.text for each in rows):
        raise BrogueError(f"{corpus} has no transcripts. Add a 'text' column with what is said.")
    warnings = cautions(rows)
    if untold := [each.name for each in rows if not each.text]:
        warnings.append(f"Left out, having no transcript: {listed(untold)}.")
    faults = [(problem.message, problem.rows) for problem in speakers_on_both_sides(rows)]
    if missing := tuple(row for row, each in enumerate(rows) if not each.path.is_file()):
        names = listed([rows[row].name for row in missing])
        faults.append((f"missing files: {names}. Correct or remove these rows.", missing))
    if faults and not settings.skip_bad:
        raise BrogueError(f"{faults[0][0]} Or pass --skip-bad to leave them out.")
    bad = {row for _, faulty in faults for row in faulty}
    kept = [each for row, each in enumerate(rows) if each.text and row not in bad]
    return Transcribed(kept, warnings + [f"Left out: {message}" for message, _ in faults])
