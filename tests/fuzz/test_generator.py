"""What the stream of cases reaches."""

import functools

from opconform import ops
from opconform.check.answers import Answers
from opconform.check.programs import Drawn
from opconform.tools.fuzz.generator import Generator
from opconform.tools.fuzz.seeds import Seeds
from support.fuzzing import builtin_cases

OPERATORS = ("Add", "Conv", "Div", "Reshape", "ReduceSum")


@functools.cache
def seeds():
    return Seeds(builtin_cases(), ())


def stream(count, seed=0, invalid=0.2):
    generator = Generator(seeds(), seed, OPERATORS, (), invalid)
    return [generator.next().case for _ in range(count)]


def test_every_built_in_operator_has_a_seed():
    assert set(ops.names()) - ops.core.catalogue.added_names() <= seeds().single.keys()


def test_the_seed_decides_the_cases():
    def sources(seed):
        return [case.source for case in stream(20, seed)]

    assert sources(1) == sources(1) != sources(2)


def test_it_reaches_every_kind_of_case():
    cases = stream(400)
    inputs = [spec for case in cases for spec in case.inputs.values()]
    sizes = {size for spec in inputs for size in spec.shape}
    assert {size % 8 for size in sizes if size > 20} == set(range(8))
    assert {0, 1} <= sizes
    assert {2, 3, 4} <= {len(case.nodes) for case in cases}
    assert len({case.dtype for case in cases}) >= 8
    assert len({case.nodes[0].opset for case in cases}) >= 4
    assert {"special", "values", "normal"} <= {spec.values.kind for spec in inputs}
    assert any(spec.layout for spec in inputs)
    assert any(spec.const and spec.values.arguments == (0,) for spec in inputs)
    assert any(name in node.inputs for case in cases for node in case.nodes for name in case.outputs)
    assert any(case.backward for case in cases)
    invalid = [case for case in cases if case.raises is not None]
    assert 0 < len(invalid) < 80
    for case in invalid:
        Answers(Drawn(case)).validate()


def test_no_case_is_invalid_if_none_may_be():
    for case in stream(60, invalid=0):
        assert case.raises is None
        Answers(Drawn(case)).validate()
