"""Whisper's decoder with a key-value cache, and the projection of the speech that it attends to."""

from collections.abc import Sequence

import numpy as np
from onnx import TensorProto

from brogue.hearing.whisper.graph import RUNTIME_DOMAIN, Graph
from brogue.hearing.whisper.shape import Shape

CANDIDATES = 16  # tokens that a 4-bit pass over the vocabulary hands on to be scored exactly


def build_memory(graph: Graph, shape: Shape) -> None:
    """`encoded` (1, frames, width) to each layer's keys and values, (1, heads, frames, size)."""
    frames = graph.quantised_frames(graph.input("encoded", [1, "frames", shape.width]))
    by_head = np.array([1, -1, shape.heads, shape.head_width])
    outputs = {}
    for layer in range(shape.decoder_layers):
        for part in "kv":
            parameters = graph.parameters(f"decoder.layers.{layer}.encoder_attn.{part}_proj")
            projected = graph.op("Reshape", graph.frame_linear(frames, *parameters), by_head)
            outputs[f"speech_{part}{layer}"] = graph.op("Transpose", projected, perm=[0, 2, 1, 3])
    graph.save(outputs)


def build_decoder(
    graph: Graph, shape: Shape, banned: Sequence[int], control: Sequence[int], slots: int
) -> None:
    """`tokens` at `positions` to the next token's `candidates` and their `logits`.

    The tokens of up to `slots` windows lie end to end, and `counts` (slots) says how many are
    whose. They share one reading of the weights, and each attends to its own speech.

    The token at each of `rows` gets candidates, of which the last is its token in `wanted`, and
    its `queries` (layers, width) into the speech, from which words are timed. Every token gets
    the logits of the `control` tokens (no speech, languages).
    """
    embeddings = graph.weight("decoder.embed_tokens.weight")
    table = graph.constant(embeddings.astype(np.float16))

    def embed(tokens: str) -> str:
        return graph.op("Cast", graph.op("Gather", table, tokens), to=TensorProto.FLOAT)

    tokens, positions = (
        graph.input(name, [1, "tokens"], TensorProto.INT64) for name in ("tokens", "positions")
    )
    rows, wanted = (graph.input(name, ["rows"], TensorProto.INT64) for name in ("rows", "wanted"))
    graph.input("counts", [slots], TensorProto.INT64)

    def at_rows(x: str) -> str:
        """(1, tokens, width) to (rows, 1, width)."""
        picked = graph.op("Gather", x, rows, axis=1)
        return graph.op("Reshape", picked, np.array([-1, 1, shape.width]))

    places = graph.op("Gather", graph.weight("decoder.embed_positions.weight"), positions)
    x = graph.op("Add", embed(tokens), places)
    queries, cache = [], {}
    for layer in range(shape.decoder_layers):
        x, query, kept = _layer(graph, x, layer, shape, slots)
        queries.append(at_rows(query))
        cache.update(kept)
    x = graph.norm(x, "decoder.layer_norm")

    penalty = np.zeros(len(embeddings), np.float32)
    penalty[list(banned)] = -1e4
    scored = at_rows(x)
    rough = graph.rough_linear(graph.op("Squeeze", scored, np.array([1])), embeddings, penalty)
    _, best = graph.many(2, "TopK", rough, np.array([CANDIDATES]))
    candidates = graph.op("Concat", best, graph.op("Unsqueeze", wanted, np.array([1])), axis=1)
    products = graph.op("Mul", embed(candidates), scored)
    graph.save(
        {
            "candidates": candidates,
            "logits": graph.op("ReduceSum", products, np.array([-1]), keepdims=0),
            "control": graph.op("MatMul", x, embeddings[list(control)].T.copy()),
            "queries": graph.op("Concat", *queries, axis=1),
            **cache,
        }
    )


def _layer(
    graph: Graph, x: str, layer: int, shape: Shape, slots: int
) -> tuple[str, str, dict[str, str]]:
    """Its output, its queries into the speech, and each slot's keys and values of the text."""
    prefix = f"decoder.layers.{layer}"
    attention = {"num_heads": shape.heads, "domain": RUNTIME_DOMAIN}
    cache = {}

    def linear(x: str, *names: str) -> str:
        return graph.rotated_linear(x, *graph.parameters(*(f"{prefix}.{name}" for name in names)))

    def by_slot(x: str) -> list[str]:
        return graph.many(slots, "Split", x, "counts", axis=1)

    def keys_and_values(name: str, slot: int) -> list[str]:
        size: list[int | str] = [1, shape.heads, f"{name}{slot}", shape.head_width]
        return [graph.input(f"{name}_{part}{layer}_{slot}", size) for part in "kv"]

    def attend_to_text(slot: int, *projections: str) -> str:
        inputs = (*projections, "", "", "", *keys_and_values("past", slot))
        attended, cache[f"next_k{layer}_{slot}"], cache[f"next_v{layer}_{slot}"] = graph.many(
            3, "MultiHeadAttention", *inputs, unidirectional=1, **attention
        )
        return attended

    normed = graph.norm(x, f"{prefix}.self_attn_layer_norm")
    projections = linear(normed, *(f"self_attn.{part}_proj" for part in "qkv"))
    own = zip(*map(by_slot, graph.many(3, "Split", projections, axis=-1)), strict=True)
    attended = [attend_to_text(slot, *each) for slot, each in enumerate(own)]
    joined = graph.op("Concat", *attended, axis=1)
    x = graph.op("Add", x, linear(joined, "self_attn.out_proj"))

    query = linear(graph.norm(x, f"{prefix}.encoder_attn_layer_norm"), "encoder_attn.q_proj")
    attended = [
        graph.op("MultiHeadAttention", each, *keys_and_values("speech", slot), **attention)
        for slot, each in enumerate(by_slot(query))
    ]
    joined = graph.op("Concat", *attended, axis=1)
    x = graph.op("Add", x, linear(joined, "encoder_attn.out_proj"))
    neurons = graph.gelu(linear(graph.norm(x, f"{prefix}.final_layer_norm"), "fc1"))
    return graph.op("Add", x, linear(neurons, "fc2")), query, cache
