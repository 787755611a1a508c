"""Turns the owner's note into the third person. Only pronouns and their verbs ever change.

Where rules cannot be sure who a pronoun would then mean, or of a verb's tense, they give None, and
the note is quoted as it stands.
"""

import re

from brogue.dialogue.assistant.records import Language
from brogue.dialogue.assistant.settings import Pronoun

_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)?|\s+|.")
_FORMS = {
    "he": {"i": "he", "me": "him", "my": "his", "mine": "his", "myself": "himself"},
    "she": {"i": "she", "me": "her", "my": "her", "mine": "hers", "myself": "herself"},
    "they": {"i": "they", "me": "them", "my": "their", "mine": "theirs", "myself": "themselves"},
}
_SINGULAR = {"am": "is", "have": "has", "haven't": "hasn't", "do": "does", "don't": "doesn't"}
_PLURAL = {"am": "are", "was": "were", "wasn't": "weren't"}
_SHORTENED = {"i'm": "am", "i've": "have", "i'll": "will"}
_UNCHANGED = re.compile(
    r"can|cannot|could|will|would|shall|should|may|might|must|ought|\w+n't|\w*[^e]ed|agreed|"
    r"was|had|did|went|got|left|sent|said|told|made|took|came|saw|gave|found|bought|brought|"
    r"thought|forgot|lost|paid|met|spoke|wrote|kept|knew|felt|heard|ran|ate|drove|broke|sold|won|"
    r"caught|chose|fell|flew|held|hid|lent|meant|rang|sat|slept|spent|stood|threw|woke|began|built"
)
_PRESENT = re.compile(
    r"need|want|hope|love|miss|think|know|expect|plan|feel|like|wish|promise|believe|guess|mean|see|"
    r"get|go|come|leave|arrive|land|finish|start|work|owe|agree|say|understand|remember|suggest|"
    r"prefer|appreciate|apologi[sz]e|return|fly|take|make|keep|stay|call|hate|try|look|live|hear"
)
_ADVERB = re.compile(r"\w{3,}ly|just|also|still|never|always|often|only|already|now|then|even")
_OTHER_SUBJECTS = {"you", "it", "he", "she", "they", "please", ".", "!", "?", ";"}

_FRENCH_VERBS = {"suis": "est", "ai": "a", "vais": "va", "sois": "soit", "aie": "ait"}
_FRENCH_OWN = {"mon": "son", "ma": "sa", "mes": "ses", "mien": "sien", "mienne": "sienne"}
_CLITIC = r"(?:(?:ne|te|le|la|les|lui|leur|vous|y|en|me) |[ntlm]')*"


def third_person(text: str, language: Language, pronoun: Pronoun) -> str | None:
    text = " ".join(text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split())
    if re.search('["“«]', text):
        return None
    told = _french(text, pronoun) if language == "fr" else _english(text, pronoun)
    return told and re.sub(r"(^|[.!?] )(\w)", lambda found: found[1] + found[2].upper(), told)


def _english(text: str, pronoun: Pronoun) -> str | None:
    forms, tokens = _FORMS[pronoun], _TOKEN.findall(text)
    words = [(at, token.lower()) for at, token in enumerate(tokens) if not token.isspace()]
    bare = {word.partition("'")[0] for _, word in words}
    if bare & {"we", "us", "our", "ours"} or "let's" in text.lower():
        return None
    if bare & set(forms) and bare & set(forms.values()):
        return None
    if re.search(r"\b(?:am|do|have|was|don't|haven't) i\b|you and i\b", text, re.I):
        return None
    is_subject = needs_verb = may_be_verb = False
    for at, word in words:
        if word in _SHORTENED:
            tokens[at] = f"{pronoun} {_agreeing(_SHORTENED[word], pronoun)}"
            is_subject, needs_verb = True, False
        elif word == "i'd":
            tokens[at], is_subject = f"{pronoun}'d", True
        elif word in forms:
            tokens[at] = forms[word]
            is_subject |= word == "i"
            needs_verb = word == "i"
        elif _ADVERB.fullmatch(word):
            continue
        elif needs_verb:
            if not (verb := _agreeing(word, pronoun)):
                return None
            tokens[at], needs_verb = verb, False
        elif word == "am" and may_be_verb:
            tokens[at] = str(_agreeing(word, pronoun))
        elif may_be_verb and _agreeing(word, pronoun) not in (word, None):
            return None  # "and call Mum" may be what the owner does, or what the caller should.
        is_subject &= word not in _OTHER_SUBJECTS
        may_be_verb = is_subject and word in ("and", "but", "or", "so", ",")
    return "".join(tokens)


def _agreeing(verb: str, pronoun: Pronoun) -> str | None:
    if pronoun == "they":
        return _PLURAL.get(verb, verb)
    if verb in _SINGULAR:
        return _SINGULAR[verb]
    if _PRESENT.fullmatch(verb):
        ending = "es" if re.search(r"(?:s|sh|ch|o|[^aeiou]y)$", verb) else "s"
        return re.sub(r"(?<=[^aeiou])y$", "i", verb) + ending
    return verb if _UNCHANGED.fullmatch(verb) else None


def _french(text: str, pronoun: Pronoun) -> str | None:
    subject, stressed = ("il", "lui") if pronoun == "he" else ("elle", "elle")
    rivals = rf"\b(?:{subject}(?! (?:y|faut|fait)\b)|lui|son|sa|ses|nous|notre|nos|on)\b"
    if pronoun == "they" or re.search(rivals, text, re.I):
        return None

    def told(found: re.Match[str]) -> str:
        verb = found["verb"].lower()
        endings = ((r"rai$", "ra"), (r"(?<=[dtc])s$", ""), (r"[sx]$", "t"))
        ending, third = next((pair for pair in endings if re.search(pair[0], verb)), ("$", ""))
        clitics = re.sub(r"\bm(?=e |')", "s", found["clitics"])
        return f"{subject} {clitics}{_FRENCH_VERBS.get(verb) or re.sub(ending, third, verb)}"

    text = re.sub(rf"\b(?:je |j')(?P<clitics>{_CLITIC})(?P<verb>\w+)", told, text, flags=re.I)
    text = re.sub(r"\b(avec|pour|chez|sans|de|à) moi\b", rf"\1 {stressed}", text)
    # "Me" as an object is le or lui, which depends on the verb; and so for a second verb's person.
    if re.search(
        rf"\b(?:me|moi)\b|\bm'|\b(?:et|mais) {_CLITIC}(?:\w+rai|ai|\w+[sx])\b", text, re.I
    ):
        return None
    text = re.sub(r"\b\w+\b", lambda found: _FRENCH_OWN.get(found[0].lower(), found[0]), text)
    return re.sub(r"\b([Ss])i il\b", r"\1'il", re.sub(r"(?<=[Qq]u)e (?=il\b|elle\b)", "'", text))
