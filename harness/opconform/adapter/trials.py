"""Calling a compiled graph again in each variant. A call that gives the same bits is not judged again."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from opconform import dtypes
from opconform.adapter.backend import Compiled, Outcome, Unsupported
from opconform.adapter.limits import Limits, settings_in
from opconform.dtypes import Array
from opconform.model import variants as ways
from opconform.model.graph import Program, upstream_name
from opconform.model.layouts import LAYOUTS, REPEATING, fitted
from opconform.model.observation import Sample, modified
from opconform.model.pages import far_buffer, far_placement, protected
from opconform.model.placement import ALIGNMENT, HUGE, NAN, ZERO, placed, placement
from opconform.model.variants import Variant, differs, layout_variants, unmet
from opconform.ops import lookup

Arrays = Mapping[str, Array]
# From the values that a run was to be given, its own copies of them, and what it gave.
Observe = Callable[[Arrays, Arrays, Outcome], Sample]
_MOST_ELEMENTS = 1 << 20  # of all inputs, above which no layouts are tried
_REPETITIONS = 8


class Trials:
    def __init__(
        self,
        compiled: Compiled,
        program: Program,
        may_modify: tuple[str, ...],
        limits: Limits,
        observe: Observe,
    ) -> None:
        self._compiled, self._program, self._limits, self._observe = compiled, program, limits, observe
        self._inputs, self._may_modify = program.inputs, may_modify
        # The tensors whose values can be changed without changing what is computed.
        self._data = [
            name
            for name, x in program.inputs.items()
            if dtypes.is_float(dtypes.name_of(x)) and name not in settings_in(program)
        ]

    def variants(self, takes_strides: bool) -> Iterator[Variant]:
        program, compiled = self._program, self._compiled
        if self._limits.protects:
            yield from map(Variant, (ways.PROTECTED_END, ways.PROTECTED_START))
        if self._limits.is_thorough:
            yield from map(Variant, (ways.GUARDED, ways.GUARDED_HUGE))
        if program.aliases:  # whether a view can be made depends on the strides
            return
        shapes = {name: x.shape for name, x in self._inputs.items()}
        if self._limits.is_thorough:
            yield Variant(ways.REUSED)
            if program.wrt and ways.ONE_BACKWARD not in compiled.requires:
                yield Variant(ways.BACKWARD_TWICE)
            if takes_strides and sum(x.size for x in self._inputs.values()) <= _MOST_ELEMENTS:
                yield from layout_variants(shapes, self._repeatable())
        yield from map(Variant, sorted(compiled.promises - {ways.LARGE_OFFSETS}))
        if ways.LARGE_OFFSETS in compiled.promises:
            yield from (Variant(ways.LARGE_OFFSETS, x) for x, shape in shapes.items() if far_placement(shape))

    def _repeatable(self) -> list[str]:
        """An operator without a gradient may have a shape that depends on the values."""
        upstream = list(map(upstream_name, self._program.sources))
        if not all(
            lookup(node.op, node.opset).differentiable and node.op != "Unique" for node in self._program.nodes
        ):
            return upstream
        return [name for name in self._data if name not in self._may_modify]

    def sample(self, variant: Variant, usual: Sample) -> Sample | None:
        """None if there is nothing new to judge. Raises what the backend does."""
        with contextlib.suppress(Unsupported):
            if variant.name in REPEATING:
                return self._with_repeated_values(variant)
            if variant.name == ways.DETERMINISTIC:
                return self._again(usual)
            if not (found := self._called(variant)).is_like(usual):
                return replace(found, variant=variant)
        return None

    def _called(self, variant: Variant) -> Sample:
        inputs, name = self._inputs, variant.name
        if name in (ways.GUARDED, ways.GUARDED_HUGE):
            return self._guarded(NAN if name == ways.GUARDED else HUGE)
        given = {x: placed(array, around=ZERO) for x, array in inputs.items()}
        if name == ways.BACKWARD_TWICE:
            return self._observe(inputs, given, self._compiled.run_backward_twice(dict(given)))
        if name == ways.REUSED:
            self._use_before(given)
        elif name in LAYOUTS:
            chosen = (
                [variant.tensor] if variant.tensor else [x for x in inputs if differs(inputs[x].shape, name)]
            )
            given |= {x: placed(inputs[x], name) for x in chosen}
        elif name == ways.LARGE_OFFSETS:
            place = far_placement(inputs[variant.tensor].shape)
            assert place
            given[variant.tensor] = place.within(far_buffer(inputs[variant.tensor], place))
        elif name == ways.UNUSED_CACHE:
            inputs = {**inputs, **_with_unused_nan(self._program)}
            given = {x: placed(array, around=ZERO) for x, array in inputs.items()}
        else:
            alignment = ALIGNMENT if ways.ALIGNED in self._compiled.requires else 1
            given = {
                x: protected(array, name == ways.PROTECTED_END, alignment) for x, array in inputs.items()
            }
        return self._run(inputs, given)

    def _run(self, inputs: Arrays, given: Arrays) -> Sample:
        require_met(self._compiled, given)
        return self._observe(inputs, given, self._compiled.run(dict(given)))

    def _guarded(self, around: str) -> Sample:
        places = {name: placement(x.shape, x.itemsize) for name, x in self._inputs.items()}
        buffers = {name: place.buffer_with(self._inputs[name], around) for name, place in places.items()}
        before = {name: buffer.copy() for name, buffer in buffers.items()}
        found = self._run(self._inputs, {name: place.within(buffers[name]) for name, place in places.items()})
        strays = {name: place.strays(before[name], buffers[name]) for name, place in places.items()}
        return replace(found, faults=(*found.faults, *(f"{x}: {how}" for x, how in strays.items() if how)))

    def _use_before(self, given: Arrays) -> None:
        for name in self._data:
            given[name][...] = np.roll(self._inputs[name], 1)
        with contextlib.suppress(Exception):  # those values need not be valid
            self._compiled.run(dict(given))
        for name, array in self._inputs.items():
            given[name][...] = array

    def _with_repeated_values(self, variant: Variant) -> Sample | None:
        """Beside a contiguous call on the same values, so that only the stride can be to blame."""
        changed = {variant.tensor: fitted(self._inputs[variant.tensor], variant.name)}
        inputs = {**self._inputs, **changed}
        contiguous, given = ({x: placed(array, around=ZERO) for x, array in inputs.items()} for _ in range(2))
        given[variant.tensor] = placed(inputs[variant.tensor], variant.name)
        require_met(self._compiled, given)
        try:
            control = replace(self._run(inputs, contiguous), changed_inputs=changed)
        except Exception:
            return None
        if (found := self._run(inputs, given)).is_like(control):
            return None
        return replace(found, changed_inputs=changed, variant=variant, control=control)

    def _again(self, usual: Sample) -> Sample | None:
        for _ in range(_REPETITIONS):
            found = self._run(self._inputs, {x: placed(a, around=ZERO) for x, a in self._inputs.items()})
            if differing := modified(usual.values, found.values):
                return replace(found, variant=Variant(ways.DETERMINISTIC), unsteady=differing)
        return None


def require_met(compiled: Compiled, given: Arrays) -> None:
    for array in given.values() if compiled.requires else ():
        if requirement := unmet(array, compiled.requires):
            raise Unsupported(f'it declares requires="{requirement}"')


def _with_unused_nan(program: Program) -> dict[str, Array]:
    """The keys and values past each sequence's length, where Attention is all that reads them."""
    node, known = program.nodes[0], {**program.constants, **program.inputs}
    operands = lookup(node.op, node.opset).padded(node.inputs)
    if node.op != "Attention" or len(program.nodes) > 1 or not any(operands[6:7]) or any(node.outputs[1:]):
        raise Unsupported("there is no cache")
    found = {}
    for name in {*operands[1:3]}.intersection(program.inputs) - {operands[0]}:
        found[name] = known[name].copy()
        for sequence, length in zip(found[name], known[operands[6]]):
            sequence[..., length:, :] = np.nan
    return found
