"""Runs the decoder's graph, on one window or on several at once, to the same results."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from brogue.hearing.whisper.converted import SLOTS, ConvertedModel
from brogue.modelfiles.sessions import open_session

Past = list[np.ndarray]  # each layer's keys and then values, (1, heads, tokens, head width)


@dataclass(frozen=True, eq=False)
class Feed:
    """One window's next `tokens`. As many of the last are scored as there are `wanted` tokens."""

    speech: np.ndarray  # (frames, width): the encoder's output, with its tail
    tokens: Sequence[int]
    past: Past | None = None
    wanted: Sequence[int] = (0,)


@dataclass(frozen=True, eq=False)
class Step:
    """The decoder after a `Feed`. A row is one token scored."""

    candidates: np.ndarray  # (rows, 17): the likeliest next tokens, and then the wanted one
    logits: np.ndarray  # (rows, 17)
    queries: np.ndarray  # (rows, heads, width): what the heads that follow time seek in the speech
    control: np.ndarray  # (tokens fed, 1 + languages): logits of "no speech" and each language
    past: Past


class Stepper:
    """Safe to share between threads. A step is mostly the reading of the weights."""

    def __init__(self, model: ConvertedModel, threads: int) -> None:
        self._session, shape = open_session(model.folder / "decoder.onnx", threads), model.shape
        parts = [f"{part}{layer}" for layer in range(shape.decoder_layers) for part in "kv"]
        self._inputs = [
            [f"speech_{slot}", *(f"past_{part}_{slot}" for part in parts)] for slot in range(SLOTS)
        ]
        self._outputs = [[f"next_{part}_{slot}" for part in parts] for slot in range(SLOTS)]
        self._no_past = [np.zeros((1, shape.heads, 0, shape.head_width), "f4")] * len(parts)
        one_place = [np.zeros((1, shape.heads, 1, shape.head_width), "f4")] * len(parts)
        self._idle = Feed(np.zeros((1, shape.width), "f4"), (), one_place, ())

    def step(self, feeds: Sequence[Feed]) -> list[Step]:
        """Of at most `SLOTS` feeds."""
        names = [name for slot in range(len(feeds)) for name in self._outputs[slot]]
        candidates, logits, queries, control, *kept = self._session.run(
            ["candidates", "logits", "queries", "control", *names],
            self._arrays([*feeds, *[self._idle] * (SLOTS - len(feeds))]),
        )
        steps, row, token = [], 0, 0
        for feed in feeds:
            rows = slice(row, row := row + len(feed.wanted))
            tokens = slice(token, token := token + len(feed.tokens))
            past, kept = kept[: len(self._no_past)], kept[len(self._no_past) :]
            steps.append(
                Step(candidates[rows], logits[rows], queries[rows], control[0, tokens], past)
            )
        return steps

    def _arrays(self, feeds: Sequence[Feed]) -> dict[str, np.ndarray]:
        counts = [len(feed.tokens) for feed in feeds]
        arrays, positions, rows = dict[str, np.ndarray](), list[int](), list[int]()
        for names, feed, end in zip(self._inputs, feeds, accumulate(counts), strict=False):
            past = feed.past or self._no_past
            arrays.update(zip(names, [feed.speech, *past], strict=True))
            positions += range(past[0].shape[2], past[0].shape[2] + len(feed.tokens))
            rows += range(end - len(feed.wanted), end)
        numbers = {
            "tokens": [[token for feed in feeds for token in feed.tokens]],
            "positions": [positions],
            "counts": counts,
            "rows": rows,
            "wanted": [token for feed in feeds for token in feed.wanted],
        }
        return arrays | {name: np.array(values, np.int64) for name, values in numbers.items()}
