"""From a program and its arrays to the answer."""

import contextlib
import math
import weakref
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from itertools import combinations
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.answer.answer import Answer
from opconform.answer.assembly import Deferred, assembled
from opconform.answer.expected import Expected
from opconform.answer.finishing import Finishing
from opconform.answer.sliced import Effort, Sliced, can_be_kept
from opconform.answer.ways import Ways
from opconform.common.graph import Program, TensorType, gradient_name
from opconform.common.regions import whole
from opconform.dtypes import Array
from opconform.ops import lookup
from opconform.ops.accuracy.precision import FULL, Declared
from opconform.ops.core import InvalidInput, Tensor
from opconform.ops.core.choices import Choice, Pick, Way
from opconform.ops.core.validation import TooLarge, is_size_limited, size_limit
from opconform.reference.bounded import Reference
from opconform.reference.choosing import Choosing
from opconform.reference.evaluator import Evaluator, Float64
from opconform.reference.slicing import sizes
from opconform.reference.slicing.footprint import bytes_of, require_room_for_stages, require_room_for_tensors
from opconform.reference.slicing.outline import Outline
from opconform.reference.slicing.sketch import Sketch
from opconform.reference.twins import Twins

ONE_THREAD = Effort()
# The fewest show a bias of 8 points in a frequency, and the most one of 1.3.
_FEWEST_PICKS, _MOST_PICKS = 2**11, 2**16
_CHEAP_ELEMENTS = 2**26  # over all calls


def solve(program: Program, arrays: Mapping[str, Array] | None = None, precision: Declared = FULL) -> Answer:
    """`arrays` replace the program's inputs of the same names. Raises TooLarge."""
    return Solver(precision).solve(program, arrays)


def typed(program: Program) -> Program:
    """With the type of every value, which costs no bound and no gradient. Raises InvalidInput, TooLarge."""
    with _unless_large(program) as may_be_small:
        if may_be_small:
            return _typed(program, Float64())
    return _typed(program, Sketch())


def _typed(program: Program, evaluator: Evaluator) -> Program:
    evaluator.choosing = choosing = Choosing()
    values = evaluator.forward(program)
    evaluator.forget()
    program = replace(program, repeats=_repeats(program, choosing.choices.values()))
    return with_types(program, {name: TensorType(value.dtype, value.shape) for name, value in values.items()})


def _repeats(program: Program, choices: Iterable[Choice]) -> int:
    """Enough for the fewest picks, and more where calls are cheap. It never depends on a kernel's speed."""
    picks = [each for each in choices if isinstance(each.law, Pick)]
    if len(picks) != 1 or not (at_once := math.prod(picks[0].shape)):
        return 1
    law, weights = picks[0][:2]
    assert isinstance(law, Pick) and weights is not None
    size = max(weights.size, sum(x.size for x in program.inputs.values()))
    wanted = max(_FEWEST_PICKS, min(_MOST_PICKS, at_once * min(_CHEAP_ELEMENTS // size, _FEWEST_PICKS)))
    return 1 if law.may_repeat else -(-wanted // at_once)


def with_types(program: Program, types: Mapping[str, TensorType]) -> Program:
    """`types` are those of the forward pass; a gradient has its value's."""
    types = {**types, **{name: types[like] for name, like in program.seeded.items()}}
    gradients = {gradient_name(name): name for name in program.wrt} | program.second_gradients
    return replace(program, types=types | {name: types[like] for name, like in gradients.items()})


def has_large_inputs(program: Program) -> bool:
    return any(array.size > sizes.WHOLE for array in (*program.inputs.values(), *program.constants.values()))


@contextlib.contextmanager
def _unless_large(program: Program) -> Iterator[bool]:
    """Leaves the block at the first tensor that is too large to be computed whole."""
    if is_size_limited() or not program.valid:
        yield True
        return
    with contextlib.suppress(TooLarge), size_limit(sizes.WHOLE):
        yield not has_large_inputs(program)


class Solver:
    """Keeps the first forward pass that it computes, so that a backward program need not repeat it."""

    def __init__(
        self,
        precision: Declared = FULL,
        taken: frozenset[str] = frozenset(),
        effort: Effort = ONE_THREAD,
        way: Way | None = None,
    ) -> None:
        self._precision, self._taken, self._effort, self._way = precision, taken, effort, way
        self._kept: tuple[Program, Reference, dict[str, Tensor]] | None = None
        self._first: Program | None = None  # with ways
        self._memory: dict[Any, Any] = {}  # of its ways

    def solve(
        self, program: Program, arrays: Mapping[str, Array] | None = None, judged: Collection[str] = ()
    ) -> Answer:
        """`judged` names the results that are wanted, if not all are."""
        program = replace(program, inputs={**program.inputs, **arrays}) if arrays else program
        try:
            with _unless_large(program) as may_be_small:
                if may_be_small:
                    return self._whole(program, judged or program.results)
            self._kept = None
            return self._in_slices(program, judged or program.results)
        except InvalidInput as error:
            return Answer(program, invalid=str(error))

    def together(self, forward: Answer, backward: Program) -> tuple[Answer, Answer] | None:
        """Answers for the outputs and for the gradients that share one walk, if its pieces can be kept."""
        if (
            not forward.sliced
            or self._effort.rows
            or not can_be_kept(backward.types[y] for y in backward.results)
        ):
            return None
        both = self.solve(backward)
        if not both.sliced:
            return None
        gradients = [name for name in backward.results if name not in forward.tensors]
        return (
            replace(forward, tensors=assembled(both.sliced, forward.tensors), sliced=both.sliced),
            replace(both, tensors=assembled(both.sliced, gradients)),
        )

    def _whole(self, program: Program, judged: Collection[str]) -> Answer:
        reference, values = self._forward(program)
        values = {**values, **_further(program, reference, values)}
        answer = self._answer(program, reference, values, judged)
        finished = partial(
            self._finished, program, {name: values[name] for name in judged}, reference.longest_sum
        )
        # A step inside a composite may be undefined where its result is never used.
        undefined = reference.met_undefined and any(values[n].error.open is not None for n in program.results)
        return replace(
            answer, tensors=Deferred(judged, finished) if answer.ways else finished(), undefined=undefined
        )

    def _finished(
        self, program: Program, values: Mapping[str, Tensor], longest_sum: int
    ) -> dict[str, Expected]:
        kinds = {name: TensorType(x.dtype, x.shape) for name, x in values.items()}
        finishing = Finishing(program, kinds, self._precision, longest_sum)
        with np.errstate(all="ignore"):
            bounded = {name: finishing.bounded(name, x) for name, x in values.items()}
            for name, each in bounded.items():
                counts = finishing.dullness(each, whole(kinds[name].shape))
                finishing.drops_bounds(name, counts[0])
                finishing.decide_on_twins(name, counts)
            twins = self._twins(program, [name for name in values if finishing.twinned[name]])
            return {
                name: finishing.final(name, whole(kinds[name].shape), each, twins.get(name))[0].on_the_host()
                for name, each in bounded.items()
            }

    def _in_slices(self, program: Program, judged: Collection[str]) -> Answer:
        outline = Outline(self._precision, self._taken, self._way)
        values = outline.forward(program)
        values |= _further(program, outline, values)
        outline.forget()
        answer = self._answer(program, outline, values, judged)
        require_room_for_tensors(
            kinds := [answer.program.types[x] for x in (*program.inputs, *program.results)]
        )
        sliced = Sliced(program, {name: values[name] for name in judged}, outline, self._effort)
        is_narrow = any(kind.dtype in dtypes.HALVES for kind in kinds)
        require_room_for_stages(
            sliced.stages,
            bytes_of(kinds),
            self._effort.threads,
            is_narrow and not sliced.finishing.is_one_step,
        )
        return replace(answer, tensors=assembled(sliced, judged), sliced=sliced)

    def _answer(
        self, program: Program, reference: Reference, values: Mapping[str, Tensor], judged: Collection[str]
    ) -> Answer:
        again = partial(_solved_anew, program, judged, self._precision, self._effort)
        met = [] if self._taken else sorted(reference.reading.met)
        choices = (taken for count in range(len(met)) for taken in combinations(met, count + 1))
        program = replace(program, types={name: TensorType(x.dtype, x.shape) for name, x in values.items()})
        return Answer(
            program,
            readings={"; ".join(taken): cache(partial(again, frozenset(taken), None)) for taken in choices},
            on_inputs=partial(again, self._taken),
            ways=self._ways(program, reference, values) if self._way is None else None,
        )

    def _ways(self, program: Program, reference: Reference, values: Mapping[str, Tensor]) -> Ways | None:
        doubts = {key: each.law for key, each in reference.choosing.doubts(reference.is_in_doubt).items()}
        codes = [name for name in program.outputs if values[name].dtype not in dtypes.FLOATS]
        has_steps = len(program.nodes) > 1 or lookup(program.nodes[0].op, program.nodes[0].opset).is_users
        codes = [name for name in codes if has_steps and reference.is_in_doubt(values[name])]
        if not (doubts or (codes and len(program.results) > 1)):
            return None
        solver_for = partial(Solver, self._precision, self._taken, self._effort)
        is_known = self._first is None or _starts_with(program, self._first)
        self._first = self._first or program
        return Ways(program, doubts, codes, solver_for, self._memory if is_known else {})

    def _twins(self, program: Program, dull: list[str]) -> dict[str, Tensor]:
        if not dull:
            return {}
        twins = Twins(self._precision, self._taken, self._effort.engine(False), self._way)
        values = twins.forward(program)
        values |= _further(program, twins, values)
        twins.forget()
        return {name: values[name] for name in dull}

    def _forward(self, program: Program) -> tuple[Reference, dict[str, Tensor]]:
        if self._kept is None or not _starts_with(program, self._kept[0]):
            reference = Reference(self._precision, self._taken, self._effort.engine(False), self._way)
            weakref.finalize(self, reference.forget)
            evaluated = program, reference, reference.forward(program)
            if self._kept:
                return evaluated[1:]
            self._kept = evaluated
        return self._kept[1:]


def _solved_anew(
    program: Program,
    judged: Collection[str],
    precision: Declared,
    effort: Effort,
    taken: frozenset[str],
    arrays: Mapping[str, Array] | None,
) -> Answer:
    return Solver(precision, taken, effort).solve(program, arrays, judged)


def _starts_with(program: Program, earlier: Program) -> bool:
    """Whether the two have the very same forward pass."""
    read = {name for node in program.nodes for name in node.inputs}
    is_alike = program.nodes is earlier.nodes and program.constants is earlier.constants
    return (is_alike and program.order == earlier.order) and all(
        array is earlier.inputs.get(name) for name, array in program.inputs.items() if name in read
    )


def _further(program: Program, reference: Reference, values: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """The gradients, and the operands of choices."""
    upstream, operands = {}, reference.choosing.operands() if reference.choosing.way else {}
    for name, source in program.seeded.items():
        upstream[name] = reference.given(name, program.inputs[name])
        if upstream[name].shape != values[source].shape:
            raise InvalidInput(f"{name} must have shape {list(values[source].shape)}")
    gradients = reference.backward(program, {**values, **upstream}) if program.wrt else {}
    return {**operands, **upstream, **gradients}
