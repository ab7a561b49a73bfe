"""Evaluation in the tensors' own dtypes, which the reference and the recorder specialise."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.common.graph import Node, Program, gradient_name, upstream_name
from opconform.dtypes import Array, as_array
from opconform.ops import Operator, lookup
from opconform.ops.accuracy.hints import ErrorRule, widened
from opconform.ops.accuracy.movement import Moved
from opconform.ops.accuracy.sums import regrouped, stored_in_stages
from opconform.ops.core import InvalidInput, Tensor, broadcast_shape, detached, op, sum_to_shape, zeros_like
from opconform.ops.core.choices import Key, Made
from opconform.ops.core.signature import call_with
from opconform.ops.core.tensor import present
from opconform.ops.core.validation import TooLarge, limit_size
from opconform.reference.choosing import Choosing, chosen
from opconform.reference.flattening import opened
from opconform.reference.reverse import backpropagate
from opconform.reference.tape import Body, Operands, Step, Use

_SMALL = 64  # elements, which is below every limit


class Evaluator:
    """Runs operators eagerly and keeps a tape. 16-bit arithmetic is done in float32 and rounded once."""

    def __init__(self) -> None:
        self.tape: list[Step] = []
        self.choosing: Choosing | None = None
        self.all_wide = False  # every operator keeps float32 inside, not only those that say `wide`
        self._terms: dict[Tensor, list[Tensor]] = {}  # of each sum of gradients that no step has read yet

    def run(self, program: Program, inputs: Mapping[str, Array] | None = None) -> dict[str, Tensor]:
        """Every value in the program by name, and the gradients that it asks for."""
        values = self.forward(program, inputs)
        gradients = self.backward(program, values)
        self.forget()
        return {**values, **gradients}

    def forward(self, program: Program, inputs: Mapping[str, Array] | None = None) -> dict[str, Tensor]:
        given = {**(program.inputs if inputs is None else inputs), **program.constants}
        values = {name: self.given(name, array) for name, array in given.items()}
        with np.errstate(all="ignore"), self.choosing.at_work() if self.choosing else nullcontext():
            for node in program.nodes:
                operands = [values[name] if name else None for name in node.inputs]
                try:
                    results = self.node(node, operands)
                except (ValueError, IndexError) as error:  # ours, or NumPy's for shapes that do not fit
                    raise InvalidInput(f"{node.op}: {error}") from error
                except OverflowError as error:
                    raise TooLarge(f"{node.op}: a size or coordinate is past float64's range") from error
                values.update((name, result) for name, result in zip(node.outputs, results) if name)
        return values

    def backward(self, program: Program, values: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """The gradients after `forward`. `values` must also hold the upstream gradients."""
        seeds = [(values[name], values[upstream_name(name)]) for name in program.sources]
        targets = [values[name] for name in program.wrt]
        tape, self.tape = self.tape, []

        owners: list[str] = []  # for each step of the backward pass, the node's operator

        def node_gradients(step: Step, grads: Operands, wanted: Sequence[int]) -> Operands:
            assert step.use is not None
            self.entering(step.use.operator.name)
            found = self.input_gradients(step, grads, wanted)
            owners.extend([step.use.operator.name] * (len(self.tape) - len(owners)))
            return found

        with np.errstate(all="ignore"):
            found = _or_zeros(targets, self._through(tape, seeds, targets, node_gradients))
            gradients = dict(zip(map(gradient_name, program.wrt), found))
            if program.second_gradients:
                owners += [program.nodes[0].op] * (len(self.tape) - len(owners))
                steps = [(step.use.operator.name, step) for step in tape if step.use]
                gradients |= self._again(program, {**values, **gradients}, [*steps, *zip(owners, self.tape)])
        self.tape, self._terms = tape, {}
        return gradients

    def _again(
        self, program: Program, values: Mapping[str, Tensor], steps: Sequence[tuple[str, Step]]
    ) -> dict[str, Tensor]:
        """Back through the steps of both passes. Their hints stay, and with them the allowance at kinks."""
        seeds = [(values[name], values[upstream_name(name)]) for name in map(gradient_name, program.wrt)]
        targets = [values[name] for name in program.second_gradients.values()]
        flat = [(owner, part) for owner, step in steps for part in opened(step)]

        def pull(index: int, grads: Operands, wanted: Sequence[int]) -> Operands:
            self.entering(flat[index][0])
            return self.input_gradients(flat[index][1], grads, wanted)

        found = backpropagate([step.link for _, step in flat], seeds, targets, pull, _total)
        return dict(zip(program.second_gradients, _or_zeros(targets, found)))

    def forget(self) -> None:
        """The tape and its tensors refer to each other, so without this their memory is freed late."""
        self.tape = []

    # What the subclasses change.

    def given(self, name: str, array: Array) -> Tensor:
        return Tensor(self, array, dtypes.name_of(array))

    def constant(self, value: Any, dtype: str) -> Tensor:
        return Tensor(self, dtypes.convert(value, dtype), dtype)

    def annotate(
        self, tensor: Tensor, rule: ErrorRule, operands: Operands, gradient_hint: Any = None
    ) -> Tensor:
        return tensor

    def chosen(self, key: Key, made: Made, dtype: str) -> Tensor:
        """What a way gives as that choice."""
        return chosen(self, made, dtype)

    def rankings_to_follow(self) -> Mapping[int, Array]:
        """Called before the steps of a followed reference. They are those that a way gives, by number."""
        if not (self.choosing and self.choosing.is_on):
            return {}
        self.choosing.enter()
        return self.choosing.rankings_here()

    def entering(self, op: str) -> None:
        """Called before the forward or the gradient of each of the graph's own nodes."""

    def entering_step(self, op: str, operands: Operands) -> None:
        """The same for each step of a followed reference."""

    def primitive(self, use: Use) -> Sequence[Tensor]:
        kept = dtypes.HALVES if isinstance(use.operator.error, Moved) else ()
        arrays = present(lambda x: x.array if x.dtype in kept else dtypes.plain(x.array), use.inputs)
        results = compute(use, arrays)
        return [
            Tensor(self, dtypes.convert(array, dtype), dtype) for array, dtype in zip(results, use.dtypes)
        ]

    def composed(self, use: Use, results: Sequence[Tensor]) -> Sequence[Tensor]:
        """A composite's outputs, given what its body returned."""
        return [detached(result) for result in results]

    # Applying operators.

    def node(self, node: Node, operands: Operands) -> Sequence[Tensor]:
        self.entering(node.op)
        if self.choosing:
            self.choosing.enter()
        operator = lookup(node.op, node.opset)
        operator.check_choices(node.attrs, node.opset)
        if (first := operator.first_opset_for(operands)) > node.opset:
            raise InvalidInput(f"inputs of these shapes are not allowed before opset {first}")
        return self.apply(operator, operands, node.attrs, len(node.outputs), node.opset)

    def call(
        self, operator: Operator, inputs: Sequence[Any], attrs: Mapping[str, Any], count: int
    ) -> tuple[Tensor, ...]:
        """What `op.Name(...)` does: like `apply`, but plain numbers and arrays become constants."""

        def operand(index: int, value: Any) -> Tensor | None:
            if value is None or isinstance(value, Tensor):
                return value
            port_at = operator.signature().input_at
            groups = {port_at(i).group: x.dtype for i, x in enumerate(inputs) if isinstance(x, Tensor)}
            port = port_at(index)
            return self.constant(
                value, groups.get(port.group) or port.fixed_dtype or next(iter(groups.values()))
            )

        attrs = {name: value for name, value in attrs.items() if value is not None}
        operands = [operand(index, value) for index, value in enumerate(inputs)]
        return tuple(self.apply(operator, operands, attrs, count, operator.default_opset))

    def apply(
        self, operator: Operator, inputs: Operands, attrs: Mapping[str, Any], count: int, opset: int
    ) -> Sequence[Tensor]:
        inputs = operator.padded(inputs)
        given = [None if x is None else x.dtype for x in inputs]
        result_dtypes = operator.output_dtypes(given, attrs, count)
        settings = {**operator.settings(attrs, inputs), "outputs": count}
        if operator.settled_dtypes and operator.needs_trial(given, attrs):
            trial = Use(operator, inputs, attrs, settings, result_dtypes, opset)
            operator.note_trial(given, attrs, self.natural_dtypes(trial))
            result_dtypes = operator.output_dtypes(given, attrs, count)
        if operator.reads_dtypes:
            settings["types"] = (*given, *result_dtypes)
        use = Use(operator, inputs, attrs, settings, result_dtypes, opset)
        choosing = self.choosing if self.choosing and self.choosing.is_on else None
        use, body = choosing.met(use, self) if choosing else use, None
        if use.operator.is_composite:
            with choosing.inside(use.operator) if choosing else nullcontext():
                body = self.expand(use, use.operator.function)
        outputs = self.composed(use, body.outputs) if body else self.primitive(use)
        if choosing and use.key in choosing.choices:
            choosing.results[use.key] = outputs
        self.tape.append(Step(inputs, outputs, use, body))
        return outputs

    def expand(self, use: Use, function: Callable[..., Any]) -> Body:
        outer, self.tape = self.tape, []
        try:
            inputs = present(detached, use.inputs)
            results = self._returned(use._replace(inputs=inputs), function)
            outputs = [result.to(dtype) for result, dtype in zip(_several(results, use), use.dtypes)]
            return Body(inputs, outputs, self.tape)
        finally:
            self.tape = outer

    def _returned(self, use: Use, function: Callable[..., Any]) -> Any:
        given = widen(use.inputs) if use.operator.wide or self.all_wide else use.inputs
        for port, x in zip(use.operator.signature().inputs, given):
            if x is not None and port.optional and use.operator.is_users:
                x.is_optional = True
        return call_with(function, given, use.settings)

    def natural_dtypes(self, use: Use) -> list[str]:
        """Of what the operator's function returns, before anything is cast."""
        trial, inputs = self.for_a_trial(use.inputs)
        if use.operator.is_composite:
            returned = trial._returned(use._replace(inputs=inputs), use.operator.function)
            trial.forget()
        else:
            returned = call_with(
                use.operator.function, present(lambda x: dtypes.widest(x.array), inputs), use.settings
            )
        results = returned if isinstance(returned, tuple | list) else (returned,)
        return [y.dtype if use.operator.is_composite else dtypes.name_of(np.asarray(y)) for y in results]

    def for_a_trial(self, inputs: Operands) -> tuple["Evaluator", Operands]:
        """Another evaluator, with these tensors as its own."""
        trial = Float64()
        return trial, present(lambda x: Tensor(trial, unrounded(x.array, x.dtype), x.dtype), inputs)

    def input_gradients(self, step: Step, grads: Operands, wanted: Sequence[int]) -> Operands:
        """The gradients of the `wanted` inputs of one step, given those of its outputs."""
        if step.use is None:
            return grads if step.gradient_hint is None else present(step.gradient_hint, grads)
        if step.body and not step.use.operator.gradient:
            seeds = [(y, g) for y, g in zip(step.body.outputs, grads) if g is not None]
            targets: list[Any] = [step.body.inputs[index] for index in wanted]
            pull = self._of_a_followed_step if step.use.operator.is_followed else self.input_gradients
            return self._through(step.body.tape, seeds, targets, pull)
        operator = step.use.operator
        g: Any = [zeros_like(y) if grad is None else grad for y, grad in zip(step.outputs, grads)]
        y: Any = step.outputs
        inputs = step.inputs
        if operator.wide or self.all_wide:
            g, y, inputs = widen(g), widen(y), widen(inputs)
        g, y = (tuple(g), tuple(y)) if operator.has_several_outputs else (g[0], y[0])
        gradients = []
        for index in wanted:
            rule, x = operator.gradient_rule(index), step.inputs[index]
            assert rule is not None and x is not None
            part = call_with(rule, [g, y, *inputs], {**step.use.settings, "index": index})
            gradient = self.unbroadcast(part, x.shape)
            if operator.broadcasts and part.dtype in dtypes.HALVES:
                alike = [each for each in step.inputs if each is not None and each.dtype == x.dtype]
                gradient = _perhaps_pair_by_pair(gradient, part, alike) if len(alike) > 2 else gradient
            gradients.append(gradient.to(x.dtype))
        return gradients

    def _of_a_followed_step(self, step: Step, grads: Operands, wanted: Sequence[int]) -> Operands:
        if step.use:
            self.entering_step(step.use.operator.name, step.inputs)
        return self.input_gradients(step, grads, wanted)

    def unbroadcast(self, gradient: Tensor, shape: tuple[int, ...]) -> Tensor:
        return sum_to_shape(gradient, shape)

    def _through(
        self, tape: Sequence[Step], seeds: Any, targets: Operands, pull: Callable[..., Operands]
    ) -> Operands:
        def read(index: int, grads: Operands, wanted: Sequence[int]) -> Operands:
            for g in grads:
                if g is not None:
                    self._terms.pop(g, None)
            return pull(tape[index], grads, wanted)

        return backpropagate([step.link for step in tape], seeds, targets, read, self._gathered)

    def _gathered(self, *parts: Tensor) -> Tensor:
        """A part may be a composite's own sum. A kernel that sees through it adds all the terms its way."""
        total = _total(*parts)
        terms = [term for part in parts for term in self._terms.pop(part, [part])]
        if len(terms) > len(parts):
            total = widened(total, regrouped, *terms)
        self._terms[total] = terms
        return total


class Float64(Evaluator):
    """Floats are float64, and are never rounded to their own dtype."""

    def given(self, name: str, array: Array) -> Tensor:
        return Tensor(self, dtypes.widest(array), dtypes.name_of(array))

    def constant(self, value: Any, dtype: str) -> Tensor:
        return Tensor(self, unrounded(value, dtype), dtype)

    def primitive(self, use: Use) -> Sequence[Tensor]:
        results = compute(use, use.arrays)
        return [Tensor(self, unrounded(array, dtype), dtype) for array, dtype in zip(results, use.dtypes)]


def unrounded(values: Any, dtype: str) -> Array:
    """As the reference holds them. A narrow value is a code, and so is rounded after all."""
    if dtype in dtypes.NARROW:
        return dtypes.widest(dtypes.convert(values, dtype))
    return dtypes.convert(values, "float64" if dtypes.is_float(dtype) else dtype)


def evaluate(program: Program, inputs: Mapping[str, Array]) -> dict[str, Array]:
    """`program.results`, computed by NumPy in the tensors' own dtypes."""
    values = Evaluator().run(program, inputs)
    return {name: values[name].array for name in program.results}


def compute(use: Use, arrays: Sequence[Array | None]) -> list[Array]:
    """A primitive's NumPy function on `arrays`."""
    if use.operator.broadcasts:
        broadcast_shape(*(array.shape for array in arrays if array is not None))
    if use.operator.is_users:  # who may rely on having NumPy's own arrays
        arrays = [None if array is None else np.asarray(array) for array in arrays]
    results = [as_array(y) for y in _several(call_with(use.operator.function, arrays, use.settings), use)]
    for result in results:
        if result.size > _SMALL:
            limit_size(result.shape)
    return results


def _perhaps_pair_by_pair(gradient: Tensor, terms: Tensor, inputs: Sequence[Tensor]) -> Tensor:
    """A kernel that takes its inputs in pairs undoes their broadcasts in stages, and stores each."""

    def lacking(x: Tensor) -> frozenset[int]:
        shape = (1,) * (terms.ndim - x.ndim) + x.shape
        return frozenset(axis for axis, size in enumerate(shape) if size != terms.shape[axis])

    stages = {summed := lacking(gradient)}
    for x in inputs:
        stages |= {axes & lacking(x) for axes in stages}
    between = sorted(tuple(sorted(axes)) for axes in stages if axes and axes != summed)
    if not between:
        return gradient
    kept = gradient.reshape(1 if axis in summed else size for axis, size in enumerate(terms.shape))
    return widened(kept, partial(stored_in_stages, stages=between), terms).reshape(gradient.shape)


def _or_zeros(targets: Sequence[Tensor], found: Operands) -> list[Tensor]:
    return [zeros_like(x) if g is None else g for x, g in zip(targets, found)]


def _total(first: Tensor, *others: Tensor) -> Tensor:
    inside = "float32" if first.dtype in dtypes.NARROW else first.dtype
    total: Tensor = op.Sum(*(part.to(inside) for part in (first, *others)))
    return total.to(first.dtype)


def widen(tensors: Operands) -> list[Any]:
    return present(lambda x: x.to(dtypes.working(x.dtype)), tensors)


def _several(results: Any, use: Use) -> Sequence[Any]:
    results = results if isinstance(results, (tuple, list)) else (results,)
    if len(results) < len(use.dtypes):
        raise InvalidInput(f"it has {len(results)} outputs with these attributes, not {len(use.dtypes)}")
    return results[: len(use.dtypes)]
