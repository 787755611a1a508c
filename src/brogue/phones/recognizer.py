"""A trained GMM-HMM recogniser in the call path."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from brogue.audio.clip import WIDEBAND_RATE, Audio
from brogue.phones.acoustic import AcousticModel
from brogue.phones.features import cepstra_of
from brogue.phones.mllr import transformed
from brogue.phones.network import build_network
from brogue.phones.search import Beam, search
from brogue.phones.stored import Acoustics, Language, load_profile, load_recognizer
from brogue.verdict import Verdict

LANGUAGE_WEIGHT = 10.0
WORD_PENALTY = 0.0
BEAM = Beam(120, 4000)


class PhoneRecognizer:
    """Safe to share between threads."""

    def __init__(
        self,
        acoustics: Acoustics,
        language: Language,
        transforms: Mapping[str, np.ndarray] | None = None,
        beam: Beam = BEAM,
    ) -> None:
        self.acoustics, self.language, self.beam = acoustics, language, beam
        self.network = build_network(
            language.graph, language.lexicon, acoustics.phones, LANGUAGE_WEIGHT, WORD_PENALTY
        )
        self._adapted = {
            name.partition("/")[0]: (f"{name}+profile", transformed(acoustics.models[name], each))
            for name, each in (transforms or {}).items()
        }

    @classmethod
    def load(cls, path: Path, profile: Path | None = None) -> "PhoneRecognizer":
        acoustics, language = load_recognizer(path)
        return cls(acoustics, language, load_profile(profile, acoustics) if profile else None)

    def transcribe(self, audio: Audio, channel: str, accent: Verdict | None) -> tuple[str, str]:
        """The words in one levelled stretch of speech, and the name of the model that heard them."""
        channel = self.acoustics.channel_for(channel)
        name, model = self._switched(channel, accent)
        cepstra = cepstra_of(audio.resampled(WIDEBAND_RATE).samples, channel)
        if not len(cepstra):
            return "", name
        return " ".join(self.words(model, self.acoustics.normalisers[channel](cepstra))), name

    def words(self, model: AcousticModel, frames: np.ndarray) -> list[str]:
        path = search(self.network, model.emissions(frames), model.moves, self.beam, False)
        return [self.language.graph.words[word] for word in self.network.words[path.nodes]]

    def _switched(self, channel: str, accent: Verdict | None) -> tuple[str, AcousticModel]:
        name = self.acoustics.model_for(channel, accent.label if accent else None)
        return self._adapted.get(channel, (name, self.acoustics.models[name]))
