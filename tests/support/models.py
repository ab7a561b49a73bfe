"""Small ONNX models, and a runtime with faults to plant in them."""

import json
from pathlib import Path

import numpy as np
import onnx
from click.testing import CliRunner
from onnx import helper, numpy_helper

from opconform.cli import main

# ONNX Runtime, after a pass that spoils one node, or a pair of nodes that nothing looks between.
FAULTY = """
import numpy as np, onnx, onnxruntime
from opconform_onnx.base import ModelBackend

MARK, FUSED, FACTOR = {mark!r}, {fused!r}, {factor!r}


class backend(ModelBackend):
    name = "faulty"

    def load(self, model):
        graph = model.graph
        stored = {{x.name: onnx.numpy_helper.to_array(x) for x in graph.initializer}}
        makers = {{node.output[0]: node for node in graph.node}}
        shown = [value.name for value in graph.output]
        for place, node in enumerate(list(graph.node)):
            if node.op_type == "Add" and node.input[1] in stored and stored[node.input[1]].flat[0] == MARK:
                before = makers.get(node.input[0])
                if not FUSED or (before and before.op_type == "MatMul" and node.input[0] not in shown):
                    scaling = onnx.helper.make_node("Mul", ["right", "factor"], node.output)
                    graph.node.insert(place + 1, scaling)
                    node.output[0] = "right"
                    graph.initializer.append(onnx.numpy_helper.from_array(np.float32(FACTOR), "factor"))
        session = onnxruntime.InferenceSession(model.SerializeToString())
        return lambda inputs: session.run(None, inputs)
"""
MARK = 0.125
HEADER = '<ir_version: 8, opset_import: ["": 17, "acme": 1, "com.microsoft": 1]>'
BRANCHES = f"""{HEADER} g (float[3] x, bool c, int64 n) => (float[3] y, float[3] z) {{
    y = If(c) <
        then_branch = a () => (float[3] t) <float[3] w = {{1, 2, 3}}> {{ t = Mul(x, w) }},
        else_branch = b () => (float[3] t) {{ u = Exp(x) t = Neg(u) }}
    >
    z = Loop(n, , y) <body = l (int64 i, bool go, float[3] s) => (bool on, float[3] next) {{
        on = Identity(go)
        next = Add(s, x)
    }}>
}}"""


def faulty_runtime(fused, factor=1.01):
    Path("faulty.py").write_text(FAULTY.format(mark=MARK, fused=fused, factor=factor))
    return "faulty.py"


def perceptron(layers, marked=None, rows="batch", bias=(16,)):
    """The first element of the bias in the layer `marked` is `MARK`."""
    random, nodes, weights, x = np.random.default_rng(0), [], {}, "x"
    for layer in range(layers):
        weights[f"w{layer}"] = random.normal(0, 0.35, (16, 16))
        weights[f"b{layer}"] = random.normal(0, 0.1, bias if layer == marked else (16,))
        if layer == marked:
            weights[f"b{layer}"].flat[0] = MARK
        nodes += [
            helper.make_node("MatMul", [x, f"w{layer}"], [f"p{layer}"], f"product{layer}"),
            helper.make_node("Add", [f"p{layer}", f"b{layer}"], [f"s{layer}"], f"bias{layer}"),
            helper.make_node("Relu", [f"s{layer}"], [x := f"h{layer}"], f"relu{layer}"),
        ]
    ends = [[helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [rows, 16])] for name in ("x", x)]
    stored = [numpy_helper.from_array(array.astype(np.float32), name) for name, array in weights.items()]
    graph = helper.make_graph(nodes, "perceptron", *ends, stored)
    return saved(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]))


def saved(model, **options):
    onnx.save(onnx.parser.parse_model(model) if isinstance(model, str) else model, "net.onnx", **options)
    return "net.onnx"


def command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def judged(model, *options):
    """How the command ended, and its results."""
    done = command("model", model, "--out", "out", *options)
    assert done.exit_code != 2, done.output
    return done, json.loads(Path("out/results.json").read_text())["results"]


def failures(results):
    return [result for result in results if result["status"] not in ("pass", "unsupported")]
