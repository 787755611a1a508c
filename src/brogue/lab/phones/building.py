"""From a corpus, a dictionary and a grammar or text to a whole recogniser."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from brogue.corpus.checks import Problem, is_test, is_training
from brogue.corpus.manifest import Recording
from brogue.corpus.selection import listed
from brogue.errors import BrogueError
from brogue.lab.phones.scoring import Score, word_scores
from brogue.lab.phones.training import Population, Recipe, train_acoustics
from brogue.lab.phones.utterances import chosen_recordings, pronounceable, read_utterances
from brogue.lab.phones.wording import Warn, Wording
from brogue.lab.preparation import CorpusError
from brogue.lab.settings import Settings
from brogue.lab.workers import Workers
from brogue.phones.lexicon import words_of
from brogue.phones.recognizer import PhoneRecognizer

FEWEST_EXAMPLES = 10  # of a phone; a model of fewer knows little more than that it is a sound


@dataclass(frozen=True)
class Built:
    recognizer: PhoneRecognizer
    populations: dict[str, Population]  # by acoustic model
    scores: tuple[Score, ...]  # on the corpus's test rows, if it has any


def build_recognizer(
    corpora: Sequence[Path],
    wording: Wording,
    recipe: Recipe,
    settings: Settings,
    workers: Workers,
    warn: Warn,
    ignore_split: bool = False,
) -> Built:
    """Each recording that cannot be learnt from is named to `warn`, and left out."""
    recordings = chosen_recordings(corpora, settings.selection, recipe.assumed_accent)
    training, test = (recordings, []) if ignore_split else _sides(recordings, warn)
    language = wording.language([words_of(each.text or "") for each in training], warn)
    utterances, faults = read_utterances([*training, *test], settings.line, workers)
    if faults and not settings.skip_bad:
        raise CorpusError(corpora[0], [Problem(str(fault), ()) for fault in faults])
    held_out = set(test)
    usable, unknown = pronounceable(
        (each for each in utterances if each.recording not in held_out), wording.lexicon
    )
    for fault in (*faults, *unknown):
        warn(f"Left out {fault}")
    trained = train_acoustics(usable, wording.lexicon, recipe, workers)
    for fault in trained.misfits:
        warn(f"Left out {fault}")
    counts = zip(trained.acoustics.phones[1:], trained.phone_counts[1:], strict=True)
    needed = {p for word in language.graph.words for each in language.lexicon[word] for p in each}
    if rare := [phone for phone, count in counts if count < FEWEST_EXAMPLES and phone in needed]:
        warn(f"The phones {listed(rare)} are seldom or never said. Add recordings that have them.")
    recognizer = PhoneRecognizer(trained.acoustics, language)
    unseen = [each for each in utterances if each.recording in held_out]
    return Built(recognizer, trained.populations, word_scores(recognizer, unseen, workers))


def _sides(recordings: Sequence[Recording], warn: Warn) -> tuple[list[Recording], list[Recording]]:
    training = [each for each in recordings if is_training(each)]
    if not training:
        raise BrogueError("no row is on the training side of the split. Use --split all.")
    test = [each for each in recordings if is_test(each)]
    if shared := {each.voice for each in training} & {each.voice for each in test}:
        warn(f"Not scored, since they are on both sides of the split: {listed(sorted(shared))}.")
    return training, [each for each in test if each.voice not in shared]
