"""The key `dynamic`, and the built-in cases that use it."""

from pathlib import Path

import numpy as np
import pytest

import opconform
from opconform.casefile.case import BadFile
from opconform.casefile.load import builtin_suite, load_text

ROWS = (
    "op: Add\nmatrix: {n: [4, 1, 0], m: [2, 3]}\ndynamic: [n]\ninputs: [[$n, $m], [$n, 1]]\nbackward: false\n"
)


def loaded(text):
    return load_text(text, Path("case.yaml"), "case.yaml")


class Recording(opconform.Backend):
    """Right, unless `keeps` says which of the first call's inputs it goes on using."""

    takes_dynamic = True

    def __init__(self, keeps=lambda x: False):
        self.keeps, self.graphs = keeps, []

    def compile(self, program):
        self.graphs.append((program, calls := []))
        kept = {name: x for name, x in program.inputs.items() if self.keeps(x)}

        def run(inputs):
            calls.append(next(iter(inputs.values())).shape)
            return opconform.Outcome(opconform.evaluate(program, {**inputs, **kept}))

        compiled = opconform.Compiled()
        compiled.run = run
        return compiled


def test_each_row_has_its_own_result_and_follows_the_earlier_ones_through_one_graph():
    backend = Recording()
    results = opconform.run(loaded(ROWS), backend)
    assert [(result.params["n"], result.status) for result in results[1::2]] == [
        (4, "pass"),
        (1, "pass"),
        (0, "pass"),
    ]
    program, calls = backend.graphs[-1]
    assert calls == [(4, 3), (1, 3), (0, 3)]
    axes = [
        [dim.dim_param or dim.dim_value for dim in x.type.tensor_type.shape.dim]
        for x in opconform.to_onnx(program).proto.graph.input
    ]
    assert axes == [["n", 3], ["n", 1]]


def test_a_backend_that_has_not_said_that_it_can_is_not_given_other_shapes():
    backend = Recording()
    backend.takes_dynamic = False
    assert {result.status for result in opconform.run(loaded(ROWS), backend)} == {"unsupported"}


def test_the_built_in_cases_catch_values_that_are_kept_from_the_first_call():
    cases = opconform.load_cases(*(builtin_suite() / name for name in ("patterns/dynamic.yaml", "Loop.yaml")))
    stale = Recording(lambda x: x.dtype == np.int64 and x.size <= 2)
    failed = [result for result in opconform.run(cases, stale) if result.status == "fail"]
    assert {result.case for result in failed} == {
        *(
            "bounds_of_a_slice",
            "shape_of_a_reshape",
            "amounts_of_a_pad",
            "count_of_top_values",
            "count_changes",
        )
    }
    assert "the same compiled graph had run with from=0, to=3" in failed[0].reason


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("[n]", "[k]", "matrix variable"),
        ("[$n, 1]]", "{shape: [$n, 1], const: true}]", "B is const"),
        ("[$n, 1]]", "{shape: [$n, 1], layout: transposed}]", "cannot go with a layout"),
        ("backward: false", "raises: true", "cannot go with raises"),
        ("op: Add", "op: Concat\nattrs: {axis: $n}", "different operators, attributes"),
    ],
)
def test_rows_that_one_graph_cannot_serve_are_refused_at_their_line(old, new, says):
    with pytest.raises(BadFile, match=rf"case.yaml:\d: dynamic.*{says}"):
        loaded(ROWS.replace(old, new))
