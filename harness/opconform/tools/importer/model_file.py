"""Reading a model, or a folder in ONNX's test-data layout, with values for its inputs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from onnx import numpy_helper, version_converter

from opconform import dtypes
from opconform.casefile.model import BadFile, Problem
from opconform.dtypes import Array
from opconform.model.graph import Node
from opconform.model.suggest import did_you_mean
from opconform.ops.core.operator import BASE_OPSET
from opconform.ops.core.validation import TooLarge, limit_size


@dataclass(frozen=True)
class InputSet:
    """A model and one set of inputs; `recorded` holds the outputs that a test-data folder expects."""

    model: onnx.ModelProto
    inputs: Mapping[str, Array]
    recorded: Mapping[str, Array] | None = None


def samples(path: Path, sizes: Mapping[str, int]) -> Iterator[InputSet]:
    """`path` is a model, or a folder that holds model.onnx at any depth."""
    files = sorted(path.rglob("model.onnx")) if path.is_dir() else [path]
    if not files:
        raise BadFile([Problem(path, 0, "holds no model.onnx")])
    for file in files:
        try:
            model = _upgraded(onnx.load(file, format="protobuf"))
            data_sets = sorted(file.parent.glob("test_data_set_*")) if path.is_dir() else []
            yield from (_recorded(model, folder) for folder in data_sets)
            if not data_sets:
                yield InputSet(model, _made_up(model, sizes))
        except (DecodeError, ValueError, RuntimeError, TooLarge, onnx.checker.ValidationError) as error:
            raise BadFile([Problem(file, 0, str(error))]) from None


def opset_of(model: onnx.ModelProto) -> int:
    return next(
        (entry.version for entry in model.opset_import if entry.domain in ("", "ai.onnx")), BASE_OPSET
    )


def as_node(proto: onnx.NodeProto, opset: int) -> Node:
    name = proto.op_type if proto.domain in ("", "ai.onnx") else f"{proto.domain}.{proto.op_type}"
    attrs = {each.name: _plain(onnx.helper.get_attribute_value(each)) for each in proto.attribute}
    return Node(name, tuple(proto.input), tuple(proto.output), attrs, opset)


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, onnx.TensorProto):
        return numpy_helper.to_array(value)
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _upgraded(model: onnx.ModelProto) -> onnx.ModelProto:
    if not model.graph.node:
        raise ValueError("is no ONNX model, or has no nodes")
    return version_converter.convert_version(model, BASE_OPSET) if opset_of(model) < BASE_OPSET else model


def _free_inputs(model: onnx.ModelProto) -> list[onnx.ValueInfoProto]:
    weights = {tensor.name for tensor in model.graph.initializer}
    return [value for value in model.graph.input if value.name not in weights]


def _recorded(model: onnx.ModelProto, folder: Path) -> InputSet:
    def read(role: str, values: Any) -> dict[str, Array]:
        files = {value.name: folder / f"{role}_{index}.pb" for index, value in enumerate(values)}
        tensors = (value.name for value in values if value.type.HasField("tensor_type"))
        return {
            name: numpy_helper.to_array(onnx.load_tensor(files[name]))
            for name in tensors
            if files[name].exists()
        }

    return InputSet(model, read("input", _free_inputs(model)), read("output", model.graph.output))


def _made_up(model: onnx.ModelProto, sizes: Mapping[str, int]) -> dict[str, Array]:
    """Normal floats. Integers are 0 or 1, which suits token ids, masks and indices alike."""
    axes = {
        value.name: [
            dim.dim_value if dim.HasField("dim_value") else dim.dim_param or f"{value.name}:{axis}"
            for axis, dim in enumerate(value.type.tensor_type.shape.dim)
        ]
        for value in _free_inputs(model)
    }
    dynamic = list(dict.fromkeys(axis for shape in axes.values() for axis in shape if isinstance(axis, str)))
    for name in sizes.keys() - set(dynamic):
        raise ValueError(f"has no dynamic axis {name}{did_you_mean(name, dynamic)}")
    if missing := [name for name in dynamic if name not in sizes]:
        raise ValueError(f"its dynamic axes need sizes: {' '.join(f'--dim {name}=N' for name in missing)}")
    random, inputs = np.random.default_rng(0), {}
    for value in _free_inputs(model):
        shape = [sizes[axis] if isinstance(axis, str) else axis for axis in axes[value.name]]
        limit_size(shape)
        if dtype := dtypes.BY_ONNX_CODE.get(value.type.tensor_type.elem_type):
            drawn = random.normal(size=shape) if dtypes.is_float(dtype) else random.random(shape) < 0.8
            inputs[value.name] = dtypes.convert(drawn, dtype)
    return inputs
