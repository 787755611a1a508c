"""Whisper's decoder in PyTorch with fixed weights, to train what feeds it."""

from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

from brogue.hearing.whisper.checkpoint import Checkpoint


class FrozenDecoder:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.shape = checkpoint.shape
        fast = torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()
        self.precision = torch.bfloat16 if fast else torch.float32
        self._weight = cache(
            lambda name: torch.tensor(checkpoint.weight(f"decoder.{name}"), dtype=self.precision)
        )

    def states(self, tokens: Tensor, speech: list[Tensor], heard: Tensor) -> Tensor:
        """`tokens` (batch, n) to final states (batch, n, width).

        `speech` holds parts (batch, frames, width) that are attended to as one, where `heard`
        (batch, all frames) is true. Keeping fixed parts separate spares their gradients.
        """
        x = self._weight("embed_tokens.weight")[tokens].float()
        x = x + self._weight("embed_positions.weight")[: tokens.shape[1]]
        for layer in range(self.shape.decoder_layers):
            at = f"layers.{layer}"
            normed = self._norm(x, f"{at}.self_attn_layer_norm")
            x = x + self._attend(normed, [normed], f"{at}.self_attn", None)
            normed = self._norm(x, f"{at}.encoder_attn_layer_norm")
            x = x + self._attend(normed, speech, f"{at}.encoder_attn", heard[:, None, None])
            neurons = self._linear(self._norm(x, f"{at}.final_layer_norm"), f"{at}.fc1")
            x = x + self._linear(functional.gelu(neurons), f"{at}.fc2")
        return self._norm(x, "layer_norm")

    def logits(self, states: Tensor) -> Tensor:
        embeddings = self._weight("embed_tokens.weight")
        return functional.linear(states.to(self.precision), embeddings).float()

    def _norm(self, x: Tensor, name: str) -> Tensor:
        gain, bias = (self._weight(f"{name}.{part}").float() for part in ("weight", "bias"))
        return functional.layer_norm(x, x.shape[-1:], gain, bias)

    def _linear(self, x: Tensor, name: str) -> Tensor:
        bias = None if name.endswith("k_proj") else self._weight(f"{name}.bias")
        return functional.linear(x.to(self.precision), self._weight(f"{name}.weight"), bias)

    def _attend(self, x: Tensor, sources: list[Tensor], name: str, mask: Tensor | None) -> Tensor:
        def heads(parts: list[Tensor], role: str) -> Tensor:
            projected = torch.cat([self._linear(part, f"{name}.{role}_proj") for part in parts], 1)
            return projected.unflatten(-1, (self.shape.heads, -1)).transpose(1, 2)

        attended = functional.scaled_dot_product_attention(
            heads([x], "q"), heads(sources, "k"), heads(sources, "v"), mask, is_causal=mask is None
        )
        return self._linear(attended.transpose(1, 2).flatten(2), f"{name}.out_proj")
