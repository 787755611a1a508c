"""Whisper's encoder for any length up to 30 s, in three graphs so that a job can stop early."""

import numpy as np

from brogue.hearing.whisper.graph import RUNTIME_DOMAIN, Graph
from brogue.hearing.whisper.shape import Shape


def build_early_encoder(graph: Graph, shape: Shape) -> None:
    """`mel` (1, bands, 2 * frames) to the output of the stem and of each early layer."""
    outputs = [_stem(graph, graph.input("mel", [1, shape.mel_bands, "mel_frames"]), shape)]
    for layer in range(shape.early_layers):
        outputs.append(_layer(graph, outputs[-1], layer, shape)[0])
    graph.save({f"early{place}": output for place, output in enumerate(outputs)})


def build_lower_encoder(graph: Graph, shape: Shape) -> None:
    """The last early `states` to the middle ones, and the pooled activity that heads read.

    `pooling` (pools, frames) holds the weights by which frames are summed.
    """
    x = graph.input("early", [1, "frames", shape.width])
    pooling = graph.input("pooling", ["pools", "frames"])
    taps = []
    for layer in range(shape.early_layers, shape.lower_layers):
        x, neurons = _layer(graph, x, layer, shape)
        if layer in shape.state_taps:
            taps.append(x)
        if layer == shape.neuron_tap:
            taps.insert(0, neurons)
    pooled = [graph.op("MatMul", pooling, tap) for tap in taps]
    graph.save({"states": x, "pooled": graph.op("Concat", *pooled, axis=-1)})


def build_upper_encoder(graph: Graph, shape: Shape) -> None:
    x = graph.input("states", [1, "frames", shape.width])
    for layer in range(shape.lower_layers, shape.encoder_layers):
        x, _ = _layer(graph, x, layer, shape)
    graph.save({"encoded": graph.norm(x, "encoder.layer_norm")})


def _stem(graph: Graph, mel: str, shape: Shape) -> str:
    first = graph.op("Conv", mel, *graph.parameters("encoder.conv1"), pads=[1, 1])
    x = graph.op("Transpose", graph.gelu(first), perm=[0, 2, 1])
    # The second convolution (width 3, stride 2) as an int8 product over frames 2t-1, 2t and 2t+1.
    earlier = graph.op("Pad", x, np.array([0, 1, 0, 0, 0, 0]))
    earlier = graph.op("Slice", earlier, *np.array([[0], [-1], [1], [2]]))
    pairs = graph.op("Reshape", x, np.array([1, -1, 2 * shape.width]))
    kernel, bias = graph.parameters("encoder.conv2")
    frames = graph.quantised_frames(graph.op("Concat", earlier, pairs, axis=-1))
    x = graph.frame_linear(frames, kernel.transpose(0, 2, 1).reshape(shape.width, -1), bias)
    length = graph.op("Shape", x, start=1, end=2)
    positions = graph.weight("encoder.embed_positions.weight")
    return graph.op("Add", graph.gelu(x), graph.op("Slice", positions, np.array([0]), length))


def _layer(graph: Graph, x: str, layer: int, shape: Shape) -> tuple[str, str]:
    """One transformer layer: its output, and the activity of its feed-forward neurons."""
    prefix = f"encoder.layers.{layer}"

    def linear(frames: tuple[str, str], name: str) -> str:
        return graph.frame_linear(frames, *graph.parameters(f"{prefix}.{name}"))

    frames = graph.quantised_frames(graph.norm(x, f"{prefix}.self_attn_layer_norm"))
    projections = [linear(frames, f"self_attn.{part}_proj") for part in "qkv"]
    attended = graph.op(
        "MultiHeadAttention", *projections, num_heads=shape.heads, domain=RUNTIME_DOMAIN
    )
    x = graph.op("Add", x, linear(graph.quantised_frames(attended), "self_attn.out_proj"))
    frames = graph.quantised_frames(graph.norm(x, f"{prefix}.final_layer_norm"))
    neurons = graph.gelu(linear(frames, "fc1"))
    return graph.op("Add", x, linear(graph.quantised_frames(neurons), "fc2")), neurons
