"""Greedy decoding of one window, with a guard against loops."""

import copy
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from brogue.errors import BrogueError
from brogue.hearing.loops import loop_start
from brogue.hearing.whisper.converted import ConvertedModel
from brogue.modelfiles.sessions import open_session

SPARE_TOKENS, TOKENS_PER_SECOND = 12, 14  # more than fast speech needs, in any script
MOST_VOCABULARY_TOKENS = 200  # with a window's longest text, this fills the decoder's 448 places
LOOP_RETRIES = 1

Memory = dict[str, np.ndarray]  # each layer's keys and values of a window's speech


@dataclass(frozen=True, eq=False)
class Step:
    """The decoder after some tokens."""

    candidates: np.ndarray  # the likeliest next tokens
    log_probabilities: np.ndarray
    control: np.ndarray  # (tokens fed, 1 + languages): logits of "no speech" and each language
    queries: np.ndarray  # (layers, width)
    past: list[np.ndarray]


@dataclass(frozen=True, eq=False)
class Decoded:
    tokens: list[int]
    queries: list[np.ndarray]  # for each token, those that chose it
    mean_log_probability: float


class Decoder:
    def __init__(self, model: ConvertedModel, threads: int, vocabulary: Sequence[str] = ()) -> None:
        self.model = model
        self._memory = open_session(model.folder / "memory.onnx", threads)
        self._decoder = open_session(model.folder / "decoder.onnx", threads)
        self.tokenizer = Tokenizer.from_file(str(model.folder / "tokenizer.json"))
        self.tokenizer.encode_special_tokens = True  # A user's "<|fr|>" stays text.
        shape = model.shape
        parts = [f"{part}{layer}" for layer in range(shape.decoder_layers) for part in "kv"]
        self._past_names = [f"past_{part}" for part in parts]
        self._speech_names = [f"speech_{part}" for part in parts]
        self._no_past = [np.zeros((1, shape.heads, 0, shape.head_width), "f4")] * len(parts)
        self._vocabulary = tuple(vocabulary)
        self._prompt = self._vocabulary_prompt(vocabulary)

    def expecting(self, words: Sequence[str]) -> "Decoder":
        """The same decoder, which also favours `words` if there is room for them."""
        other = copy.copy(self)
        with suppress(BrogueError):
            other._prompt = self._vocabulary_prompt([*self._vocabulary, *words])
        return other

    def remember(self, encoded: np.ndarray) -> Memory:
        """Project the encoder's output (frames, width), tail included, once for all steps."""
        projected = self._memory.run(self._speech_names, {"encoded": encoded[None]})
        return dict(zip(self._speech_names, projected, strict=True))

    def identify(self, memory: Memory) -> tuple[float, dict[str, float]]:
        """The probability of no speech, and each language's logit."""
        start = self.model.special["startoftranscript"]
        logits = self.step(memory, [start], self._no_past).control[0]
        languages = dict(zip(self.model.languages, logits[1:].tolist(), strict=True))
        return float(np.exp(logits[0] - np.logaddexp.reduce(logits))), languages

    def opening(self, language: str) -> list[int]:
        """The tokens that come before the text. English-only checkpoints name no language."""
        special, languages = self.model.special, self.model.languages
        task = [languages[language], special["transcribe"]] if languages else []
        return [*self._prompt, special["startoftranscript"], *task, special["notimestamps"]]

    def decode(self, memory: Memory, language: str, seconds: float) -> Decoded:
        opening = self.opening(language)
        end = self.model.special["endoftext"]
        budget = SPARE_TOKENS + int(TOKENS_PER_SECOND * seconds)
        tokens: list[int] = []
        queries: list[np.ndarray] = []
        scores: list[float] = []
        step = self.step(memory, opening, self._no_past)
        avoid, retries = end, LOOP_RETRIES  # Whisper's text is never empty.
        while True:
            choice = int(
                np.where(step.candidates == avoid, -np.inf, step.log_probabilities).argmax()
            )
            token, avoid = int(step.candidates[choice]), -1
            if token == end:
                break
            tokens.append(token)
            queries.append(step.queries)
            scores.append(float(step.log_probabilities[choice]))
            overrun = len(tokens) >= budget
            if (kept := loop_start(tokens, overrun)) is not None:
                # Keep one copy, and go on from there by the next best token.
                avoid, retries = tokens[kept], retries - 1
                del tokens[kept:], queries[kept:], scores[kept:]
                if retries < 0:
                    break
                past = [array[:, :, : len(opening) + kept - 1].copy() for array in step.past]
            elif overrun:
                break
            else:
                past = step.past
            step = self.step(memory, tokens[-1:], past)
        return Decoded(tokens, queries, float(np.mean(scores)))

    def step(self, memory: Memory, tokens: list[int], past: list[np.ndarray]) -> Step:
        candidates, logits, control, queries, *past = self._run(memory, tokens, past, [0])
        log_probabilities = logits[0, :-1] - np.logaddexp.reduce(logits[0, :-1])
        return Step(candidates[0, :-1], log_probabilities, control[0], queries, past)

    def spelt(self, text: str, language: str) -> list[int]:
        """All the tokens of a window in which `text` is said."""
        words = self.tokenizer.encode(f" {text}", add_special_tokens=False).ids
        return [*self.opening(language), *words, self.model.special["endoftext"]]

    def log_likelihood(self, memory: Memory, text: str, language: str) -> float:
        tokens = self.spelt(text, language)
        wanted = tokens[len(self.opening(language)) :]
        candidates, logits, *_ = self._run(memory, tokens[:-1], self._no_past, wanted)
        rivals = np.where(candidates == candidates[:, -1:], -np.inf, logits)
        return -float(np.logaddexp(0, np.logaddexp.reduce(rivals, axis=1) - logits[:, -1]).sum())

    def _run(
        self, memory: Memory, tokens: list[int], past: list[np.ndarray], wanted: list[int]
    ) -> list[np.ndarray]:
        positions = past[0].shape[2] + np.arange(len(tokens), dtype=np.int64)
        feed = {"tokens": np.array([tokens], np.int64), "positions": positions[None], **memory}
        feed.update(zip(self._past_names, past, strict=True), wanted=np.array(wanted, np.int64))
        return self._decoder.run(None, feed)

    def _vocabulary_prompt(self, vocabulary: Sequence[str]) -> list[int]:
        """Whisper favours the spellings of what it takes to be the text before the window."""
        if not vocabulary:
            return []
        tokens = self.tokenizer.encode(f" {', '.join(vocabulary)}.", add_special_tokens=False).ids
        if len(tokens) > MOST_VOCABULARY_TOKENS:
            fitting = len(vocabulary) * MOST_VOCABULARY_TOKENS // len(tokens)
            raise BrogueError(
                f"the vocabulary takes {len(tokens)} tokens, and the recogniser has room for "
                f"{MOST_VOCABULARY_TOKENS}. Keep about {fitting} entries, those most misheard."
            )
        return [self.model.special["startofprev"], *tokens]
