"""A model's text as tokens, and back."""

from functools import partial
from pathlib import Path
from typing import Any

import tokenizers

from brogue.modelfiles.cache import unreadable


class Tokenizer:
    """It neither pads nor cuts, and a user's "<|fr|>" stays text. Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        path = folder / "tokenizer.json"
        try:
            loaded: Any = tokenizers.Tokenizer.from_file(str(path))
        except Exception as error:  # The library raises nothing narrower.
            raise unreadable(path, "tokenizer") from error
        # Transformers and faster-whisper, which researchers install beside brogue, refuse 1.0.
        if tokenizers.__version__.startswith("0."):
            loaded.no_padding()
            loaded.no_truncation()
            loaded.encode_special_tokens = True
            self._encode = loaded.encode
        else:
            loaded = loaded.compile()
            self._encode = partial(
                loaded.encode, encode_special_tokens=True, padding=None, truncation=None
            )
        self._loaded = loaded

    def encode(self, text: str, framed: bool = False) -> list[int]:
        """If `framed`, between the tokens that the model expects around a text."""
        return self._encode(text, add_special_tokens=framed).ids

    def decode(self, tokens: list[int]) -> str:
        return self._loaded.decode(tokens)

    def piece(self, token: int) -> str:
        """As the vocabulary spells it."""
        return self._loaded.id_to_token(token) or ""

    def vocabulary(self) -> dict[str, int]:
        return self._loaded.get_vocab()
