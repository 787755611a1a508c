"""Fits a person's transcript to the windows of its recording, and to the recogniser's style."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

MOST_LETTERS_WRONG = 0.7  # strong accents stay under this share; unrelated sentences give 0.8
ANNOTATION = re.compile(r"\[[^\]]*\]|<[^>]*>|[\"\u201c\u201d]")  # [noise], <unk> and quotes


def fits(transcript: str, heard: Sequence[str]) -> bool:
    """Whether `transcript` can be of the speech in which the recogniser made out `heard`."""
    said, guessed = ("".join(map(_bare, _words(text))) for text in (transcript, " ".join(heard)))
    if not said or not guessed:
        return False
    if re.search(r"\d", guessed) and not re.search(r"\d", said):
        return True  # "2 0 6" and "two oh six" share no letters.
    return Levenshtein.normalized_distance(said, guessed) <= MOST_LETTERS_WRONG


def shared_out(transcript: str, heard: Sequence[str]) -> list[str]:
    """The part of `transcript` said in each window, given what was `heard` in each."""
    said = _words(transcript)
    owners = [window for window, text in enumerate(heard) for _ in text.split()] or [0]
    guessed = [_bare(word) for text in heard for word in text.split()]
    parts: list[list[str]] = [[] for _ in heard]
    for edit in Levenshtein.opcodes([*map(_bare, said)], guessed):
        for step, word in enumerate(said[edit.src_start : edit.src_end]):
            place = min(edit.dest_start + step, edit.dest_end - 1)
            parts[owners[max(place, 0)]].append(word)
    texts = [" ".join(part) for part in parts]
    if not (transcript.isupper() or transcript.islower()):
        return texts
    return [text and restyled(text, guess) for text, guess in zip(texts, heard, strict=True)]


def restyled(reference: str, heard: str) -> str:
    """The reference's words with the recogniser's capitals and punctuation.

    Corpora in plain capitals would otherwise teach the decoder their style.
    """
    if re.search(r"\d", heard) and not re.search(r"\d", reference):
        return heard  # References spell numbers out, and callers' numbers should stay digits.
    said, written = reference.lower().split(), heard.split()
    words = [re.sub(r"^i\b", "I", word) for word in said]
    for edit in Levenshtein.opcodes([*map(_bare, said)], [*map(_bare, written)]):
        if edit.tag == "equal":
            words[edit.src_start : edit.src_end] = written[edit.dest_start : edit.dest_end]
    text = " ".join(words).replace('"', "").rstrip(",")
    return text[:1].upper() + text[1:] + ("" if text[-1:] in ".?!" else ".")


def _words(text: str) -> list[str]:
    return ANNOTATION.sub("", text).replace("\u2019", "'").split()


def _bare(word: str) -> str:
    return re.sub(r"[^\w']", "", word.lower())
