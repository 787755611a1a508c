"""What the assistant makes of a turn: keywords first, then the router's SVM, as in the thesis."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from brogue.dialogue.actions import Meaning
from brogue.dialogue.answers import is_unfinished
from brogue.dialogue.assistant.names import Directory, Mention
from brogue.dialogue.assistant.records import Language
from brogue.dialogue.assistant.words import folded, language_of, normalised
from brogue.dialogue.reading import SMALL_TALK, UNCLEAR_PATIENCE, UNFINISHED_PATIENCE
from brogue.routing.classifier import RouteClassifier
from brogue.routing.routes_file import load_routes

Classifiers = Mapping[Language, RouteClassifier]
LONGEST_TEXT = 1000  # characters; more than a turn can hold
ANY_NAME = "Sam"  # as the examples call every contact
# These change nothing and say what they looked for, so a likely one is answered though unsure.
LOOK_UPS, LIKELY = ("messages", "agenda", "free", "notes"), 0.35

_POLITE = (
    r"(?:(?:oh|well|ok|okay|so|and|please|thanks|thank you|very much|sorry|now|for now|hello|hi|"
    r"then|bon|alors|merci|beaucoup|bonjour|s il (?:te|vous) plait) ?)*"
)
_ASKS = (
    rf"{_POLITE}(?:(?:can|could|would|will) (?:you|i|we) |i (?:d like|would like|want|need) to "
    rf"|let s |(?:peux tu|pouvez vous|je (?:voudrais|veux|dois)) )?{_POLITE}"
)
# A whole turn of these is an answer. Anything longer goes on to be classified.
SHORT_ANSWERS = {
    "yes": r"(?:yes|yeah|yep|yup|sure|correct|right|exactly|of course|go ahead|"
    r"do(?: it)?|i am|it is|"
    r"(?<=yes )(?:book|move|save|cancel|delete) it|i (?:do|would|will)|perfect|that works|"
    r"speaking|(?:that|it) (?:s|is) (?:me|right|correct|fine)|oui|ouais|d accord|bien sur|exact|"
    r"c est (?:ca|moi|bon)|tout a fait|allez y|vas y)",
    "no": r"(?:no|nope|know|not really|not now|wrong|neither|i m not|don t|non|pas du tout)",
    "goodbye": r"(?:no|non|good ?bye|bye|that (?:s|is|will be) (?:all|it|everything)|nothing"
    r"(?: else| more)?|i m (?:done|good|fine)|have a \w+ day|au revoir|c est tout|ce sera tout|"
    r"rien(?: d autre)?|bonne journee)",
    "repeat": r"(?:(?:can you |could you )?(?:repeat|say|play)(?: that| it)?(?: again)?|again|"
    r"pardon|what|repete[zr]?|encore)",
    "next": r"(?:next(?: 1| message)?|skip(?: it)?|(?:message )?suivant)",
    "stop": r"(?:stop|enough|never mind|forget it|cancel(?: that)?|arrete[zr]?|laissez? tomber)",
    "delete": r"(?:delete|erase|supprime[zr]?|efface[zr]?)(?: it| that| this| le)?(?: message)?",
    "okay": r"(?:ok|okay|all right|alright|got it|i see|great|good|fine|thanks|thank you|merci|"
    r"entendu|tres bien)",
}
_COMMANDS = {
    "cancel": r"(?:cancel|call off|annule[zr]?)\b",
    "move": r"(?:move|reschedule|postpone|(?:deplace|reporte|decale)[zr]?)\b",
    "book": r"(?:book|schedule (?:an?|the|\w+ with)|reserve[zr]?)\b",
}
# Matched against the words as written, since the note is kept as written.
_DICTATION = re.compile(
    r"(?:(?:if|when) (?P<caller>.{1,40}?) (?:calls|rings|phones),? (?:please )?tell \w+"
    r"|\btell (?!me\b|us\b)(?P<told>.{1,40}?)|\blet (?!me\b|us\b)(?P<informed>.{1,40}?) know"
    r"|\b(?:note|message|mot) (?:for|to|pour) (?!me\b|moi\b)(?P<noted>.{1,40}?)(?=[,:.]| saying)"
    r"|\b(?:dis|dites) à (?P<dit>.{1,40}?))"
    r"(?:[,:.] (?:saying )?| saying |,? (?:that|to|que|de) | qu'| (?=I\b|I'))(?P<words>.{3,})",
    re.IGNORECASE,
)
_NAME = r"(?-i:[A-ZÀ-Ý][\w-]+(?: [A-ZÀ-Ý][\w-]+)?)(?![\w'])"
_INTRODUCTION = re.compile(
    r"\b(?:this is|it's|it is|i'm|i am|my name is|c'est|ici|je suis|je m'appelle) "
    rf"(?:(?:your|ton|votre) \w+,? )?({_NAME})|({_NAME}) (?:here|speaking)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, kw_only=True)
class Request(Meaning):
    """`intent` is a name from the examples' files, a short answer such as "yes", or None."""

    text: str
    words: str  # normalised
    language: Language
    intent: str | None
    mention: Mention
    claim: Mention  # who the caller says they are
    dictation: str = ""  # the note in "tell John that..."

    def has(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", self.words))


def load_classifiers(languages: Sequence[Language]) -> Classifiers:
    paths = {code: Path(__file__).with_name(f"intents.{code}.yaml") for code in languages}
    return {code: RouteClassifier.for_routes(load_routes(path)) for code, path in paths.items()}


def understand(
    classifiers: Classifiers,
    directory: Directory,
    usual: Language,
    is_dictation: bool,
    sentences: Sequence[str],
) -> Request:
    text = " ".join(sentences).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")[:LONGEST_TEXT]
    language = code if (code := language_of(text, usual)) in classifiers else usual
    words, dictation, claim = normalised(text, language), "", Mention()
    mention = directory.find(text, language)
    if found := _INTRODUCTION.search(text):
        claim = directory.find(f"from {found[1] or found[2]}", language, with_owner=True)
    intent = _short_answer(words) or _command(words)
    if (found := _DICTATION.search(text)) and _is_order(text[: found.start()], language):
        whom = next(name for name in found.groups() if name)
        intent, dictation = "leave_note", found["words"].strip()
        mention, words = directory.find(f"tell {whom}", language), normalised(whom, language)
    if not intent:
        intent = _classified(classifiers[language], text, mention)
    if is_unfinished(text) or is_dictation or dictation:
        patience = UNFINISHED_PATIENCE
    else:
        patience = 0.0 if intent else UNCLEAR_PATIENCE
    return Request(
        patience,
        text=text,
        words=words,
        language=language,
        intent=intent,
        mention=mention,
        claim=claim,
        dictation=dictation,
    )


def _short_answer(words: str) -> str | None:
    if len(words.split()) > 8:
        return None
    for name, pattern in SHORT_ANSWERS.items():
        if re.fullmatch(rf"{_POLITE}(?:{pattern} ?{_POLITE})+", words):
            return name
    return None


def _command(words: str) -> str | None:
    return next((name for name, verb in _COMMANDS.items() if re.match(_ASKS + verb, words)), None)


def _is_order(before: str, language: Language) -> bool:
    """Whether only a polite lead comes `before`: "did Sam tell Ann that..." is a question."""
    lead = r"(?:(?:leave|take|record|add|new|laisse[zr]?|nouvelle) )?(?:a |1 )?"
    return bool(re.fullmatch(_ASKS + lead, f"{normalised(before, language)} ".lstrip()))


def _classified(classifier: RouteClassifier, text: str, mention: Mention) -> str | None:
    text = re.sub(r"\w+", lambda w: ANY_NAME if folded(w[0]) in mention.words else w[0], text)
    text = re.sub(rf"({ANY_NAME} )+(?={ANY_NAME})", "", text)
    verdict = classifier.decide([text])
    is_worth_a_look = verdict.best in LOOK_UPS and verdict.probabilities[verdict.best] >= LIKELY
    if not verdict.label and is_worth_a_look and classifier.small_talk(text) < SMALL_TALK:
        return verdict.best
    return verdict.label
