"""What the newest opset adds to ONNX's signatures. The oldest onnx that we run on has no schemas for it."""

import functools

import numpy as np

from opconform.dtypes import FLOATS
from opconform.ops.core.signature import INDEX_TYPES, Attribute, Port, Signature, onnx_signature

NEWEST_OPSET = 29

_BYTES, _PACKED = ("uint8",), ("uint8", "uint32")
_PACKING = (Attribute("axis", "int", -1), *(Attribute(n, "int") for n in ("bits", "group_size", "radix")))


def _floats(*names: str) -> list[Port]:
    return [Port(name, FLOATS, "T") for name in names]


def _number(name: str, default: float) -> Attribute:
    return Attribute(name, "float", float(np.float32(default)))


# Inputs, outputs and attributes. Each replaces the one of its name in the opset before, or comes after those.
_ADDED: dict[str, tuple[list[Port], list[Port], list[Attribute]]] = {
    "CausalConvWithState": ([], [], [Attribute("dilation", "int", 1)]),
    "DequantizePacked": (
        [Port("x", _BYTES, "x")],
        _floats("y"),
        [
            Attribute("format", "string", required=True),
            Attribute("output_dtype", "int", 1),
            Attribute("shape", "ints", required=True),
        ],
    ),
    "Expm1": (_floats("input"), _floats("output"), []),
    "GatherND": ([Port("indices", INDEX_TYPES, "Tind")], [], []),
    "GeGLU": (_floats("A", "B"), _floats("Y"), [Attribute("approximate", "string", "none")]),
    "Gemm": ([], [], []),
    "GroupedMatMul": (
        [
            *_floats("input", "weights"),
            Port("group_indices", INDEX_TYPES, "Tind"),
            Port("bias", FLOATS, "T", optional=True),
        ],
        _floats("output"),
        [Attribute("transB", "int", 0)],
    ),
    "HammingWindow": ([], [], [_number("alpha", 0.54), _number("beta", 0.46)]),
    "LinearAttention": (
        [],
        [Port("states", FLOATS, "S", optional=True)],
        [Attribute("v_num_heads", "int", 0)],
    ),
    "Log1p": (_floats("input"), _floats("output"), []),
    "LogCumSumExp": (_floats("X"), _floats("Y"), [Attribute("axis", "int", 0)]),
    "MeanVarianceNormalization": ([], [], [_number("epsilon", 1e-9)]),
    "Pack": (
        [Port("X", _BYTES, "T")],
        [Port("Y", _PACKED, "TStorage")],
        [*_PACKING, Attribute("output_type", "int", 2)],
    ),
    "ScatterElements": ([], [], []),
    "ScatterND": ([Port("indices", INDEX_TYPES, "Tind")], [], []),
    "Unpack": (
        [Port("X", _PACKED, "TStorage"), Port("count", ("int64",), "count")],
        [Port("Y", _BYTES, "T")],
        [*_PACKING],
    ),
}


@functools.cache
def signature_at(name: str, opset: int) -> Signature | None:
    """None if ONNX had no such operator then."""
    before = onnx_signature(name, min(opset, NEWEST_OPSET - 1))
    if opset < NEWEST_OPSET or name not in _ADDED:
        return before
    before, (inputs, outputs, attributes) = (
        before or Signature(inputs=(), outputs=(), attributes={}),
        _ADDED[name],
    )
    return Signature(
        tuple({port.name: port for port in (*before.inputs, *inputs)}.values()),
        tuple({port.name: port for port in (*before.outputs, *outputs)}.values()),
        dict(sorted({**before.attributes, **{each.name: each for each in attributes}}.items())),
        NEWEST_OPSET,
    )
