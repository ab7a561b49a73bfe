"""One case in one direction, as something to plant faults in."""

import contextlib
from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from opconform import dtypes
from opconform.answer.answer import Answer
from opconform.check.answers import Answers
from opconform.common.graph import FORWARD, gradient_name
from opconform.common.observation import Observation, Sample
from opconform.common.result import PASS
from opconform.dtypes import Array
from opconform.ops import lookup
from opconform.ops.core.validation import TooLarge, size_limit
from opconform.reference.bounded import Reference
from opconform.tools.audit.logic_faults import Fault, Planted
from opconform.tools.audit.result_faults import OF_ALL_TENSORS, OF_ONE_TENSOR, truncation
from opconform.verdict.judge import judge
from opconform.verdict.tally import compare

# Below, around and above the ranges where operators change their behaviour.
_PROBE_SCALES = (1e-3, 1.0, 30.0, 1e4)
_PROBE_ELEMENTS = 2**22  # a redrawn integer may be a size, as Pad's are


class Subject:
    def __init__(self, answers: Answers, op: str, direction: str, answer: Answer | None = None) -> None:
        self.answers, self.op, self.direction = answers, op, direction
        self.answer = answer or answers.to(direction)
        self.program = self.answer.program
        survey = Planted(op, direction)
        self.right = survey.results(self.program)
        self.places = survey.places

    @cached_property
    def ports(self) -> dict[str, str]:
        """Judged tensor -> what the operator calls it, for those that the operator itself returns."""
        found: dict[str, str] = {}
        for node in (node for node in self.program.nodes if node.op == self.op):
            signature = lookup(node.op, node.opset).signature()
            if self.direction == FORWARD:
                found |= {name: signature.output_at(i).name for i, name in enumerate(node.outputs)}
            else:
                found |= {
                    gradient_name(name): gradient_name(signature.input_at(i).name)
                    for i, name in enumerate(node.inputs)
                }
        if self.program.order > 1:
            found |= {gradient_name(name): gradient_name(port) for name, port in found.items()}
        return {name: port for name, port in found.items() if name in self.answer.tensors}

    @cached_property
    def _unrounded(self) -> dict[str, Array]:
        """What is expected of a correctly rounded result has been rounded already; this has not."""
        return {name: tensor.array for name, tensor in Reference().run(self.program).items()}

    def result_faults(self) -> Iterator[Fault]:
        for port in self.ports.values():
            yield from (Fault(kind, port) for kind in OF_ONE_TENSOR)
        yield from map(Fault, OF_ALL_TENSORS if self.ports else ())

    def faulty(self, fault: Fault) -> dict[str, Array] | None:
        """The judged tensors that `fault` changes; None if it makes the operator reject its input."""
        spoil = OF_ONE_TENSOR.get(fault.kind) or OF_ALL_TENSORS.get(fault.kind)
        if spoil:
            names = (name for name, port in self.ports.items() if fault.site in ("", port))
            needs_more_digits = spoil is truncation and self.answers.case.dtype in dtypes.HALVES
            values = self._unrounded if needs_more_digits else self.right
            results = {name: spoil(self.right[name], values[name]) for name in names}
        else:
            try:
                results = Planted(self.op, self.direction, fault).results(self.program)
            except (ValueError, IndexError):
                return None
        return {n: a for n, a in results.items() if n in self.answer.tensors and not _same(a, self.right[n])}

    def catches(self, changed: Mapping[str, Array] | None) -> bool:
        if changed and self.answer.ways:
            sample = Sample({**self.right, **changed})
            return judge(self.answer, Observation((sample,))).status != PASS
        return changed is None or any(
            e.name in changed and compare(changed[e.name], e).problem for e in self.answer.expected()
        )

    def with_other_values(self) -> Iterator["Subject"]:
        """The same graph and shapes on values of every scale, to learn whether a fault can show at all."""
        random = np.random.default_rng(0)
        size = max((tensor.size for tensor in self.right.values()), default=0)
        for scale in _PROBE_SCALES * (8 if size < 8 else 1):  # few elements can miss a fault by luck
            inputs = {
                name: self._redrawn(name, array, scale, random) for name, array in self.program.inputs.items()
            }
            assert self.answer.on_inputs
            with contextlib.suppress(TooLarge), size_limit(_PROBE_ELEMENTS):
                if not (answer := self.answer.on_inputs(inputs)).invalid:
                    yield Subject(self.answers, self.op, self.direction, answer)

    def _redrawn(self, name: str, array: Array, scale: float, random: np.random.Generator) -> Array:
        dtype = dtypes.name_of(array)
        if dtype != self.answers.case.dtype and not dtypes.is_float(dtype):  # an index, a shape or a flag
            return array
        values = np.asarray(random.normal(size=array.shape) * scale)
        return np.asarray(values > 0) if dtype == "bool" else dtypes.convert(values, dtype)


def _same(a: Array, b: Array) -> bool:
    return a.dtype == b.dtype and np.array_equal(dtypes.widest(a), dtypes.widest(b), equal_nan=True)
