"""Whisper's decoder in PyTorch with fixed weights, to train what feeds it."""

from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

from brogue.hearing.whisper.checkpoint import Checkpoint, checkpoint_folder
from brogue.hearing.whisper.converted import converted_model


class FrozenDecoder:
    def __init__(self, model: str) -> None:
        checkpoint, special = Checkpoint(checkpoint_folder(model)), converted_model(model).special
        self.shape = checkpoint.shape
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        fast = torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()
        self.precision = torch.bfloat16 if fast and self.device.type == "cpu" else torch.float32
        # The tokens that the decoder is always told, and never asked for.
        self.given = torch.tensor([special["transcribe"], special["notimestamps"]]).to(self.device)
        self._weight = cache(
            lambda name: torch.tensor(checkpoint.weight(f"decoder.{name}")).to(
                self.device, self.precision
            )
        )

    def states(self, tokens: Tensor, speech: Tensor, heard: Tensor) -> Tensor:
        """`tokens` (batch, n) to final states (batch, n, width).

        `speech` (batch, frames, width) is attended to where `heard` (batch, frames) is true.
        """
        speech = speech.to(self.precision)
        x = self._weight("embed_tokens.weight")[tokens].float()
        x = x + self._weight("embed_positions.weight")[: tokens.shape[1]]
        for layer in range(self.shape.decoder_layers):
            at = f"layers.{layer}"
            normed = self._norm(x, f"{at}.self_attn_layer_norm")
            x = x + self._attend_to_text(normed, f"{at}.self_attn")
            normed = self._norm(x, f"{at}.encoder_attn_layer_norm")
            x = x + self._attend_to_speech(normed, speech, heard, f"{at}.encoder_attn")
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

    def _heads(self, x: Tensor, name: str) -> Tensor:
        return self._linear(x, name).unflatten(-1, (self.shape.heads, -1))

    def _attend_to_text(self, x: Tensor, name: str) -> Tensor:
        q, k, v = (self._heads(x, f"{name}.{role}_proj").transpose(1, 2) for role in "qkv")
        # On so few tokens, this is several times faster than PyTorch's fused attention.
        later = torch.full((x.shape[1],) * 2, -torch.inf, device=x.device).triu(1)
        attended = (q @ k.mT * self.shape.head_width**-0.5 + later).softmax(-1).to(v.dtype) @ v
        return self._linear(attended.transpose(1, 2).flatten(2), f"{name}.out_proj")

    def _attend_to_speech(self, x: Tensor, speech: Tensor, heard: Tensor, name: str) -> Tensor:
        """Tokens are far fewer than frames, so the key and value matrices go to their side."""
        keys, values = (
            self._weight(f"{name}.{role}_proj.weight").unflatten(0, (self.shape.heads, -1))
            for role in "kv"
        )
        queries = self._heads(x, f"{name}.q_proj") * self.shape.head_width**-0.5
        queries = torch.einsum("bnhd,hdw->bnhw", queries, keys)
        logits = (queries.flatten(1, 2) @ speech.mT).masked_fill(~heard[:, None], -torch.inf)
        mixed = (logits.softmax(-1) @ speech).view(queries.shape)
        attended = torch.einsum("bnhw,hdw->bnhd", mixed, values).flatten(2)
        return self._linear(attended + self._weight(f"{name}.v_proj.bias"), f"{name}.out_proj")
