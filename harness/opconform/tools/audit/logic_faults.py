"""Faults of logic: the NumPy evaluation with one thing done wrong inside one operator."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.common.graph import BACKWARD, FORWARD, Node, Program, upstream_name
from opconform.dtypes import Array
from opconform.ops.core import Tensor
from opconform.ops.core.tensor import present
from opconform.ops.reductions.axes import as_rows, reduced_axes
from opconform.reference.evaluator import Evaluator, compute
from opconform.reference.tape import Operands, Use

ATTRIBUTE_IGNORED = "attribute ignored"
TERM_DROPPED = "term dropped"
NARROW_ACCUMULATOR = "16-bit accumulator"
NOT_SUMMED = "not summed over a broadcast axis"
NOT_ACCUMULATED = "not accumulated over repeated indices"
UPSTREAM_IGNORED = "upstream gradient ignored"
MASK_MISSING = "mask missing"
NO_MAX_SUBTRACTION = "no max subtraction"

_SUMS = ("ReduceSum", "CumSum", "MatMul", "Conv", "ConvTranspose")
_SCATTERS = ("ScatterElements", "ScatterND")
_CHUNKS = 256


class Fault(NamedTuple):
    kind: str
    site: str = ""  # the tensor, attribute or mask that it concerns

    def __str__(self) -> str:
        return f"{self.kind}: {self.site}" if self.site else self.kind


class Planted(Evaluator):
    """Evaluates with `fault` in every use of `op`. With none, notes in `places` those that it could plant."""

    def __init__(self, op: str, direction: str, fault: Fault | None = None) -> None:
        super().__init__()
        self.op, self.direction, self.fault = op, direction, fault
        self.places: set[Fault] = set()
        self._phase, self._inside, self._unbroadcasting = FORWARD, False, False
        self._masks = 0
        self._met_maximum = False
        self._narrow = ""  # the 16-bit type of the inputs, if they have one

    def results(self, program: Program) -> dict[str, Array]:
        values = self.run(program)
        return {name: values[name].array for name in program.results}

    def backward(self, program: Program, values: Mapping[str, Tensor]) -> dict[str, Tensor]:
        self._phase = BACKWARD
        if program.wrt and self._plants(Fault(UPSTREAM_IGNORED)):
            names = map(upstream_name, program.sources)
            values = {
                **values,
                **{name: self.given(name, np.ones_like(values[name].array)) for name in names},
            }
        return super().backward(program, values)

    def entering(self, op: str) -> None:
        self._inside, self._masks = op == self.op, 0

    def node(self, node: Node, operands: Operands) -> Sequence[Tensor]:
        if node.op == self.op and self.fault and self.fault.kind == ATTRIBUTE_IGNORED:
            node = replace(
                node, attrs={key: value for key, value in node.attrs.items() if key != self.fault.site}
            )
        return super().node(node, operands)

    def unbroadcast(self, gradient: Tensor, shape: tuple[int, ...]) -> Tensor:
        self._unbroadcasting = True
        try:
            return super().unbroadcast(gradient, shape)
        finally:
            self._unbroadcasting = False

    def primitive(self, use: Use) -> Sequence[Tensor]:
        wrong = self._wrong_result(use) if self._inside else None
        if wrong is None:
            return super().primitive(use)
        return [Tensor(self, dtypes.convert(wrong, use.dtypes[0]), use.dtypes[0])]

    def _plants(self, fault: Fault) -> bool:
        self.places.add(fault)
        return fault == self.fault

    def _wrong_result(self, use: Use) -> Array | None:
        name = use.operator.name
        arrays = present(lambda x: dtypes.plain(x.array), use.inputs)
        if self._phase == FORWARD and name == "ReduceMax" and name != self.op:
            self._met_maximum = True
            if self.fault == Fault(NO_MAX_SUBTRACTION):
                return np.zeros_like(compute(use, arrays)[0])
        if self._phase == FORWARD and name == "Exp" and self._met_maximum:
            self._plants(Fault(NO_MAX_SUBTRACTION))
        if self._phase != self.direction:
            return None
        if self._phase == BACKWARD and (wrong := self._wrong_gradient_step(use, arrays)) is not None:
            return wrong
        if name in _SUMS and not self._unbroadcasting and arrays[0].size:
            if self._plants(Fault(TERM_DROPPED)):
                return compute(use, [_without_last_term(use, arrays), *arrays[1:]])[0]
            if self._narrow and self._plants(Fault(NARROW_ACCUMULATOR)):
                return _accumulated_in(self._narrow, use, arrays)
        return None

    def _wrong_gradient_step(self, use: Use, arrays: list[Array]) -> Array | None:
        name = use.operator.name
        if name == "ReduceSum" and arrays[0].size and self._plants(Fault(NOT_SUMMED)):
            return _rows(use, arrays)[..., 0].reshape(compute(use, arrays)[0].shape)
        if name in _SCATTERS and use.settings["reduction"] == "add" and self._plants(Fault(NOT_ACCUMULATED)):
            return compute(use._replace(settings={**use.settings, "reduction": "none"}), arrays)[0]
        if name == "Where" and any(is_zero := [branch.ndim == 0 and branch == 0 for branch in arrays[1:]]):
            self._masks += 1
            if self._plants(Fault(MASK_MISSING, f"number {self._masks}")):
                return compute(use, [np.full_like(arrays[0], is_zero[1]), *arrays[1:]])[0]
        return None

    def given(self, name: str, array: Array) -> Tensor:
        tensor = super().given(name, array)
        if tensor.dtype in dtypes.HALVES:
            self._narrow = tensor.dtype
        return tensor


def _axes(use: Use, arrays: Sequence[Array]) -> tuple[int, ...]:
    return reduced_axes(arrays[0].ndim, arrays[1], use.settings["noop_with_empty_axes"])


def _rows(use: Use, arrays: Sequence[Array]) -> Array:
    return as_rows(arrays[0], _axes(use, arrays))


def _without_last_term(use: Use, arrays: Sequence[Array]) -> Array:
    x, name = arrays[0].copy(), use.operator.name
    axes = _axes(use, arrays) if name == "ReduceSum" else (x.ndim - 1,)
    x[tuple(-1 if axis in axes else slice(None) for axis in range(x.ndim))] = 0
    return x


def _accumulated_in(dtype: str, use: Use, arrays: Sequence[Array]) -> Array:
    """Term by term where the terms are easy to list; else a chunk of the first operand at a time."""
    name, right = use.operator.name, compute(use, arrays)[0]
    x = arrays[0]
    if name == "ReduceSum":
        return np.add.accumulate(dtypes.convert(_rows(use, arrays), dtype), -1)[..., -1].reshape(right.shape)
    if name == "MatMul":
        y = arrays[1] if arrays[1].ndim > 1 else arrays[1][:, None]
        parts = ((x[..., k : k + 1] @ y[..., k : k + 1, :]).reshape(right.shape) for k in range(x.shape[-1]))
    else:
        chunks = np.random.default_rng(0).integers(_CHUNKS, size=x.shape)
        rest = [None if name != "CumSum" and index == 2 else array for index, array in enumerate(arrays)][1:]
        parts = (compute(use, [x * (chunks == k), *(rest if k else arrays[1:])])[0] for k in range(_CHUNKS))
    total = np.zeros(right.shape, dtypes.NUMPY[dtype])
    for part in parts:
        total = dtypes.convert(total.astype(np.float32) + part, dtype)
    return total
