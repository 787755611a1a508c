"""A small builder of ONNX graphs whose weights come from a Whisper checkpoint."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

RUNTIME_DOMAIN = "com.microsoft"
BLOCK = 128  # inputs that share a scale in `rough_linear`; divides every Whisper width
# Mixes 32 inputs evenly, and is its own inverse (Hadamard). A wider one rounds no better.
ROTATION = reduce(np.kron, [np.array([[1, 1], [1, -1]], np.float32) / 2**0.5] * 5)
INLINE_BYTES = 1024  # larger tensors go to a side file, which the runtime maps and need not parse
PAGE_BYTES = 4096


class Graph:
    """Each method adds nodes and names its result. Activations are (1, frames, width)."""

    def __init__(self, path: Path, weight: Callable[[str], np.ndarray]) -> None:
        self.path, self.weight = path, weight
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, TensorProto] = {}
        self.inputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, shape: Sequence[int | str], kind: int = TensorProto.FLOAT) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def constant(self, array: Any) -> str:
        """Equal ones are kept once, since each slows the opening of the graph."""
        tensor = numpy_helper.from_array(np.asarray(array))
        tensor.name = name = hashlib.sha256(tensor.SerializeToString()).hexdigest()[:16]
        if name in self.constants:
            return name
        if len(tensor.raw_data) > INLINE_BYTES:
            weights = self.path.with_suffix(".weights")
            with weights.open("ab") as file:
                file.write(bytes(-file.tell() % PAGE_BYTES))
                onnx.external_data_helper.set_external_data(
                    tensor, weights.name, file.tell(), len(tensor.raw_data)
                )
                file.write(tensor.raw_data)
            tensor.ClearField("raw_data")
        # Parsing afresh frees the cleared bytes, which protobuf would otherwise keep.
        self.constants[name] = TensorProto.FromString(tensor.SerializeToString())
        return name

    def many(self, count: int, kind: str, *inputs: str | Any, **attributes: Any) -> list[str]:
        names = [name if isinstance(name, str) else self.constant(name) for name in inputs]
        outputs = [f"n{len(self.nodes)}_{index}" for index in range(count)]
        self.nodes.append(helper.make_node(kind, names, outputs, **attributes))
        return outputs

    def op(self, kind: str, *inputs: str | Any, **attributes: Any) -> str:
        return self.many(1, kind, *inputs, **attributes)[0]

    def norm(self, x: str, name: str) -> str:
        gain, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.op("LayerNormalization", x, gain, bias, epsilon=1e-5)

    def gelu(self, x: str) -> str:
        return self.op("Gelu", x, domain=RUNTIME_DOMAIN)

    def parameters(self, *names: str) -> tuple[np.ndarray, np.ndarray]:
        """The matrix (outputs, inputs) and bias of some linear layers, stacked into one."""
        matrices = [self.weight(f"{name}.weight") for name in names]
        biases = [
            np.zeros(len(matrix), "f4") if name.endswith("k_proj") else self.weight(f"{name}.bias")
            for name, matrix in zip(names, matrices, strict=True)
        ]
        return np.concatenate(matrices), np.concatenate(biases)

    def quantised_frames(self, x: str) -> tuple[str, str]:
        """Bytes and one scale per frame, so that no frame's result depends on another's range."""
        peak = self.op("Max", self.op("ReduceMax", self.op("Abs", x), axes=[-1]), np.float32(1e-6))
        scaled = self.op("Mul", x, self.op("Reciprocal", peak))
        return self.op("QuantizeLinear", scaled, np.float32(1 / 127), np.uint8(128)), peak

    def frame_linear(
        self, frames: tuple[str, str], matrix: np.ndarray, bias: np.ndarray | None = None
    ) -> str:
        """Summed in whole numbers, so a frame rounds the same alone. One scale per output.

        A `matrix` (heads, outputs, inputs) takes frames (heads, frames, inputs).
        """
        # x86 without VNNI clips the sum of two neighbours' products to 16 bits. 255 * 128 fits.
        pairs = matrix[..., ::2] + matrix[..., 1::2]
        scales = np.maximum(_peaks(matrix), _peaks(pairs)) / 127
        levels = _levels(matrix, scales).mT.copy()
        by_output = scales[:, None] if matrix.ndim == 3 else scales
        product = self.op(
            "MatMulIntegerToFloat",
            *(frames[0], levels, np.float32(1 / 127), by_output, np.uint8(128)),
            domain=RUNTIME_DOMAIN,
        )
        scaled = self.op("Mul", product, frames[1])
        return scaled if bias is None else self.op("Add", scaled, bias)

    def rotated_linear(self, x: str, matrix: np.ndarray, bias: np.ndarray) -> str:
        """A rotation spreads each outsized input over its neighbours, so the rest round finely."""
        shape = np.array([len(matrix) if matrix.ndim == 3 else 1, -1, matrix.shape[-1]])
        groups = self.op("Reshape", x, np.array([-1, len(ROTATION)]))
        rotated = self.op("Reshape", self.op("MatMul", groups, ROTATION), shape)
        matrix = (matrix.reshape(-1, len(ROTATION)) @ ROTATION).reshape(matrix.shape)
        return self.frame_linear(self.quantised_frames(rotated), matrix, bias)

    def rough_linear(self, x: str, matrix: np.ndarray, bias: np.ndarray) -> str:
        """With 4-bit weights, which are read twice as fast, and a scale for each block of them."""
        outputs, inputs = matrix.shape
        blocks = matrix.reshape(outputs, -1, BLOCK)
        scales = _peaks(blocks) / 7
        nibbles = _levels(blocks, scales).view(np.uint8) + np.uint8(8)
        return self.op(
            "MatMulNBits",
            *(x, nibbles[..., ::2] | nibbles[..., 1::2] << 4, scales, "", "", bias),
            **{"K": inputs, "N": outputs, "bits": 4, "block_size": BLOCK},
            accuracy_level=4,  # compute in int8
            domain=RUNTIME_DOMAIN,
        )

    def save(self, outputs: Mapping[str, str]) -> None:
        renamed = {x: name for name, x in outputs.items()}
        for node in self.nodes:
            for names in (node.input, node.output):
                names[:] = [renamed.get(x, x) for x in names]
        results = [helper.make_empty_tensor_value_info(name) for name in outputs]
        constants = list(self.constants.values())
        graph = helper.make_graph(self.nodes, self.path.stem, self.inputs, results, constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        self.path.write_bytes(model.SerializeToString())


def _peaks(values: np.ndarray) -> np.ndarray:
    return np.maximum(np.abs(values).max(axis=-1), 1e-12)


def _levels(values: np.ndarray, scales: np.ndarray) -> np.ndarray:
    return np.rint(values / scales[..., None]).astype(np.int8)
