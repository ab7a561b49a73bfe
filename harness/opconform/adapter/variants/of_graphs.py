"""A compiled graph as the subject of variants. Only a call that gives other bits goes on to be judged."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from opconform import dtypes
from opconform.adapter.backend import Backend, Compiled, Outcome, Unsupported
from opconform.adapter.following import numpy_functions
from opconform.adapter.limits import Limits, settings_in
from opconform.adapter.variants.buffers import Buffers
from opconform.adapter.variants.engine import other_values, trials
from opconform.adapter.variants.subject import Arrays, Subject
from opconform.common import variants as ways
from opconform.common.graph import Program, TensorType, needed_for
from opconform.common.layouts import LAYOUTS
from opconform.common.observation import Sample
from opconform.common.placement import ALIGNMENT, ZERO, placed
from opconform.common.variants import Variant, unmet
from opconform.ops import lookup
from opconform.reference.evaluator import evaluate
from opconform.reference.slicing.sketch import Sketch

_MOST_ELEMENTS = 1 << 20  # of all inputs, above which no layouts and no other values are tried
_IN_ANY_GRAPH = (ways.GUARDED, ways.GUARDED_HUGE, ways.PROTECTED_END, ways.PROTECTED_START)


@dataclass
class Graph(Subject[Sample]):
    backend: Backend
    compiled: Compiled
    program: Program
    usual: Sample
    written: Collection[str]
    entering: Callable[[Variant], None]
    # From the values that a run was to be given, its own copies of them, and what it gave.
    observe: Callable[[Arrays, Arrays, Outcome], Sample]
    refusal: Callable[[Exception], str]  # which raises what is no rejection

    def __post_init__(self) -> None:
        self.inputs, self.upstream = self.program.inputs, self.program.seeded
        self.free = self._free()
        self.requires, self.promises = self.compiled.requires, self.compiled.promises

    def samples(self, limits: Limits) -> Iterator[Sample]:
        for sample in trials(self, limits.is_thorough, limits.protects):
            if sample.needs_verdict(self.usual):
                yield sample
            if sample.refusal:
                return

    def _free(self) -> list[str]:
        """An operator without a gradient may have a shape that depends on the values."""
        program = self.program
        if not all(lookup(n.op, n.opset).differentiable and n.op != "Unique" for n in program.nodes):
            return list(program.seeded)
        return self._data()

    def _data(self) -> list[str]:
        """What no gradient passes through, such as a box, may be built into the graph that is run."""
        program = self.program
        fixed = {
            name
            for node in program.nodes
            for index, name in enumerate(node.inputs)
            if (operator := lookup(node.op, node.opset)).differentiable
            and not operator.differentiates_input(index)
        }
        fixed |= {name for node in needed_for(program.nodes, fixed) for name in node.inputs}
        fixed |= settings_in(program)
        return [n for n, x in self.inputs.items() if dtypes.is_float(dtypes.name_of(x)) and n not in fixed]

    def _can_be_called(self, kind: str) -> bool:
        program = self.program
        if program.aliases:  # whether a view can be made depends on the strides
            return kind in _IN_ANY_GRAPH
        if kind in (*LAYOUTS, ways.NEW_BUFFERS, ways.USUAL.name):
            is_small = sum(x.size for x in program.inputs.values()) <= _MOST_ELEMENTS
            return is_small and (self.backend.takes_strides or kind == ways.NEW_BUFFERS)
        return kind != ways.NO_GRAD and not (kind == ways.BATCH_INVARIANT and program.wrt)

    def call(self, variant: Variant, values: Arrays) -> Sample:
        if not self._can_be_called(variant.name):
            raise Unsupported
        self.entering(variant)
        inputs, compiled = {**self.inputs, **values}, self.compiled
        buffers = Buffers(numpy_functions, variant, ALIGNMENT if ways.ALIGNED in compiled.requires else 1)
        given = {
            name: buffers.holding(name, x) if buffers.concerns(name, x.shape) else placed(x, around=ZERO)
            for name, x in inputs.items()
        }
        require_met(compiled, given)
        if variant.name == ways.REUSED:
            self._use_before(given)
        try:
            if any(x.shape != self.inputs[name].shape for name, x in values.items()):
                compiled = self.backend.compile(self._resized(inputs))
            run = compiled.run_backward_twice if variant.name == ways.BACKWARD_TWICE else compiled.run
            found = self.observe(inputs, given, run(dict(given)))
        except Exception as error:
            return Sample(variant=variant, refusal=self.refusal(error))
        return replace(found, variant=variant, faults=(*found.faults, *buffers.overruns()))

    def _use_before(self, given: Arrays) -> None:
        for name in self._data():
            given[name][...] = other_values(self.inputs[name])
        try:
            self.compiled.run(dict(given))
        except Exception as error:  # those values need not be valid
            self.refusal(error)
        for name, array in self.inputs.items():
            given[name][...] = array

    def _resized(self, inputs: Arrays) -> Program:
        found = Sketch().forward(self.program, inputs)
        types = {name: TensorType(x.dtype, x.shape) for name, x in found.items()}
        return replace(self.program, inputs=inputs, types=types)

    def reference(self, values: Arrays) -> Arrays:
        self.entering(ways.USUAL)
        try:
            return evaluate(self.program, {**self.inputs, **values})
        except ValueError:  # InvalidInput is one
            return {}

    def unused(self) -> Arrays:
        """The keys and values past each sequence's length, where Attention is all that reads them."""
        (node, *others), known = self.program.nodes, {**self.program.constants, **self.inputs}
        operands = lookup(node.op, node.opset).padded(node.inputs)
        if node.op != "Attention" or others or not any(operands[6:7]) or any(node.outputs[1:]):
            return {}
        found = {}
        for name in {*operands[1:3]}.intersection(self.inputs) - {operands[0]}:
            found[name] = known[name].copy()
            for sequence, length in zip(found[name], known[operands[6]]):
                sequence[..., length:, :] = np.nan
        return found


def require_met(compiled: Compiled, given: Arrays) -> None:
    for array in given.values():
        if compiled.requires and (requirement := unmet(array, compiled.requires)):
            raise Unsupported(f'it declares requires="{requirement}"')
