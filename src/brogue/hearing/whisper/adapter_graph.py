"""The arithmetic of an adapter. Its weights are inputs, so one graph serves every adapter."""

from brogue.hearing.whisper.graph import Graph
from brogue.hearing.whisper.shape import Shape

CONTEXT_FRAMES = 3  # that each hidden unit sees


def build_adapter(graph: Graph, shape: Shape) -> None:
    """`context` (frames, 3 * width) to the `change` (frames, width) that is added to the frames."""
    inputs = CONTEXT_FRAMES * shape.width
    hidden = graph.op(
        "Gemm",
        graph.input("context", ["frames", inputs]),
        graph.input("down", [inputs, "units"]),
        graph.input("down_bias", ["units"]),
    )
    active = graph.op("Mul", graph.gelu(hidden), graph.input("gains", ["units"]))
    up, bias = graph.input("up", ["units", shape.width]), graph.input("up_bias", [shape.width])
    graph.save({"change": graph.op("Gemm", active, up, bias)})
