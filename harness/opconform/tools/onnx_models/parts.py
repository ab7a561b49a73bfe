"""A model, or some of its nodes, as a program for a backend or for the reference."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import onnx

from opconform import dtypes
from opconform.common.graph import Node, Program, SymbolicShape, TensorType
from opconform.tools.onnx_models.model_file import ModelFile
from opconform.tools.onnx_models.trace import Trace, Visit, is_tensor

Part = Sequence[Visit]
Values = Mapping[str, Any]


@dataclass(eq=False)
class Passage:
    """One set of inputs on its way through the model."""

    model: ModelFile
    inputs: Values
    trace: Trace

    @cached_property
    def types(self) -> dict[str, TensorType]:
        return types_of(self.trace.values)

    @cached_property
    def makers(self) -> dict[str, Visit]:
        return {name: visit for visit in self.trace.visits for name in visit.outputs}

    @cached_property
    def judged(self) -> list[Visit]:
        return [visit for visit in self.trace.visits if not visit.lacking]

    def leaving(self, part: Part) -> tuple[str, ...]:
        """What the rest of the model reads of it, so that a runtime may fuse all else as it does there."""
        inside = set(part)
        wanted = {name for visit in self.trace.visits if visit not in inside for name in visit.inputs}
        wanted.update(self.model.outputs)
        return tuple(name for visit in part for name in visit.outputs if name in wanted) or part[-1].outputs

    def needed(self, part: Part, names: Iterable[str]) -> list[Visit]:
        wanted, kept = set(names), []
        for visit in reversed(part):
            if wanted.intersection(visit.outputs):
                wanted.update(visit.inputs)
                kept.append(visit)
        return kept[::-1]

    def program(self, part: Part, values: Values, outputs: Sequence[str]) -> Program:
        """On `values`, which hold what comes into it."""
        nodes, constants = tuple(node for visit in part for node in visit.nodes), self.trace.constants
        made = {"", *(name for node in nodes for name in node.outputs)}
        read = dict.fromkeys(name for node in nodes for name in node.inputs if name not in made)
        inputs = {name: values[name] for name in read if name not in constants}
        types = {name: self.types[name] for name in (*read, *made) if name in self.types}
        types |= types_of({name: values[name] for name in (*inputs, *outputs) if name in values})
        return Program(
            nodes, inputs, {x: constants[x] for x in read if x in constants}, tuple(outputs), types=types
        )

    def whole(self, exposed: Collection[str] = ()) -> Program:
        """The model as it is; or with its Ifs written out, and with `exposed` among its outputs."""
        proto, outputs = self.model.proto, tuple(dict.fromkeys([*self.model.outputs, *exposed]))
        if exposed:
            proto = onnx.ModelProto()
            proto.CopyFrom(self.model.flat)
            del proto.graph.node[:]
            proto.graph.node.extend(self.trace.protos)
            proto.graph.initializer.extend(self.trace.stored)
            for name in outputs[len(self.model.outputs) :]:
                tensor = proto.graph.output.add(name=name).type.tensor_type
                tensor.elem_type = dtypes.ONNX_CODES[self.types[name].dtype]
        nodes: tuple[Node, ...] = tuple(node for visit in self.trace.visits for node in visit.nodes)
        original = proto.SerializeToString()
        return Program(nodes, self.inputs, self.trace.constants, outputs, types=self.types, original=original)

    def tensors_among(self, names: Iterable[str]) -> list[str]:
        """Those that nodes compute, and that a backend can hand over."""
        return [name for name in dict.fromkeys(names) if name in self.makers and name in self.types]


def types_of(values: Values) -> dict[str, TensorType]:
    return {name: TensorType(dtypes.name_of(x), x.shape) for name, x in values.items() if is_tensor(x)}


def changing(calls: Sequence[Values]) -> dict[str, SymbolicShape]:
    """For `Program.dynamic`. Axes that are equally long in every call share a name."""
    symbols: dict[tuple[int, ...], str] = {}

    def axis(sizes: tuple[int, ...]) -> int | str:
        return sizes[0] if len(set(sizes)) == 1 else symbols.setdefault(sizes, f"size.{len(symbols)}")

    return {
        name: tuple(map(axis, zip(*(call[name].shape for call in calls))))
        for name, first in calls[0].items()
        if any(
            call[name].shape != first.shape or call[name].tobytes() != first.tobytes() for call in calls[1:]
        )
    }
