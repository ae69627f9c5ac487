"""Writes the encoder, an XLM-RoBERTa, as an ONNX graph with weights of 8 bits.

The graph takes texts of one length, so it needs no mask. It quantises the values of each word
piece by their own range, where ONNX Runtime's tools take the range of the whole batch: so a text's
vector does not depend on the texts beside it.
"""

from collections.abc import Callable, Iterable
from itertools import count
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

LAYERS = 12
_HEADS, _WIDTH = 12, 768
_EPSILON = 1e-5
_FIRST_POSITION = 2
_ROWS_AT_ONCE = 16_384
# Processors without VNNI add two products in 16 bits, which larger weights could overflow.
_MOST_WEIGHT = 64
_CONTRIBUTED = "com.microsoft"

Weights = Callable[[str], NDArray[np.float32]]
"""A tensor by its name in the publisher's file."""


def _quantised(
    rows: NDArray[np.float32], most: int = 127
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers up to `most`, and the factor of each row."""
    scales = np.maximum(abs(rows).max(axis=1), 1e-8) / most
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


class _Graph:
    def __init__(self, weights: Weights) -> None:
        self.proto = onnx.GraphProto(name="encoder")
        self._weights = weights
        self._names = map(str, count())

    def add(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        """Append a node, and name its output. An array among the inputs becomes a constant."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = next(self._names)
        self.proto.node.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, values: NDArray[Any]) -> str:
        self.proto.initializer.append(numpy_helper.from_array(values, name := next(self._names)))
        return name

    def _normalised(self, states: str, name: str) -> str:
        gain, bias = (self._weights(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self.add("LayerNormalization", states, gain, bias, epsilon=_EPSILON)

    def _linear(self, states: str, name: str) -> str:
        # ONNX Runtime computes these three nodes once for the layers that share an input.
        peaks = self.add("ReduceMax", self.add("Abs", states), np.array([-1]))
        step, zero = np.array(1 / 127, np.float32), np.array(128, np.uint8)
        whole = self.add("QuantizeLinear", self.add("Div", states, peaks), step, zero)
        weight, scales = _quantised(self._weights(f"{name}.weight"), _MOST_WEIGHT)
        product = self.add(
            "MatMulIntegerToFloat", whole, weight.T, step, scales, zero, domain=_CONTRIBUTED
        )
        return self.add("Add", self.add("Mul", product, peaks), self._weights(f"{name}.bias"))

    def embedded(self, pieces: str) -> str:
        table = self._weights("embeddings.word_embeddings.weight")
        blocks = map(_quantised, np.split(table, range(_ROWS_AT_ONCE, len(table), _ROWS_AT_ONCE)))
        whole, scales = map(np.concatenate, zip(*blocks, strict=True))
        vectors = self.add("Cast", self.add("Gather", whole, pieces), to=TensorProto.FLOAT)
        vectors = self.add("Mul", vectors, self.add("Gather", scales[:, None], pieces))
        positions = self._weights("embeddings.position_embeddings.weight")[_FIRST_POSITION:]
        positions = positions + self._weights("embeddings.token_type_embeddings.weight")
        placed = self.add("Slice", positions, np.array([0]), self.add("Shape", pieces, start=1))
        return self._normalised(self.add("Add", vectors, placed), "embeddings")

    def _attended(self, states: str, name: str) -> str:
        def by_head(part: str, order: list[int]) -> str:
            values = self._linear(states, f"{name}.{part}")
            split = self.add("Reshape", values, np.array([0, 0, _HEADS, -1]))
            return self.add("Transpose", split, perm=order)

        scores = self.add("MatMul", by_head("query", [0, 2, 1, 3]), by_head("key", [0, 2, 3, 1]))
        scale = np.array((_WIDTH / _HEADS) ** -0.5, np.float32)
        shares = self.add("Softmax", self.add("Mul", scores, scale))
        mixed = self.add("MatMul", shares, by_head("value", [0, 2, 1, 3]))
        joined = self.add("Transpose", mixed, perm=[0, 2, 1, 3])
        return self.add("Reshape", joined, np.array([0, 0, _WIDTH]))

    def _added(self, states: str, inner: str, name: str) -> str:
        return self._normalised(self.add("Add", self._linear(inner, f"{name}.dense"), states), name)

    def layer(self, states: str, name: str) -> str:
        attended = self._attended(states, f"{name}.attention.self")
        states = self._added(states, attended, f"{name}.attention.output")
        wide = self._linear(states, f"{name}.intermediate.dense")
        return self._added(states, self.add("Gelu", wide, domain=_CONTRIBUTED), f"{name}.output")


def encoder_model(weights: Weights, layers: Iterable[int], notes: dict[str, str]) -> bytes:
    """A model from `pieces` (texts, length) to the mean of the last layer (texts, 768)."""
    graph = _Graph(weights)
    states = graph.embedded("pieces")
    for number in layers:
        states = graph.layer(states, f"encoder.layer.{number}")
    vectors = graph.add("ReduceMean", states, np.array([1]), keepdims=0)
    described = helper.make_tensor_value_info
    graph.proto.input.append(described("pieces", TensorProto.INT64, ["texts", "length"]))
    graph.proto.output.append(described(vectors, TensorProto.FLOAT, ["texts", _WIDTH]))
    versions = [helper.make_opsetid("", 18), helper.make_opsetid(_CONTRIBUTED, 1)]
    model = helper.make_model(graph.proto, ir_version=8, opset_imports=versions)
    helper.set_model_props(model, notes)
    serialised: bytes = model.SerializeToString()
    return serialised
