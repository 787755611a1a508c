"""A trained GMM-HMM recogniser in the call path."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from brogue.audio.clip import WIDEBAND_RATE, Audio
from brogue.phones.acoustic import STATES, AcousticModel
from brogue.phones.alignment import align, alignment_of
from brogue.phones.features import cepstra_of
from brogue.phones.language import Language
from brogue.phones.mllr import transformed
from brogue.phones.network import build_network
from brogue.phones.search import Beam, search
from brogue.phones.stored import Acoustics, load_profile, load_recognizer
from brogue.phones.wordgraph import NO_WORD, WordGraph
from brogue.verdict import Verdict

# Chosen on held-out training speakers.
LANGUAGE_WEIGHT = 9.0  # makes up for treating overlapping frames as independent
WORD_PENALTY = 8.0  # nats
BEAM = Beam(115, 2500)
GRAMMAR_BEAM = Beam(300, 3000)  # a grammar cannot recover from losing its path, and is small
OUT_OF_GRAMMAR = 0.08  # an alignment's misfit; costs 5% of right answers, and stops 78% of strays


class PhoneRecognizer:
    """Safe to share between threads."""

    def __init__(
        self,
        acoustics: Acoustics,
        language: Language,
        transforms: Mapping[str, np.ndarray] | None = None,
        beam: Beam | None = None,
    ) -> None:
        self.acoustics, self.language = acoustics, language
        self.beam = beam or (GRAMMAR_BEAM if language.is_grammar else BEAM)
        self.network = build_network(
            language.graph, language.lexicon, acoustics.phones, LANGUAGE_WEIGHT, WORD_PENALTY
        )
        self._adapted = {
            name.partition("/")[0]: (f"{name}+profile", transformed(acoustics.models[name], each))
            for name, each in (transforms or {}).items()
        }

    @classmethod
    def load(cls, path: Path, profile: Path | None = None) -> PhoneRecognizer:
        acoustics, language = load_recognizer(path)
        loaded = cls(acoustics, language, load_profile(profile, acoustics) if profile else None)
        loaded._warm_up()
        return loaded

    def transcribe(self, audio: Audio, channel: str, accent: Verdict | None) -> tuple[str, str]:
        """The words in one levelled stretch of speech, and the name of the model used.

        Speech that a grammar does not cover gives no words.
        """
        channel = self.acoustics.channel_for(channel)
        name, model = self._switched(channel, accent)
        cepstra = cepstra_of(audio.resampled(WIDEBAND_RATE).samples, channel)
        return " ".join(self.words(model, self.acoustics.normalisers[channel](cepstra))), name

    def words(self, model: AcousticModel, frames: np.ndarray) -> list[str]:
        emissions, strict = model.emissions(frames), self.language.is_grammar
        path = search(self.network, emissions, model.moves, self.beam, every_phone=strict)
        words = self.network.words[path.nodes]
        if strict and len(words):
            found = path.complete and alignment_of(path, emissions, model.moves, self.network)
            if not found or found.misfit > OUT_OF_GRAMMAR:
                return []
        return [self.language.graph.words[word] for word in words if word != NO_WORD]

    def _warm_up(self) -> None:
        """Numba compiles on first use, for seconds, and no caller should wait for that."""
        model = next(iter(self.acoustics.models.values()))
        nothing = build_network(WordGraph.sentence([]), {}, self.acoustics.phones)
        align(model, nothing, model.means[:STATES, 0].astype(np.float32))

    def _switched(self, channel: str, accent: Verdict | None) -> tuple[str, AcousticModel]:
        name = self.acoustics.model_for(channel, accent.label if accent else None)
        return self._adapted.get(channel, (name, self.acoustics.models[name]))
