"""The user's dictionary, and the grammar or text that says what to listen for."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from brogue.corpus.selection import listed
from brogue.errors import BrogueError
from brogue.phones.language import Language, bigram_language, grammar_language, read_sentences
from brogue.phones.lexicon import Lexicon, english, phones_of, read_dictionary, with_english
from brogue.phones.stored import Acoustics

Warn = Callable[[str], None]


@dataclass(frozen=True)
class Wording:
    """The user's files. `known` has the words that a trained recogniser already holds."""

    dictionary: Path | None = None
    grammar: Path | None = None
    text: Path | None = None
    known: Lexicon | None = None

    @cached_property
    def own(self) -> Lexicon:
        added = read_dictionary(self.dictionary) if self.dictionary else {}
        return {**(self.known or {}), **added}

    @cached_property
    def lexicon(self) -> Lexicon:
        return with_english(self.own) if self.own else english()

    def language(self, transcripts: Sequence[Sequence[str]], warn: Warn) -> Language:
        """The grammar, or else a bigram of the text, or else one of the transcripts."""
        if self.grammar:
            return grammar_language(self.grammar, self.lexicon, self.own)
        sentences = read_sentences(self.text) if self.text else transcripts
        language = bigram_language(sentences, self.lexicon, self.own)
        missing = Counter(word for each in sentences for word in each if word not in self.lexicon)
        if self.text and missing:
            words = listed([word for word, _ in missing.most_common()])
            warn(f"{self.text}: the dictionary lacks {words}. Add to it with --dictionary.")
        return language

    def for_trained(self, acoustics: Acoustics, language: Language) -> Wording:
        """With the words that a recogniser already has, and in no phones but its own."""
        phones = acoustics.phones
        if unknown := sorted(set(phones_of(self.own)) - set(phones)):
            raise BrogueError(
                f"{self.dictionary} has phones that the recogniser lacks: {listed(unknown)}. "
                f"Write its words with {' '.join(phones[1:])}, or train again with it."
            )
        return replace(self, known=language.lexicon)
