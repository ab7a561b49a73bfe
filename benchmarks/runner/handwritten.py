"""The MatMul checks as one would write them without opconform. As a script: the bare backend calls."""

import itertools

import numpy as np
import onnxruntime
import pytest
import torch
from onnx import TensorProto, helper

SIZES = {"m": range(1, 16), "k": range(1, 21), "n": range(1, 11)}
SHAPES = list(itertools.product(*SIZES.values()))


def draw(m, k, n):
    random = np.random.default_rng([m, k, n])
    return [random.normal(size=shape).astype(np.float32) for shape in ((m, k), (k, n), (m, n))]


def on_torch(direction, a, b, dy):
    a, b = (torch.from_numpy(array).requires_grad_(direction == "backward") for array in (a, b))
    y = a @ b
    results = [y] if direction == "forward" else torch.autograd.grad(y, [a, b], torch.from_numpy(dy))
    return [result.numpy() for result in results]


def on_onnxruntime(direction, a, b, dy):
    feeds, outputs = {"a": a, "b": b}, {"y": dy}
    nodes = [helper.make_node("MatMul", ["a", "b"], ["y"])]
    if direction == "backward":
        feeds, outputs = {**feeds, "dy": dy}, {"da": a, "db": b}
        nodes = [
            helper.make_node("Transpose", ["a"], ["at"]),
            helper.make_node("Transpose", ["b"], ["bt"]),
            helper.make_node("MatMul", ["dy", "bt"], ["da"]),
            helper.make_node("MatMul", ["at", "dy"], ["db"]),
        ]
    graph = helper.make_graph(nodes, "matmul", declared(feeds), declared(outputs))
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 22)], ir_version=10)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    return session.run(None, feeds)


def declared(arrays):
    return [helper.make_tensor_value_info(name, TensorProto.FLOAT, x.shape) for name, x in arrays.items()]


@pytest.mark.parametrize("direction", ["forward", "backward"])
@pytest.mark.parametrize("backend", [on_torch, on_onnxruntime])
@pytest.mark.parametrize(("m", "k", "n"), SHAPES)
def test_matmul(m, k, n, backend, direction):
    inputs = draw(m, k, n)
    a, b, dy = (array.astype(np.float64) for array in inputs)
    expected = [a @ b] if direction == "forward" else [dy @ b.T, a.T @ dy]
    for got, right in zip(backend(direction, *inputs), expected, strict=True):
        np.testing.assert_allclose(got, right, rtol=1e-4, atol=1e-5)


if __name__ == "__main__":
    for shape in SHAPES:
        inputs = draw(*shape)
        for backend, direction in itertools.product([on_torch, on_onnxruntime], ["forward", "backward"]):
            backend(direction, *inputs)
