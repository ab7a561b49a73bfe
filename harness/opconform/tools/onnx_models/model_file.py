"""Reading an ONNX file."""

import contextlib
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError

import onnx
from google.protobuf.message import DecodeError
from onnx import external_data_helper, helper, numpy_helper

from opconform import dtypes
from opconform.casefile.case import BadFile, Problem
from opconform.dtypes import Array
from opconform.ops.core.newest_opset import NEWEST_OPSET
from opconform.ops.core.validation import TooLarge
from opconform.tools.onnx_models.functions import inlined
from opconform.tools.onnx_models.protos import every_proto, graphs_of, opset_of

# A backend gets the model in memory, as one protobuf message.
MOST_BYTES = 2**31 - 1
_UNREADABLE = (
    *(DecodeError, onnx.checker.ValidationError, zipfile.BadZipFile, zlib.error, TokenError, TooLarge),
    *(EOFError, KeyError, OSError, RuntimeError, TypeError, ValueError),
)


@dataclass(frozen=True)
class ModelFile:
    path: Path
    proto: onnx.ModelProto  # as it is, but that the initialisers in `weights` are only names
    flat: onnx.ModelProto  # the same, with its local functions written out
    weights: Mapping[str, Array]

    @property
    def opset(self) -> int:
        return opset_of(self.proto)

    @property
    def inputs(self) -> list[onnx.ValueInfoProto]:
        stored = {tensor.name for tensor in self.proto.graph.initializer}
        return [value for value in self.proto.graph.input if value.name not in stored]

    @property
    def outputs(self) -> tuple[str, ...]:
        return tuple(value.name for value in self.proto.graph.output)


@contextlib.contextmanager
def blaming(path: Path) -> Iterator[None]:
    """What goes wrong inside is a fault of that file."""
    try:
        yield
    except _UNREADABLE as error:
        is_garbled = isinstance(error, DecodeError | EOFError | zipfile.BadZipFile | zlib.error)
        message = f"it is cut short, or is not that kind of file ({error})" if is_garbled else str(error)
        raise BadFile([Problem(path, 0, message)]) from None


def read_model(path: Path) -> ModelFile:
    with blaming(path):
        require_small(path.stat().st_size)
        proto = onnx.load(path, format="protobuf", load_external_data=False)
        if not (proto.graph.node and proto.graph.output):
            raise ValueError("it is no ONNX model, or has no nodes or no outputs")
        if opset_of(proto) > NEWEST_OPSET:
            raise ValueError(
                f"its opset is {opset_of(proto)}, and opconform knows those up to {NEWEST_OPSET}"
            )
        require_small(sum(map(_size, proto.graph.initializer)))
        _load_external_data(proto, path)
        weights = {}
        for tensor in (each for each in proto.graph.initializer if each.data_type in dtypes.BY_ONNX_CODE):
            weights[tensor.name] = _weight(tensor)
            tensor.CopyFrom(onnx.TensorProto(name=tensor.name))
        proto = onnx.load_model_from_string(proto.SerializeToString())  # which frees the weights' bytes
        return ModelFile(path, proto, inlined(proto) if proto.functions else proto, weights)


def _load_external_data(proto: onnx.ModelProto, path: Path) -> None:
    """It must really lie in the model's folder, or in that to which the model's own link leads.

    Hugging Face's cache links both files to one folder. A location that leads elsewhere could read any file.
    """
    folders = [path.parent.resolve(), path.resolve().parent]
    for tensor in filter(external_data_helper.uses_external_data, _tensors_of(proto)):
        entry = next((each for each in tensor.external_data if each.key == "location"), None)
        if entry is None:
            raise ValueError(f"the external data of {tensor.name} has no location")
        places = [(folder / entry.value).resolve() for folder in folders]
        real = next(filter(Path.exists, places), places[0])
        if not (home := next(filter(real.is_relative_to, folders), None)):
            raise ValueError(f"the data of {tensor.name}, {entry.value}, lies outside the model's folder")
        entry.value = str(real.relative_to(home))
        external_data_helper.load_external_data_for_tensor(tensor, str(home))


def _tensors_of(model: onnx.ModelProto) -> Iterator[onnx.TensorProto]:
    nodes = list(every_proto([*model.graph.node, *(node for each in model.functions for node in each.node)]))
    for graph in (model.graph, *(graph for node in nodes for graph in graphs_of(node))):
        yield from graph.initializer
        yield from (part for each in graph.sparse_initializer for part in (each.values, each.indices))
    for attribute in (each for node in nodes for each in node.attribute):
        yield from (attribute.t, *attribute.tensors)


def require_small(size: int) -> None:
    if size > MOST_BYTES:
        raise ValueError(f"it takes {size / 2**30:,.1f} GiB, past the limit of 2 GiB")


def _size(tensor: onnx.TensorProto) -> int:
    is_known = tensor.data_type in dtypes.BY_ONNX_CODE
    return math.prod(tensor.dims) * (
        helper.tensor_dtype_to_np_dtype(tensor.data_type).itemsize if is_known else 1
    )


def _weight(tensor: onnx.TensorProto) -> Array:
    try:
        return numpy_helper.to_array(tensor)
    except ValueError:
        raise ValueError(f"the data of {tensor.name} does not fill its shape, {list(tensor.dims)}") from None
