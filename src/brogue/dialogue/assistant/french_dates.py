"""Rewrites French days and times in English, so that one grammar reads both."""

import re

WEEKDAYS = ("lundi", "mardi", "mercredi", "jeudi", "vendredi", "samedi", "dimanche")
MONTHS = (
    *("janvier", "février", "mars", "avril", "mai", "juin"),
    *("juillet", "août", "septembre", "octobre", "novembre", "décembre"),
)
_WORDS = dict(
    pair.split(":")
    for pair in """lundi:monday mardi:tuesday mercredi:wednesday jeudi:thursday vendredi:friday
    samedi:saturday dimanche:sunday janvier:january fevrier:february mars:march avril:april mai:may
    juin:june juillet:july aout:august septembre:september octobre:october novembre:november
    decembre:december demain:tomorrow hier:yesterday matin:morning matinee:morning soir:evening
    soiree:evening nuit:night semaine:week semaines:weeks jour:day jours:days mois:month
    depuis:since""".split()  # noqa: SIM905
)
_PERIOD = r"(\w+day|week|weekend|month|night)"
_BEFORE_WORDS = (
    (r"aujourd hui", "today"),
    (r"apres demain", "day after tomorrow"),
    (r"avant hier", "day before yesterday"),
    (r"apres midi", "afternoon"),
    (r"week end", "weekend"),
)
_AFTER_WORDS = (
    (rf"(?:l[ae] )?{_PERIOD} prochaine?", r"next \1"),
    (rf"(?:l[ae] )?{_PERIOD} (?:dernier|derniere|passee?)", r"last \1"),
    (
        r"ce(?:t|tte)? (\w+day|week|weekend|month|morning|afternoon|evening|night)(?: ci)?",
        r"this \1",
    ),
    (r"il y a (\d+ (?:day|week)s?)", r"\1 ago"),
    (r"dans (\d+ (?:day|week)s?)", r"in \1"),
    (r"(\d+) dernier(?:e?s) (days|weeks)", r"last \1 \2"),
    (r"(\d+) prochaine?s (days|weeks)", r"next \1 \2"),
    (r"en (?=[a-z]+(?:ary|ber)|march|april|may|ju[nl][ey]|august)", "in "),
    (r"(?:pendant|pour|d) (?:1 )?demi heure", "for 30 minutes"),
    (r"(?:pendant|d) (\d+) (?:heures?|h) et demie?", r"for \1.5 hours"),
    (r"(?:pendant|d) (\d+) (?:heures?|h)", r"for \1 hours"),
    (r"(?:pendant|pour|de) (\d+) minutes", r"for \1 minutes"),
    (r"midi", "12 heures"),
    (r"minuit", "0 heures"),
    (r"(\d+) ?(?:heures?|h) et demie?", r"\1:30"),
    (r"(\d+) ?(?:heures?|h) et quart", r"\1:15"),
    (r"(\d+) ?(?:heures?|h) moins (?:le )?quart", r"quarter to \1"),
    (r"(\d+) ?(?:heures?|h) moins (\d+)", r"\2 minutes to \1"),
    (r"(\d+) ?(?:heures?|h) ?(\d\d)", r"\1:\2"),
    (r"(\d+) ?(?:heures?|h) (\d)", r"\1:0\2"),
    (r"(\d+) ?(?:heures?|h)", r"\1:00"),
    (r"(?:entre|de) (\d+(?::\d\d)?) (?:et|a) (\d+:\d\d)", r"from \1 to \2"),
    (r"1er", "1st"),
    (r"(?:le|du|au) (\d+)(?![:/.\d])", r"the \1th"),
    (r"(\w+day) (\d+)(?![:/.\d])", r"\1 the \2th"),
    (
        r"\d+(?![:/.\d])(?<=\b1)(?! (?:day|week|hour|[a-z]+(?:ary|ber)|ma[ry]|april|ju|august))",
        "un",
    ),
)


def in_english(text: str) -> str:
    """`text` is normalised. Words that are not about time stay as they were."""
    text = _rewritten(text, _BEFORE_WORDS)
    return _rewritten(" ".join(_WORDS.get(word, word) for word in text.split()), _AFTER_WORDS)


def _rewritten(text: str, rules: tuple[tuple[str, str], ...]) -> str:
    for pattern, replacement in rules:
        text = re.sub(rf"\b{pattern}\b", replacement, text)
    return text
