"""The sizes of a Whisper model, and where its encoder is tapped."""

import math
from dataclasses import dataclass
from typing import Any

SHALLOW_LAYERS = 6


@dataclass(frozen=True)
class Shape:
    mel_bands: int
    width: int
    heads: int
    encoder_layers: int
    decoder_layers: int

    @classmethod
    def of(cls, config: dict[str, Any]) -> Shape:
        keys = "num_mel_bins d_model encoder_attention_heads encoder_layers decoder_layers"
        return cls(*(int(config[key]) for key in keys.split()))

    @property
    def head_width(self) -> int:
        return self.width // self.heads

    @property
    def early_layers(self) -> int:
        """These still hold the sound of a voice, which later layers learn to ignore."""
        return self.encoder_layers // 3

    @property
    def lower_layers(self) -> int:
        """Accent fades in the last sixth of a deep encoder, which turns to words."""
        layers = self.encoder_layers
        return layers if layers <= SHALLOW_LAYERS else layers * 5 // 6

    @property
    def state_taps(self) -> range:
        return range(max(self.encoder_layers // 2, self.lower_layers - 4), self.lower_layers)

    @property
    def neuron_tap(self) -> int:
        """Feed-forward neurons answer to sounds here, and to particular words further up."""
        return min(math.ceil(self.encoder_layers * 7 / 12), self.lower_layers - 1)
