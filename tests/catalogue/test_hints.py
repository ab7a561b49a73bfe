"""A hint's rule gets its tensors as arguments. One that held any would read the whole beside a piece."""

import functools
import inspect
import math

import numpy as np
import pytest

import opconform
from opconform.check.programs import Drawn
from opconform.ops.accuracy import unspecified, where_set
from opconform.ops.core import Tensor
from opconform.reference.bounded import Reference


def held_by(thing):
    """`thing`, and all that it keeps alive but for globals."""
    found, waiting = {}, [thing]
    while waiting:
        if id(thing := waiting.pop()) not in found:
            found[id(thing)] = thing
            waiting += parts_of(thing)
    return list(found.values())


def parts_of(thing):
    if inspect.isfunction(thing):
        cells = [cell.cell_contents for cell in thing.__closure__ or ()]
        return [*cells, *(thing.__defaults__ or ()), *(thing.__kwdefaults__ or {}).values()]
    if isinstance(thing, functools.partial):
        return [thing.func, *thing.args, *thing.keywords.values()]
    if inspect.isroutine(thing):
        return [getattr(thing, "__self__", None), getattr(thing, "__func__", None)]
    if isinstance(thing, dict):
        return list(thing.values())
    if isinstance(thing, tuple | list | set):
        return list(thing)
    if inspect.isclass(thing) or inspect.ismodule(thing):
        return []
    return list(getattr(thing, "__dict__", {}).values())


class Watching(Reference):
    """Keeps each rule, with what it held when the hint was given."""

    def __init__(self):
        super().__init__()
        self.rules = []

    def annotate(self, tensor, rule, operands, gradient_hint=None):
        self.rules.append((rule, held_by(rule)))
        return super().annotate(tensor, rule, operands, gradient_hint)

    def amended(self, x, rule, *operands):
        self.rules.append((rule, held_by(rule)))
        return super().amended(x, rule, *operands)

    def faults(self):
        for rule, held in self.rules:
            if any(isinstance(thing, Tensor | np.ndarray) for thing in held):
                yield "holds data", places_of(held)
            elif list(map(id, held_by(rule))) != list(map(id, held)):
                yield "holds a variable that changes", places_of(held)


def places_of(held):
    codes = [thing.__code__ for thing in held if inspect.isfunction(thing)]
    return tuple(f"{code.co_filename}:{code.co_firstlineno}" for code in codes)


def sampled_programs():
    """A small one for each operator, kind of dtype and set of its named choices."""
    chosen = {}
    for case in opconform.load_cases():
        node = case.nodes[0]
        if case.raises is None and case.dtype in ("float16", "float64", "int32"):
            choices = sorted(value for value in node.attrs.values() if isinstance(value, str))
            chosen.setdefault((node.op, node.opset, len(node.inputs), case.dtype, *choices), case)
    for case in chosen.values():
        program = Drawn(case).programs(case.directions[-1])[0]
        if max(math.prod(kind.shape) for kind in program.types.values()) <= 5000:
            yield program


def test_no_rule_of_the_catalogue_holds_data_or_a_variable_that_changes():
    faults, rules = set(), set()
    for program in sampled_programs():
        reference = Watching()
        reference.run(program)
        faults.update(reference.faults())
        rules.update(places_of(held) for _, held in reference.rules)
    assert faults == set()
    assert len(rules) > 60


@pytest.mark.parametrize(
    "holding",
    [
        lambda mask: lambda _: mask.array,
        lambda mask: lambda _, masks=(mask.array,): masks[0],
        lambda mask: functools.partial(where_set, mask=mask),
    ],
    ids=["closure", "default", "partial"],
)
def test_a_rule_that_holds_data_is_found(holding):
    reference = Watching()
    unspecified(reference.constant([1, 2], "float32"), holding(reference.constant([True, False], "bool")))
    assert [fault for fault, _ in reference.faults()] == ["holds data"]


def test_a_rule_that_holds_a_variable_that_changes_is_found():
    reference, axis = Watching(), 0
    unspecified(reference.constant([[1, 2]], "float32"), lambda x: x.array.any(axis))
    axis = 1
    assert [fault for fault, _ in reference.faults()] == ["holds a variable that changes"]
