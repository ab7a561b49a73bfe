"""The reference: evaluation in float64, each value carrying the error that a right kernel may have."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from opconform import dtypes
from opconform.common.graph import Program
from opconform.dtypes import Array, as_array
from opconform.ops import Operator, lookup
from opconform.ops.accuracy.candidates import by_chance
from opconform.ops.accuracy.error import GIVEN, Call, Error, rounding
from opconform.ops.accuracy.hints import ErrorRule
from opconform.ops.accuracy.movement import Moved
from opconform.ops.accuracy.pointwise import inexact_constant
from opconform.ops.accuracy.precision import (
    FULL,
    Declared,
    Precision,
    is_full,
    operator_of,
    precision_for,
    step_name,
)
from opconform.ops.accuracy.sums import is_a_product
from opconform.ops.accuracy.surveys import Survey, merged
from opconform.ops.core import Tensor
from opconform.ops.core.choices import Way
from opconform.ops.core.disputes import Reading, read_as
from opconform.ops.core.signature import call_with
from opconform.ops.core.tensor import present
from opconform.ops.users.followed import dtypes_in
from opconform.reference.choosing import Choosing
from opconform.reference.discrete import error_of
from opconform.reference.engines import NUMPY, Engine
from opconform.reference.evaluator import Evaluator, compute, unrounded
from opconform.reference.folding import foldable_constants
from opconform.reference.products import Product, carried
from opconform.reference.tape import Operands, Step, Use

# Their kernels may start from +0, which takes the sign from a -0 that is the only term.
_ADDING = ("reductions", "pooling", "linear", "losses", "resampling")

Forward = Callable[[Sequence[Array | None]], list[Array]]


class Subtotal(NamedTuple):
    total: Array
    survey: Survey
    twins: Array | None = None  # how far the twins' operands move it

    def plus(self, other: "Subtotal") -> "Subtotal":
        twins = [each.twins for each in (self, other) if each.twins is not None]
        survey = merged(self.survey, other.survey)
        return Subtotal(as_array(self.total + other.total), survey, reduce(np.add, twins) if twins else None)


class Reference(Evaluator):
    """Values are never rounded here. One too large for its dtype stays finite, and the verdict expects
    infinity for it; whatever is computed from it is open, as a kernel may or may not have stored it.
    """

    def __init__(
        self,
        declared: Declared = FULL,
        taken: frozenset[str] = frozenset(),
        engine: Engine = NUMPY,
        way: Way | None = None,
    ) -> None:
        super().__init__()
        self.choosing: Choosing = Choosing(way)
        self.declared, self.engine = declared, engine
        self.precision = FULL
        self.coarsest = ""  # of the program's float inputs
        self.narrow_floats: set[str] = set()  # that it has anywhere, of 16 bits or fewer
        self.is_written_out = False  # the step is the user's own arithmetic, and not the catalogue's
        self.met_undefined = False
        self.longest_sum = 0  # terms
        self.reading = Reading(taken)
        self.follows_torch = False
        self._foldable: set[str] = set()
        self._products: dict[Tensor, Product] = {}
        self._is_unfused = self._widens_for_accuracy = self._float64_may_be_float32 = False

    def begin(self, program: Program) -> None:
        self._foldable = foldable_constants(program)
        read = {name for node in program.nodes for name in node.inputs}
        given = {dtypes.name_of(array) for name, array in program.inputs.items() if name in read}
        self.coarsest = max(given & set(dtypes.FLOATS), key=lambda t: dtypes.FORMATS[t].roundoff, default="")
        self.narrow_floats = dtypes_in(program) & {*dtypes.HALVES, *dtypes.NARROW_FLOATS}
        self._is_unfused = bool(program.second_gradients) and self.coarsest in dtypes.HALVES
        ends = given | {program.types[name].dtype for name in program.outputs if name in program.types}
        self.follows_torch = all(lookup(node.op, node.opset).is_followed for node in program.nodes)
        self._widens_for_accuracy = self.follows_torch and "float64" not in ends

    def forward(self, program: Program, inputs: Mapping[str, Array] | None = None) -> dict[str, Tensor]:
        self.begin(program)
        with read_as(self.reading, program.nodes[0].opset):
            return super().forward(program, inputs)

    def backward(self, program: Program, values: Mapping[str, Tensor]) -> dict[str, Tensor]:
        with read_as(self.reading, program.nodes[0].opset):
            gradients = super().backward(program, values)
        self._products.clear()
        return gradients

    def is_in_doubt(self, x: Tensor) -> bool:
        return not x.error.exact

    def entering(self, op: str) -> None:
        self.precision = precision_for(self.declared, op)
        if self.precision.products:
            self.is_written_out = bool(op) and (operator_of(op) == "Mul" or lookup(operator_of(op)).is_users)
        self._float64_may_be_float32 = self._widens_for_accuracy and self.precision.intermediates != "float64"
        if self.precision.intermediates == "float64":
            self.precision = replace(
                self.precision, intermediates="float32" if self.coarsest in dtypes.HALVES else None
            )
        self.all_wide = self.precision.intermediates == "float32" and self.coarsest in dtypes.HALVES
        if self.all_wide:
            self.precision = replace(self.precision, intermediates=None)
        elif self._is_unfused and not self.precision.intermediates:
            # No framework fuses a gradient that is to be differentiated: each of its steps is stored.
            accumulator = self.precision.accumulator or "float32"
            self.precision = replace(self.precision, intermediates=self.coarsest, accumulator=accumulator)

    def entering_step(self, op: str, operands: Operands) -> None:
        if not is_full(self.declared) and operands and operands[0] is not None:
            self.entering(step_name(op, operands[0].dtype))

    def _precision_of(self, dtype: str) -> Precision:
        """For a step whose result has that dtype."""
        if dtype == "float64" and self._float64_may_be_float32 and not self.precision.intermediates:
            return replace(self.precision, intermediates="float32")
        return self.precision

    def apply(
        self, operator: Operator, inputs: Operands, attrs: Mapping[str, Any], count: int, opset: int
    ) -> Sequence[Tensor]:
        outputs = super().apply(operator, inputs, attrs, count, opset)
        if operator.name == "ReduceSum" and inputs[0] is not None:
            self.longest_sum = max(self.longest_sum, inputs[0].size // max(outputs[0].size, 1))
        return outputs

    def given(self, name: str, array: Array) -> Tensor:
        held, dtype = self.engine.holding, dtypes.name_of(array)
        value = held(dtypes.widest(held(array))) if dtypes.is_float(dtype) else dtypes.plain(array)
        if name in self._foldable and dtype in dtypes.FLOATS:
            return Tensor(self, value, dtype, tidied(Error(rounding(value, dtype), rounded_once=True), value))
        return Tensor(self, value, dtype, GIVEN)

    def constant(self, value: Any, dtype: str) -> Tensor:
        if dtype not in dtypes.FLOATS:
            return self.given("", dtypes.convert(value, dtype))
        array = as_array(value, np.float64)
        return Tensor(self, array, dtype, inexact_constant(array, dtype))

    def annotate(
        self, tensor: Tensor, rule: ErrorRule, operands: Operands, gradient_hint: Any = None
    ) -> Tensor:
        result = Tensor(self, tensor.array, tensor.dtype, tidied(rule(tensor, *operands), tensor.array))
        self.tape.append(Step([tensor], [result], gradient_hint=gradient_hint))
        return result

    def amended(self, x: Tensor, rule: ErrorRule, *operands: Tensor) -> Tensor:
        """`x` with another error, which is no step of its own: twins stay, and the tape is not told."""
        return Tensor(self, x.array, x.dtype, rule(x, *operands))

    def begin_step(self, op: str) -> None:
        """Before each step of a slice, whose steps come from a list and not from the definitions."""
        self.entering(op)
        self.forget()

    def surveyed(self, use: Use, share: float) -> "Subtotal":
        """In place of `primitive`, for a sum of which these operands hold only that share of the terms."""
        forward = partial(compute, use)
        (total,) = forward(use.arrays)
        call = Call(
            present(lambda x: by_chance(self._as_read(x)), use.inputs),
            total,
            use.dtypes[0],
            use.settings,
            self._precision_of(use.dtypes[0]),
            _nth(forward, 0),
            within=use.within,
        )
        return Subtotal(total, use.operator.error.survey(call, share))

    def totalled(self, use: Use, found: "Subtotal") -> Tensor:
        call = Call((), found.total, use.dtypes[0], use.settings, self._precision_of(use.dtypes[0]), as_array)
        error = tidied(use.operator.error.conclude(call, found.survey), found.total)
        return self._flushed(Tensor(self, found.total, call.dtype, error))

    def primitive(self, use: Use) -> Sequence[Tensor]:
        if self.engine is not NUMPY and use.operator.broadcasts:  # as two ranges make a large mask
            use = use._replace(inputs=present(self._held, use.inputs))
        forward = partial(compute, use)
        return self._bounded(use, forward(use.arrays), forward)

    def _held(self, x: Tensor) -> Tensor:
        return Tensor(self, self.engine.holding(x.array), x.dtype, x.error) if x.size > 1 else x

    def composed(self, use: Use, results: Sequence[Tensor]) -> Sequence[Tensor]:
        if use.operator.error is None:
            outputs = super().composed(use, results)
            if use.operator.family in _ADDING:
                outputs = [self.amended(y, _with_unsigned_zeros) for y in outputs]
            if undefined := self._undefined(use):
                mask = self.constant(undefined.open, "bool")
                outputs = [self.amended(y, _open_where_set, mask) for y in outputs]
            return outputs

        def forward(arrays: Sequence[Array | None]) -> list[Array]:
            plain = Evaluator()
            inputs = [None if array is None else plain.given("", as_array(array)) for array in arrays]
            outputs = plain.apply(use.operator, inputs, use.attrs, len(results), use.opset)
            plain.forget()
            return [y.array for y in outputs]

        return self._bounded(use, [result.array for result in results], forward, results)

    def input_gradients(self, step: Step, grads: Operands, wanted: Sequence[int]) -> Operands:
        """Outside a function's domain there is no slope, and formulas that agree inside it differ there."""
        # A numerator's slope owes nothing to the quotient, and so need not wait for a whole loss.
        of_numerator = step.use and step.use.operator.name == "Div" and list(wanted) == [0]
        if step.use and step.use.operator.restricted and not of_numerator and (g := grads[0]) is not None:
            opened = self.amended(g, _open_where_nan, step.outputs[0])
            self.tape.append(Step([g], [opened]))
            grads = [opened]
        if len(grads) > 1 or (g := grads[0]) is None:
            return super().input_gradients(step, grads, wanted)
        product, use = self._products.get(g), step.use
        is_softmax = use and use.operator.name == "Softmax" and use.operator.gradient
        if (
            product
            and use
            and is_softmax
            and (axis := use.settings["axis"] % g.ndim) == product.axis_in(g.shape)
        ):
            settings = {**use.settings, "squares": product.beside(g.shape, axis)}
            step = step._replace(use=use._replace(settings=settings))
        found = super().input_gradients(step, grads, wanted)
        if not (step.body and use and not use.operator.gradient):
            for index, part in zip(wanted, found):
                if part is not None and (own := carried(step, g, product, index, part.shape)):
                    self._products[part] = own
        return found

    def _bounded(
        self, use: Use, results: Sequence[Array], forward: Forward, body: Sequence[Tensor] = ()
    ) -> list[Tensor]:
        """`body` is what a composite's parts gave, whose errors its own rule replaces."""
        operands = present(self._as_read, use.inputs)
        rules = use.operator.error
        undefined = self._undefined(use)
        outputs = []
        for index, (result, dtype) in enumerate(zip(results, use.dtypes)):
            value = unrounded(result, dtype)
            if dtypes.is_float(dtype) and value.ndim:  # again, if NumPy had to compute it
                value = self.engine.holding(value)
            rule = rules[index] if isinstance(rules, tuple) else rules
            precision = self._precision_of(dtype)
            call = Call(operands, value, dtype, use.settings, precision, _nth(forward, index), use.repeated)
            error = error_of(use.operator, rule, call)
            if undefined:
                error = error.plus(undefined)._replace(rounded_once=error.rounded_once)
            only_moves = use.operator.name == "Cast" or isinstance(rule, Moved)
            if self.precision.products and only_moves and is_a_product(operands[0].error):
                error = error._replace(terms=operands[0].error.terms)
            if self.all_wide and is_full(self.precision) and use.operator.name == "Cast":
                error = _held_to_one_rounding(error, operands[0], dtype)
            output = Tensor(self, value, dtype, tidied(error, value))
            outputs.append(self._flushed(output))
        return outputs

    def _undefined(self, use: Use) -> Error | None:
        if not use.operator.undefined:
            return None
        mask = call_with(use.operator.undefined, use.arrays, use.settings)
        if not np.count_nonzero(mask):
            return None
        self.met_undefined = True
        return Error(open=mask)

    def _as_read(self, x: Tensor) -> Tensor:
        """`x` as the next operator finds it."""
        if (x.error.noise is not None or x.error.slack is not None) and x.dtype in dtypes.FLOATS:
            largest = dtypes.FORMATS[x.dtype].largest
            size = np.abs(x.array)
            if (near := (size > largest - x.error.largest_reach) & (size < np.inf)).any():
                overflows = near & (size + x.error.reach > largest)
                x = (
                    Tensor(self, x.array, x.dtype, x.error.plus(Error(open=overflows)))
                    if overflows.any()
                    else x
                )
        return self._flushed(x)

    def _flushed(self, x: Tensor) -> Tensor:
        if not (self.precision.flush_subnormals and x.dtype in dtypes.FLOATS):
            return x
        magnitude = np.abs(x.array)
        lost = np.where(magnitude < dtypes.FORMATS[x.dtype].smallest_normal, magnitude, 0)
        return Tensor(self, x.array, x.dtype, x.error.plus(Error(slack=lost))) if lost.any() else x


def _with_unsigned_zeros(y: Tensor) -> Error:
    error: Error = y.error._replace(signed_zero=False)
    return error


def _open_where_set(x: Tensor, mask: Tensor) -> Error:
    return tidied(x.error.plus(Error(open=mask.array)), x.array)


def _open_where_nan(g: Tensor, y: Tensor) -> Error:
    return tidied(g.error.plus(Error(open=np.isnan(y.array))), g.array)


def _held_to_one_rounding(error: Error, x: Tensor, dtype: str) -> Error:
    """`error`, of `x` cast to `dtype`, for a kernel that has promised to round nothing else."""
    if x.dtype != "float32" or dtype not in dtypes.HALVES or x.error.exact:
        return error
    # Where earlier errors outweigh that rounding, the tests of a whole tensor are the sharper ones.
    outweighed = np.count_nonzero(x.error.reach > dtypes.ulp(x.array, dtype))
    return error if 2 * outweighed > x.size else error._replace(unrounded=Error(*x.error.parts))


def _nth(forward: Forward, index: int) -> Callable[..., Array]:
    return lambda *arrays: forward(arrays)[index]


def tidied(error: Error, value: Array) -> Error:
    """Restore the invariant: parts are finite, have the value's shape, and are None rather than all zero.

    A bound that overflowed leaves a finite value open. NaN and infinity need no bound.
    """
    if error.exact:
        return error
    opened = error.open
    parts = []
    for part in (error.noise, error.slack):
        if part is not None:
            part = as_array(part)
            if part.shape != value.shape:
                part = np.broadcast_to(part, value.shape)
            largest = part.max(initial=0)
            if not math.isfinite(largest):
                wild = ~np.isfinite(part)
                lost = wild & np.isfinite(value)
                opened = lost if opened is None else opened | lost
                part = np.where(wild, 0, part)
            part = part if largest != 0 else None
        parts.append(part)
    opened = (
        np.broadcast_to(opened, value.shape) != 0 if opened is not None and np.count_nonzero(opened) else None
    )
    return error._replace(noise=parts[0], slack=parts[1], open=opened)
