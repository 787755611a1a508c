"""What a sentence means, as MiniLM's token states averaged at three depths."""

import shutil
from pathlib import Path

import numpy as np

from brogue.modelfiles.cache import built_once
from brogue.modelfiles.sessions import open_session
from brogue.modelfiles.tokenizer import Tokenizer

REPOSITORY = "sentence-transformers/all-MiniLM-L12-v2"
# Names the converted copy and every classifier trained on it: change it with the graph.
ENCODER_NAME = "minilm-l12-int8-3"
LAYERS = 12
HEADS = 12
MAX_TOKENS = 128  # the longest input that the model was trained on
# The last layer knows a sentence's topic; the middle ones keep what is asked about it.
TAPPED_LAYERS = (6, 8, 12)


class Embedder:
    """Each text runs alone on one thread, so nothing else can change its result."""

    def __init__(self) -> None:
        folder = built_once(f"models/{ENCODER_NAME}", _convert)
        self._session = open_session(folder / "encoder.onnx", threads=1)
        self._tokenizer = Tokenizer(folder)

    def embed(self, text: str) -> np.ndarray:
        """Unit vectors, (tapped layers, width)."""
        *opening, end = self._tokenizer.encode(text, framed=True)
        tokens = np.array([[*opening[: MAX_TOKENS - 1], end]], np.int64)
        return unit(self._session.run(None, {"tokens": tokens})[0])


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def _convert(folder: Path) -> None:
    """Write the published BERT weights as an int8 graph that also gives its middle layers."""
    from onnx import TensorProto
    from safetensors.numpy import load_file

    from brogue.hearing.whisper.graph import RUNTIME_DOMAIN, Graph
    from brogue.modelfiles.download import download

    source = download(REPOSITORY, ["tokenizer.json", "model.safetensors"])
    shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")
    weights = load_file(source / "model.safetensors")
    graph = Graph(folder / "encoder.onnx", weights.__getitem__)

    def linear(x: str, *names: str) -> str:
        return graph.frame_linear(graph.quantised_frames(x), *graph.parameters(*names))

    def add_and_norm(x: str, change: str, block: str) -> str:
        gain, bias = (weights[f"{block}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return graph.op("LayerNormalization", graph.op("Add", x, change), gain, bias, epsilon=1e-12)

    tokens = graph.input("tokens", [1, "length"], TensorProto.INT64)
    words, places, segments = (
        weights[f"embeddings.{kind}_embeddings.weight"]
        for kind in ("word", "position", "token_type")
    )
    length = graph.op("Shape", tokens, start=1)
    placed = graph.op("Slice", places + segments[0], np.array([0]), length)
    x = add_and_norm(graph.op("Gather", words, tokens), placed, "embeddings")
    pooled = []
    for layer in range(LAYERS):
        at = f"encoder.layer.{layer}"
        joint = linear(x, *(f"{at}.attention.self.{part}" for part in ("query", "key", "value")))
        parts = graph.many(3, "Split", joint, axis=-1)
        attended = graph.op("MultiHeadAttention", *parts, num_heads=HEADS, domain=RUNTIME_DOMAIN)
        change = linear(attended, f"{at}.attention.output.dense")
        x = add_and_norm(x, change, f"{at}.attention.output")
        neurons = graph.gelu(linear(x, f"{at}.intermediate.dense"))
        x = add_and_norm(x, linear(neurons, f"{at}.output.dense"), f"{at}.output")
        if layer + 1 in TAPPED_LAYERS:
            pooled.append(graph.op("ReduceMean", x, axes=[1], keepdims=0))
    graph.save({"pooled": graph.op("Concat", *pooled, axis=0)})
