"""Build an 8-bit ONNX graph from a BERT model's safetensors, so that nobody needs PyTorch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from radar_hooks.core.errors import Refused

_EMBEDDING_LIMIT = 127
_LIMIT = 63  # seven bits: with eight, processors without VNNI overflow


class _Graph:
    def __init__(self, tensors: Any, epsilon: float) -> None:
        self._tensors = tensors
        self._epsilon = epsilon
        self._names = {name.removeprefix("bert."): name for name in tensors.keys()}  # noqa: SIM118 - it is no dict
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def weight(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._tensors.get_tensor(self._names[name]), np.float32)

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = []
        for given in inputs:
            if isinstance(given, str):
                names.append(given)
            else:
                name = f"c{len(self.constants)}"
                self.constants.append(numpy_helper.from_array(given, name))
                names.append(name)
        self.nodes.append(helper.make_node(kind, names, [f"v{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])

    def linear(self, x: str, name: str) -> str:
        rows, scales = _quantized(self.weight(f"{name}.weight"), _LIMIT)
        return self.op(
            "DynamicQuantizeMatMul",
            x,
            rows.T,
            scales,
            "",
            self.weight(f"{name}.bias"),
            domain="com.microsoft",
        )

    def norm(self, x: str, skipped: str, name: str) -> str:
        weights = (self.weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self.op(
            "LayerNormalization", self.op("Add", x, skipped), *weights, epsilon=self._epsilon
        )

    def embeddings(self) -> str:
        rows, scales = _quantized(
            self.weight("embeddings.word_embeddings.weight"), _EMBEDDING_LIMIT
        )
        words = self.op("Cast", self.op("Gather", rows, "input_ids"), to=TensorProto.FLOAT)
        words = self.op("Mul", words, self.op("Gather", scales[:, None], "input_ids"))
        places = (
            self.weight("embeddings.position_embeddings.weight")
            + self.weight("embeddings.token_type_embeddings.weight")[0]
        )
        return self.norm(
            words,
            self.op("Slice", places, np.array([0]), self.op("Shape", "input_ids", start=1)),
            "embeddings",
        )

    def layer(self, x: str, name: str, heads: int) -> str:
        parts = (
            self.linear(x, f"{name}.attention.self.{part}") for part in ("query", "key", "value")
        )
        attended = self.op("MultiHeadAttention", *parts, num_heads=heads, domain="com.microsoft")
        x = self.norm(
            self.linear(attended, f"{name}.attention.output.dense"), x, f"{name}.attention.output"
        )
        inner = self.op(
            "Gelu", self.linear(x, f"{name}.intermediate.dense"), domain="com.microsoft"
        )
        return self.norm(self.linear(inner, f"{name}.output.dense"), x, f"{name}.output")


def _quantized(
    matrix: NDArray[np.float32], limit: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = (np.maximum(matrix.max(axis=1), -matrix.min(axis=1)) / limit + 1e-12).astype(
        np.float32
    )
    scaled = matrix / scales[:, None]
    return np.rint(scaled, out=scaled).astype(np.int8), scales


def to_onnx(config_file: Path, weights_file: Path, target: Path) -> None:
    """The graph takes one text at a time, so it needs no attention mask."""
    config = json.loads(config_file.read_bytes())
    plain = (
        config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )
    if config.get("model_type") != "bert" or not plain:
        raise Refused(
            f"cannot convert a {config.get('model_type')} model",
            "Use a BERT model, or one with an ONNX file.",
        )
    with safe_open(weights_file, "np") as tensors:
        graph = _Graph(tensors, config["layer_norm_eps"])
        x = graph.embeddings()
        for number in range(config["num_hidden_layers"]):
            x = graph.layer(x, f"encoder.layer.{number}", config["num_attention_heads"])
    given = helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])
    result = helper.make_tensor_value_info(
        x, TensorProto.FLOAT, [1, "tokens", config["hidden_size"]]
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    body = helper.make_graph(graph.nodes, "encoder", [given], [result], graph.constants)
    onnx.save(helper.make_model(body, opset_imports=opsets, ir_version=8), target)
