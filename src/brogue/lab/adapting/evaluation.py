"""Scores recognisers on transcribed recordings, along the path that calls take."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from uuid import UUID, uuid4

from brogue.api import Router
from brogue.audio.clip import WIDEBAND_RATE
from brogue.audio.telephone import Line
from brogue.corpus.checks import is_test
from brogue.corpus.manifest import Recording
from brogue.corpus.selection import listed
from brogue.corpus.sound import heard_sound
from brogue.errors import BrogueError
from brogue.hearing.accent import AccentModel
from brogue.hearing.listener import Heard, Listener
from brogue.hearing.recognizers import find_recognizer
from brogue.hearing.transcripts import fits
from brogue.lab.adapting.transcribed import read_transcribed
from brogue.lab.adapting.word_errors import Alignment, WordErrors
from brogue.lab.settings import Settings
from brogue.lab.workers import Workers


@dataclass(frozen=True)
class Contest:
    """`recognizers` are as `--recognizer` takes them. They share each encoder pass."""

    recognizers: tuple[str, ...]
    model: str = "small"
    accent_model: str = "default"
    language: str = "en"
    line: Line | None = None


@dataclass(frozen=True)
class Scores:
    contest: Contest
    recordings: list[Recording]
    channels: list[str]
    errors: dict[str, WordErrors]  # by recogniser
    used: dict[str, list[str]]  # by recogniser: what it switched to for each recording
    warnings: list[str] = field(default_factory=list)

    def renamed(self, old: str, new: str) -> Scores:
        errors = {new if name == old else name: each for name, each in self.errors.items()}
        used = {new if name == old else name: each for name, each in self.used.items()}
        return replace(self, errors=errors, used=used)

    def groups(self, column: str) -> dict[str, list[int]]:
        """The rows that share each value of accent, speaker, channel or a manifest's column."""
        rows = defaultdict(list)
        for row, each in enumerate(self.recordings):
            known = {"accent": each.accent, "speaker": each.voice, "channel": self.channels[row]}
            rows[known.get(column) or each.columns.get(column) or "(none)"].append(row)
        return dict(sorted(rows.items()))


def evaluate(
    corpus: Path, contest: Contest, settings: Settings, workers: Workers, ignore_split: bool = False
) -> Scores:
    """On the corpus's test rows, if it has any."""
    found = read_transcribed(corpus, settings)
    tested = [] if ignore_split else [each for each in found.recordings if is_test(each)]
    scores = score(tested or found.recordings, contest, workers)
    scores.warnings[:0] = found.warnings
    return scores


def score(recordings: Sequence[Recording], contest: Contest, workers: Workers) -> Scores:
    run = uuid4()
    outcomes = workers.map("Transcribing", _hear, [(each, contest, run) for each in recordings])
    kept = [(r, o) for r, o in zip(recordings, outcomes, strict=True) if not isinstance(o, str)]
    warnings = [f"Left out: {outcome}" for outcome in outcomes if isinstance(outcome, str)]
    if not kept:
        raise BrogueError(f"no recording could be scored. {' '.join(warnings[:1])}")
    if odd := [r.name for r, heard in kept if not any(fits(r.text or "", [h.text]) for h in heard)]:
        warnings.append(f"Scored, though the transcript may be of other audio: {listed(odd)}.")
    speakers, errors, used = [each.voice for each, _ in kept], {}, {}
    for place, name in enumerate(contest.recognizers):
        alignments = [
            Alignment.of(each.text or "", heard[place].text, contest.language)
            for each, heard in kept
        ]
        errors[name] = WordErrors(alignments, speakers)
        used[name] = [heard[place].recognizer for _, heard in kept]
    channels = [heard[0].channel for _, heard in kept]
    return Scores(contest, [each for each, _ in kept], channels, errors, used, warnings)


@lru_cache(maxsize=1)
def _listeners(contest: Contest, run: UUID) -> tuple[list[Listener], AccentModel | None]:
    """Once for each run: a cluster's workers outlive it, and a recogniser may be replaced."""
    router = Router(model=contest.model, accent_model=contest.accent_model)
    stock = Listener(router.encoder, [contest.language])
    listeners = [stock.using(find_recognizer(name, stock.encoder)) for name in contest.recognizers]
    return listeners, router.accents if any(each.needs_accent for each in listeners) else None


def _hear(job: tuple[Recording, Contest, UUID]) -> list[Heard] | str:
    recording, contest, run = job
    listeners, accents = _listeners(contest, run)
    try:
        audio = heard_sound(recording, contest.line)
    except BrogueError as error:
        return str(error)
    encodings = [*listeners[0].encoded([audio.resampled(WIDEBAND_RATE).samples])]
    return [listener.hear_encoded(encodings, accents) for listener in listeners]
