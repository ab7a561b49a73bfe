"""Whether an edited case is valid. The loader and the catalogue decide, so no constraint is written twice."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from opconform.casefile.case import BadFile, Case
from opconform.casefile.draw import draw_inputs
from opconform.check.programs import forward_program
from opconform.common.layouts import LAYOUTS
from opconform.dtypes import Array
from opconform.ops.core.validation import MAX_AT_ONCE, InvalidInput, TooLarge, size_limit
from opconform.reference.evaluator import Evaluator
from opconform.tools.shrink.document import document, loaded


@dataclass(frozen=True)
class Evaluated:
    case: Case  # as it loads from its YAML; it has `raises` just if it breaks a rule
    values: Mapping[str, Array] = field(default_factory=dict)  # as far as they could be computed
    broken_rule: str = ""


def elements(case: Case) -> int:
    return sum(math.prod(spec.shape) for spec in case.inputs.values())


def evaluate_case(draft: Case, seed: int = 0, limit: int = MAX_AT_ONCE) -> Evaluated | None:
    """None if it does not load, has a tensor past `limit`, or is invalid by no rule that can be named."""
    case = loaded(document(draft)) if draft.nodes else None
    if case is None:
        return None
    try:
        inputs = draw_inputs(case, seed)
    except BadFile:  # values that do not fit their layout
        return None
    try:
        with size_limit(limit):
            values = Evaluator().forward(forward_program(case, inputs))
    except TooLarge:
        return None
    except InvalidInput as error:
        if not isinstance(error.__cause__, InvalidInput):  # NumPy's objection, not the specification's
            return None
        invalid = replace(case.values_only(), raises=case.raises or {}, backward=None, expect={})
        return Evaluated(invalid, inputs, str(error))
    except Exception:  # a fault of ours, which running the case reports as `error`
        return Evaluated(case, inputs)
    if (
        (how := case.backward)
        and how.layout
        and all(values[y].ndim < LAYOUTS[how.layout] for y in how.sources)
    ):
        return None
    return Evaluated(replace(case, raises=None), {name: value.array for name, value in values.items()})


def as_it_is(case: Case, seed: int) -> Evaluated:
    """The case just as it is, whatever `evaluate_case` would make of it."""
    return replace(evaluate_case(case, seed) or Evaluated(case, draw_inputs(case, seed)), case=case)
