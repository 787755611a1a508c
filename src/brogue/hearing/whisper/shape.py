"""The sizes of a Whisper model, and where its encoder is tapped."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Shape:
    mel_bands: int
    width: int
    heads: int
    encoder_layers: int
    decoder_layers: int

    @classmethod
    def of(cls, config: dict[str, Any]) -> "Shape":
        keys = "num_mel_bins d_model encoder_attention_heads encoder_layers decoder_layers"
        return cls(*(int(config[key]) for key in keys.split()))

    @property
    def lower_layers(self) -> int:
        return self.tapped_layers.stop

    @property
    def tapped_layers(self) -> range:
        return range(self.encoder_layers * 5 // 12, self.encoder_layers)
