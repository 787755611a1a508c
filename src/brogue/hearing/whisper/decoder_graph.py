"""Whisper's decoder with a key-value cache."""

from collections.abc import Sequence

import numpy as np
from onnx import TensorProto

from brogue.hearing.whisper.graph import RUNTIME_DOMAIN, Graph
from brogue.hearing.whisper.shape import Shape

CANDIDATES = 16  # tokens that a 4-bit pass over the vocabulary hands on to be scored exactly


def build_decoder(
    graph: Graph,
    shape: Shape,
    banned: Sequence[int],
    control: Sequence[int],
    timing_heads: Sequence[tuple[int, int]],
    slots: int,
) -> None:
    """`tokens` at `positions` to the next token's `candidates` and their `logits`.

    The tokens of up to `slots` windows lie end to end, and `counts` (slots) says how many are
    whose. They share one reading of the weights, and each attends to its own `speech`.

    The token at each of `rows` gets candidates, of which the last is its token in `wanted`, and
    the `queries` (heads, width) that its `timing_heads` put to the speech, each a layer and a head.
    Every token gets the logits of the `control` tokens (no speech, languages).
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
    speeches = [graph.input(f"speech_{n}", [f"frames{n}", shape.width]) for n in range(slots)]

    places = graph.op("Gather", graph.weight("decoder.embed_positions.weight"), positions)
    x = graph.op("Add", embed(tokens), places)
    queries, cache = [], {}
    for layer in range(shape.decoder_layers):
        x, sought, kept = _layer(graph, x, speeches, layer, shape)
        if heads := [head for at, head in timing_heads if at == layer]:
            queries.append(graph.op("Gather", sought, np.array(heads)))
        cache.update(kept)
    x = graph.norm(x, "decoder.layer_norm")

    penalty = np.zeros(len(embeddings), np.float32)
    penalty[list(banned)] = -1e4
    scored = graph.op("Transpose", graph.op("Gather", x, rows, axis=1), perm=[1, 0, 2])
    rough = graph.rough_linear(graph.op("Squeeze", scored, np.array([1])), embeddings, penalty)
    _, best = graph.many(2, "TopK", rough, np.array([CANDIDATES]))
    candidates = graph.op("Concat", best, graph.op("Unsqueeze", wanted, np.array([1])), axis=1)
    products = graph.op("Mul", embed(candidates), scored)
    timing = graph.op("Gather", graph.op("Concat", *queries, axis=0), rows, axis=1)
    graph.save(
        {
            "candidates": candidates,
            "logits": graph.op("ReduceSum", products, np.array([-1]), keepdims=0),
            "control": graph.op("MatMul", x, embeddings[list(control)].T.copy()),
            "queries": graph.op("Transpose", timing, perm=[1, 0, 2]),
            **cache,
        }
    )


def _layer(
    graph: Graph, x: str, speeches: Sequence[str], layer: int, shape: Shape
) -> tuple[str, str, dict[str, str]]:
    """Its output, its queries into the speech, and each slot's keys and values of the text."""
    prefix = f"decoder.layers.{layer}"
    attention = {"num_heads": shape.heads, "unidirectional": 1, "domain": RUNTIME_DOMAIN}
    cache = {}

    def linear(x: str, *names: str) -> str:
        return graph.rotated_linear(x, *graph.parameters(*(f"{prefix}.{name}" for name in names)))

    def by_slot(x: str) -> list[str]:
        return graph.many(len(speeches), "Split", x, "counts", axis=1)

    def attend_to_text(slot: int, *projections: str) -> str:
        size: list[int | str] = [1, shape.heads, f"past{slot}", shape.head_width]
        past = [graph.input(f"past_{part}{layer}_{slot}", size) for part in "kv"]
        attended, cache[f"next_k{layer}_{slot}"], cache[f"next_v{layer}_{slot}"] = graph.many(
            3, "MultiHeadAttention", *projections, "", "", "", *past, **attention
        )
        return attended

    normed = graph.norm(x, f"{prefix}.self_attn_layer_norm")
    projections = linear(normed, *(f"self_attn.{part}_proj" for part in "qkv"))
    own = zip(*map(by_slot, graph.many(3, "Split", projections, axis=-1)), strict=True)
    attended = [attend_to_text(slot, *each) for slot, each in enumerate(own)]
    joined = graph.op("Concat", *attended, axis=1)
    x = graph.op("Add", x, linear(joined, "self_attn.out_proj"))

    query = linear(graph.norm(x, f"{prefix}.encoder_attn_layer_norm"), "encoder_attn.q_proj")
    heard, sought = _attend_to_speech(graph, query, speeches, f"{prefix}.encoder_attn", shape)
    x = graph.op("Add", x, linear(heard, "encoder_attn.out_proj"))
    neurons = graph.gelu(linear(graph.norm(x, f"{prefix}.final_layer_norm"), "fc1"))
    return graph.op("Add", x, linear(neurons, "fc2")), sought, cache


def _attend_to_speech(
    graph: Graph, query: str, speeches: Sequence[str], name: str, shape: Shape
) -> tuple[str, str]:
    """What the heads hear (1, tokens, width), and what each seeks (heads, tokens, width).

    The key and value matrices go to the tokens' side. So no frame is projected, and every layer
    reads the same frames, which stay in the processor's cache.
    """
    by_head = np.array([shape.heads, shape.head_width, -1])
    keys = graph.weight(f"{name}.k_proj.weight").reshape(by_head) * shape.head_width**-0.5
    values, bias = (each.reshape(by_head) for each in graph.parameters(f"{name}.v_proj"))

    def mixture(sought: str, speech: str) -> str:
        logits = graph.op("FusedMatMul", sought, speech, transB=1, domain=RUNTIME_DOMAIN)
        return graph.op("MatMul", graph.op("Softmax", logits, axis=-1), speech)

    query = graph.op("Reshape", query, np.array([-1, shape.heads, shape.head_width]))
    query = graph.op("Transpose", query, perm=[1, 0, 2])
    sought = graph.frame_linear(graph.quantised_frames(query), keys.mT)
    by_slot = graph.many(len(speeches), "Split", sought, "counts", axis=1)
    mixed = graph.op("Concat", *map(mixture, by_slot, speeches, strict=True), axis=1)
    heard = graph.op("Transpose", graph.rotated_linear(mixed, values, bias.mT), perm=[1, 0, 2])
    return graph.op("Reshape", heard, np.array([1, -1, shape.width])), sought
