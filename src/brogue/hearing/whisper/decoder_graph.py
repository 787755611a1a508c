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
    graph: Graph, shape: Shape, banned: Sequence[int], control: Sequence[int]
) -> None:
    """`tokens` at `positions` to the next token's `candidates` and their `logits`.

    There is one row for each of the last n positions, ending with that row's token in `wanted` (n).
    Also gives the logits of the `control` tokens (languages, no speech) at every position, and
    the last token's `queries` (layers, width) into the speech, from which words are timed.
    """
    embeddings = graph.weight("decoder.embed_tokens.weight")
    table = graph.constant(embeddings.astype(np.float16))

    def embed(tokens: str) -> str:
        return graph.op("Cast", graph.op("Gather", table, tokens), to=TensorProto.FLOAT)

    def last(x: str) -> str:
        return graph.op("Gather", x, np.array(-1), axis=1)

    tokens, positions = (
        graph.input(name, [1, "tokens"], TensorProto.INT64) for name in ("tokens", "positions")
    )
    places = graph.op("Gather", graph.weight("decoder.embed_positions.weight"), positions)
    x = graph.op("Add", embed(tokens), places)
    queries, cache = [], {}
    for layer in range(shape.decoder_layers):
        x, query, cache[f"next_k{layer}"], cache[f"next_v{layer}"] = _layer(graph, x, layer, shape)
        queries.append(last(query))
    x = graph.norm(x, "decoder.layer_norm")

    penalty = np.zeros(len(embeddings), np.float32)
    penalty[list(banned)] = -1e4
    wanted = graph.input("wanted", ["rows"], TensorProto.INT64)
    rows = graph.op("Neg", graph.op("Shape", wanted))
    scored = graph.op("Slice", graph.op("Squeeze", x, np.array([0])), rows, np.array([1 << 30]))
    rough = graph.op("Add", graph.blocked_linear(scored, embeddings, bits=4), penalty)
    _, best = graph.many(2, "TopK", rough, np.array([CANDIDATES]))
    candidates = graph.op("Concat", best, graph.op("Unsqueeze", wanted, np.array([1])), axis=1)
    products = graph.op("Mul", embed(candidates), graph.op("Unsqueeze", scored, np.array([1])))
    exact = graph.op("ReduceSum", products, np.array([-1]), keepdims=0)
    graph.save(
        {
            "candidates": candidates,
            "logits": exact,
            "control": graph.op("MatMul", x, embeddings[list(control)].T.copy()),
            "queries": graph.op("Concat", *queries, axis=0),
            **cache,
        }
    )


def _layer(graph: Graph, x: str, layer: int, shape: Shape) -> tuple[str, str, str, str]:
    prefix = f"decoder.layers.{layer}"
    attention = {"num_heads": shape.heads, "domain": RUNTIME_DOMAIN}

    def linear(x: str, *names: str) -> str:
        return graph.blocked_linear(x, *graph.parameters(*(f"{prefix}.{name}" for name in names)))

    def keys_and_values(name: str) -> list[str]:
        size: list[int | str] = [1, shape.heads, name, shape.head_width]
        return [graph.input(f"{name}_{part}{layer}", size) for part in "kv"]

    normed = graph.norm(x, f"{prefix}.self_attn_layer_norm")
    projections = linear(normed, *(f"self_attn.{part}_proj" for part in "qkv"))
    attended, keys, values = graph.many(
        3,
        "MultiHeadAttention",
        *(*graph.many(3, "Split", projections, axis=-1), "", "", "", *keys_and_values("past")),
        unidirectional=1,
        **attention,
    )
    x = graph.op("Add", x, linear(attended, "self_attn.out_proj"))
    query = linear(graph.norm(x, f"{prefix}.encoder_attn_layer_norm"), "encoder_attn.q_proj")
    attended = graph.op("MultiHeadAttention", query, *keys_and_values("speech"), **attention)
    x = graph.op("Add", x, linear(attended, "encoder_attn.out_proj"))
    neurons = graph.gelu(linear(graph.norm(x, f"{prefix}.final_layer_norm"), "fc1"))
    return graph.op("Add", x, linear(neurons, "fc2")), query, keys, values
