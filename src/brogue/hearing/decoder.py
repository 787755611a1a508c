"""Greedy decoding of one window, with a guard against loops."""

import copy
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from brogue.errors import BrogueError
from brogue.hearing.loops import loop_start
from brogue.hearing.phrasebook import PHRASEBOOK_LANGUAGE, Phrasebook
from brogue.hearing.stepper import Feed, Step, Stepper
from brogue.hearing.whisper.converted import ConvertedModel
from brogue.modelfiles.tokenizer import Tokenizer

SPARE_TOKENS, TOKENS_PER_SECOND = 12, 14  # more than fast speech needs, in any script
MOST_VOCABULARY_TOKENS = 200  # with a window's longest text, this fills the decoder's 448 places
LOOP_RETRIES = 1

# Work that asks for the decoder's steps, so that whoever runs it can take several windows' at once.
type Search[Outcome] = Generator[Feed, Step, Outcome]


@dataclass(frozen=True, eq=False)
class Decoded:
    tokens: list[int]
    queries: list[np.ndarray]  # for each token, those that chose it
    mean_log_probability: float


@dataclass(frozen=True, eq=False)
class Glance:
    """What the first step tells of a window. Decoding can go on from it."""

    no_speech: float  # a probability
    languages: dict[str, float]  # logits
    tokens: list[int]
    step: Step


class Decoder:
    def __init__(self, model: ConvertedModel, threads: int, vocabulary: Sequence[str] = ()) -> None:
        self.model, self.stepper = model, Stepper(model, threads)
        self.tokenizer = Tokenizer(model.folder)
        self._vocabulary = tuple(vocabulary)
        self._prompt = self._vocabulary_prompt(vocabulary)
        self._phrasebook: Phrasebook | None = None

    def expecting(self, words: Sequence[str], phrasebook: Phrasebook | None = None) -> Decoder:
        """The same decoder, favouring `phrasebook`, and `words` too if there is room for them."""
        other = copy.copy(self)
        other._phrasebook = phrasebook
        with suppress(BrogueError):
            other._prompt = self._vocabulary_prompt([*self._vocabulary, *words])
        return other

    def glance(self, speech: np.ndarray, language: str) -> Glance:
        tokens = self.opening(language)[len(self._prompt) :]
        (step,) = self.stepper.step([Feed(speech, tokens)])
        logits = step.control[0]
        languages = dict(zip(self.model.languages, logits[1:].tolist(), strict=True))
        no_speech = float(np.exp(logits[0] - np.logaddexp.reduce(logits)))
        return Glance(no_speech, languages, tokens, step)

    def opening(self, language: str) -> list[int]:
        """The tokens that come before the text. English-only checkpoints name no language."""
        special, languages = self.model.special, self.model.languages
        task = [languages[language], special["transcribe"]] if languages else []
        return [*self._prompt, special["startoftranscript"], *task, special["notimestamps"]]

    def decode(self, speech: np.ndarray, language: str, seconds: float) -> Decoded:
        return self.alone(self.search(speech, language, seconds))

    def alone[Outcome](self, search: Search[Outcome]) -> Outcome:
        try:
            feed = next(search)
            while True:
                feed = search.send(self.stepper.step([feed])[0])
        except StopIteration as end:
            return end.value

    def search(
        self, speech: np.ndarray, language: str, seconds: float, glance: Glance | None = None
    ) -> Search[Decoded]:
        opening = self.opening(language)
        end = self.model.special["endoftext"]
        budget = SPARE_TOKENS + int(TOKENS_PER_SECOND * seconds)
        tokens: list[int] = []
        queries: list[np.ndarray] = []
        scores: list[float] = []
        step = glance.step if glance and glance.tokens == opening else (yield Feed(speech, opening))
        phrasebook = self._phrasebook if language == PHRASEBOOK_LANGUAGE else None
        avoid, retries = end, LOOP_RETRIES  # Whisper's text is never empty.
        while True:
            token, score = _choose(step, tokens, avoid, phrasebook)
            if token == end:
                break
            tokens.append(token)
            queries.append(step.queries[0])
            scores.append(score)
            past, avoid, overrun = step.past, -1, len(tokens) >= budget
            if (kept := loop_start(tokens, overrun)) is not None:
                # Keep one copy, and go on from there by the next best token.
                avoid, retries = tokens[kept], retries - 1
                del tokens[kept:], queries[kept:], scores[kept:]
                if retries < 0:
                    break
                past = [array[:, :, : len(opening) + kept - 1].copy() for array in past]
            elif overrun:
                break
            step = yield Feed(speech, tokens[-1:], past)
        return Decoded(tokens, queries, float(np.mean(scores)))

    def spelt(self, text: str, language: str) -> list[int]:
        """All the tokens of a window in which `text` is said."""
        words = self.tokenizer.encode(f" {text}")
        return [*self.opening(language), *words, self.model.special["endoftext"]]

    def log_likelihood(self, speech: np.ndarray, text: str, language: str) -> float:
        tokens = self.spelt(text, language)
        wanted = tokens[len(self.opening(language)) :]
        (step,) = self.stepper.step([Feed(speech, tokens[:-1], wanted=wanted)])
        rivals = np.where(step.candidates == step.candidates[:, -1:], -np.inf, step.logits)
        against = np.logaddexp.reduce(rivals, axis=1) - step.logits[:, -1]
        return -float(np.logaddexp(0, against).sum())

    def _vocabulary_prompt(self, vocabulary: Sequence[str]) -> list[int]:
        """Whisper favours the spellings of what it takes to be the text before the window."""
        if not vocabulary:
            return []
        tokens = self.tokenizer.encode(f" {', '.join(vocabulary)}.")
        if len(tokens) > MOST_VOCABULARY_TOKENS:
            fitting = len(vocabulary) * MOST_VOCABULARY_TOKENS // len(tokens)
            raise BrogueError(
                f"the vocabulary takes {len(tokens)} tokens, and the recogniser has room for "
                f"{MOST_VOCABULARY_TOKENS}. Keep about {fitting} entries, those most misheard."
            )
        return [self.model.special["startofprev"], *tokens]


def _choose(
    step: Step, said: Sequence[int], avoid: int, phrasebook: Phrasebook | None
) -> tuple[int, float]:
    """The next token, and its log probability."""
    candidates, logits = step.candidates[0, :-1], step.logits[0, :-1]
    worth = np.where(candidates == avoid, -np.inf, logits)
    if phrasebook:
        worth = phrasebook.weighed(said, candidates.tolist(), worth)
    choice = int(worth.argmax())
    return int(candidates[choice]), float(logits[choice] - np.logaddexp.reduce(logits))
