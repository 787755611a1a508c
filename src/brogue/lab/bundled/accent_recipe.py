"""Which recordings each bundled accent model learns from, and under which labels."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from brogue.corpus.manifest import Recording, read_manifest
from brogue.lab.bundled.pieces import Take
from brogue.lab.bundled.views import CLEAN, LATE, LINE, VARIED

UNLISTED = "~unlisted"  # accents with no label of their own; the tilde sorts it last
MERGED = {"canadian": "american"}
# Short speech decides little, and these are by far the most spoken of the accents on offer.
PRIOR = {"american": 3.0, "british": 3.0, "indian": 3.0}
FIRST_VARIED = f"{VARIED}1"


@dataclass(frozen=True)
class Ingredient:
    corpus: str
    views: tuple[str, ...]
    per_speaker: int = 1000  # recordings
    unlisted: bool = False  # whether its accents without a label teach the model to be unsure


@dataclass(frozen=True)
class Recipe:
    name: str
    licence: str
    labels: tuple[str, ...]
    ingredients: tuple[Ingredient, ...]

    def label(self, recording: Recording) -> str:
        accent = MERGED.get(recording.accent or "", recording.accent or "")
        return accent if accent in self.labels else UNLISTED

    def takes(self, data: Path) -> list[Take]:
        """Of both sides of each corpus's split."""
        takes = []
        for part in self.ingredients:
            counts: Counter[str] = Counter()
            for recording in read_manifest(data / part.corpus / "manifest.csv"):
                counts[recording.voice] += 1
                wanted = part.unlisted or self.label(recording) != UNLISTED
                if wanted and counts[recording.voice] <= part.per_speaker:
                    takes += [Take(part.corpus, recording, view) for view in part.views]
        return takes


MANDARIN = Ingredient("speechocean762", (FIRST_VARIED, CLEAN), per_speaker=6)
OPEN = Recipe(
    "open",
    "Apache-2.0",
    ("american", "australian", "british", "indian", "mandarin"),
    (
        Ingredient("commonvoice", (LINE, CLEAN), unlisted=True),
        Ingredient("commonvoice-v1", (FIRST_VARIED, CLEAN), unlisted=True),
        Ingredient("commonvoice-fr", (FIRST_VARIED, CLEAN), unlisted=True),
        MANDARIN,
    ),
)
DEFAULT = Recipe(
    "default",
    "CC-BY-NC-SA-2.0",
    (*OPEN.labels, "arabic", "dutch", "french", "korean", "portuguese", "russian", "spanish"),
    (
        Ingredient("saa", (LINE, FIRST_VARIED, LATE)),
        Ingredient("saa-rare", (LINE, FIRST_VARIED), unlisted=True),
        Ingredient("commonvoice", (LINE, CLEAN)),
        Ingredient("commonvoice-v1", (FIRST_VARIED, CLEAN)),
        MANDARIN,
    ),
)
RECIPES = {recipe.name: recipe for recipe in (DEFAULT, OPEN)}
