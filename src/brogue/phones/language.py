"""What a recogniser listens for: a grammar, or a bigram of example sentences."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from brogue.corpus.selection import listed
from brogue.errors import BrogueError
from brogue.phones.bigram import bigram
from brogue.phones.grammar import read_grammar
from brogue.phones.lexicon import Lexicon, missing_words, words_of
from brogue.phones.wordgraph import WordGraph
from brogue.tables import read_text

LARGEST_TEXT_BYTES = 10_000_000  # about 500,000 word pairs, which take seconds to load


@dataclass(frozen=True)
class Language:
    """`lexicon` has the graph's words, and every word of the user's own dictionary."""

    graph: WordGraph
    lexicon: Lexicon
    is_grammar: bool


def grammar_language(path: Path, lexicon: Lexicon, own: Iterable[str] = ()) -> Language:
    graph = read_grammar(path)
    if missing := missing_words(graph.words, lexicon):
        raise BrogueError(
            f"{path}: the dictionary lacks {listed(missing)}. Correct the spelling, write numbers "
            "as they are said, or add to it with --dictionary."
        )
    return Language(graph, _entries(lexicon, *graph.words, *own), is_grammar=True)


def bigram_language(
    sentences: Sequence[Sequence[str]],
    lexicon: Lexicon,
    own: Iterable[str] = (),
    more_words: Iterable[str] = (),
) -> Language:
    """The vocabulary is those of the sentences' words and `more_words` that `lexicon` has."""
    graph = bigram(sentences, filter(lexicon.__contains__, chain(*sentences, more_words)))
    if not graph.words:
        raise BrogueError(
            "the dictionary has none of the text's words. Give one with --dictionary."
        )
    return Language(graph, _entries(lexicon, *graph.words, *own), is_grammar=False)


def read_sentences(path: Path) -> list[list[str]]:
    """One sentence a line."""
    if path.is_file() and path.stat().st_size > LARGEST_TEXT_BYTES:
        raise BrogueError(
            f"{path} is over the {LARGEST_TEXT_BYTES:,} bytes that a text may have. "
            "Keep the sentences that are most like your calls."
        )
    if sentences := list(filter(None, map(words_of, read_text(path).splitlines()))):
        return sentences
    raise BrogueError(f"{path} holds no words. Write one sentence a line.")


def _entries(lexicon: Lexicon, *words: str) -> Lexicon:
    return {word: lexicon[word] for word in words}
