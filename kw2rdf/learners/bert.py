"""A BERT encoder (Devlin and others, 2019) from its published weights, run by ONNX Runtime in 8-bit arithmetic."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

_GREATEST_WEIGHT = 63  # with 127, sums would overflow on processors that lack VNNI
_EPSILON = 1e-12


class Bert:
    """From the safetensors and JSON files that the `transformers` package saves for a `BertModel`."""

    def __init__(self, weights: str, config: str, options: onnxruntime.SessionOptions) -> None:
        file: Any = safe_open(weights, "numpy")
        shape = json.loads(Path(config).read_bytes())
        # The words' vectors are most of the file, and stay on disk.
        self._words = file.get_slice("embeddings.word_embeddings.weight")
        self._places = file.get_tensor("embeddings.position_embeddings.weight")
        self._places = self._places + file.get_tensor("embeddings.token_type_embeddings.weight")[0]
        graph = _Graph(file).of_layers(shape["num_hidden_layers"], shape["num_attention_heads"])
        self._session = onnxruntime.InferenceSession(graph, options)

    def __call__(self, tokens: NDArray[np.int64]) -> NDArray[np.float32]:
        """(n_texts, n_tokens, n_dimensions) for (n_texts, n_tokens)."""
        words = np.array([[self._words[token] for token in row] for row in tokens.tolist()])
        states: NDArray[np.float32] = self._session.run(None, {"input": words + self._places[: tokens.shape[1]]})[0]
        return states


class _Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self._nodes: list[Any] = []
        self._constants: list[TensorProto] = []

    def of_layers(self, n_layers: int, n_heads: int) -> bytes:
        states = self._normalised("embeddings", "input")
        for layer in (f"encoder.layer.{number}" for number in range(n_layers)):
            views = [self._linear(f"{layer}.attention.self.{view}", states) for view in ("query", "key", "value")]
            attended = self._node("MultiHeadAttention", *views, domain="com.microsoft", num_heads=n_heads)
            states = self._added(f"{layer}.attention.output", attended, states)
            inner = self._node("Gelu", self._linear(f"{layer}.intermediate.dense", states), domain="com.microsoft")
            states = self._added(f"{layer}.output", inner, states)
        inputs, outputs = ([helper.make_tensor_value_info(end, TensorProto.FLOAT, None)] for end in ("input", states))
        graph = helper.make_graph(self._nodes, "bert", inputs, outputs, self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        serialised: bytes = helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()
        return serialised

    def _added(self, name: str, inputs: str, residual: str) -> str:
        return self._normalised(name, self._node("Add", self._linear(f"{name}.dense", inputs), residual))

    def _normalised(self, name: str, inputs: str) -> str:
        weights = (self._constant(self._file.get_tensor(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias"))
        return self._node("LayerNormalization", inputs, *weights, epsilon=_EPSILON)

    def _linear(self, name: str, inputs: str) -> str:
        weights, bias = self._file.get_tensor(f"{name}.weight").T, self._file.get_tensor(f"{name}.bias")
        scales = np.abs(weights).max(axis=0) / _GREATEST_WEIGHT
        constants = (weights / scales).round().astype(np.int8), scales, np.zeros(len(scales), np.int8), bias
        return self._node("DynamicQuantizeMatMul", inputs, *map(self._constant, constants), domain="com.microsoft")

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self._nodes.append(helper.make_node(operator, inputs, [name := f"node {len(self._nodes)}"], **attributes))
        return name

    def _constant(self, values: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(values, name := f"constant {len(self._constants)}"))
        return name
