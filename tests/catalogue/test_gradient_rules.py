"""Every gradient rule against the numeric derivative of its own forward, on the operator's built-in cases."""

from dataclasses import replace

import numpy as np
import pytest

from opconform import dtypes, evaluate, gradient_graph, gradient_name, ops, upstream_name
from opconform.check.answers import Answers
from opconform.check.programs import Drawn
from opconform.common.graph import BACKWARD
from support.catalogue import MEANINGS, cases_of, label

DIFFERENTIABLE = [operator for operator in MEANINGS if operator.differentiable]
STEP = 1e-6


def programs_of(operator):
    for case in cases_of(operator):
        # A case's dtype is that of the data, which for DequantizeLinear is never the differentiable input's.
        floats = [case.dtype] if "float64" in operator.dtypes else [x.dtype for x in case.inputs.values()]
        if "float64" in floats and case.backward:
            trial = Answers(Drawn(case))
            if sum(array.size for array in trial.drawn.inputs.values()) < 20_000:
                yield case, trial.to(BACKWARD)


def slopes(answer, name):
    """Along one random direction: the rule's slope, the numeric one, and how far they may differ.

    None where the numeric slope says nothing: at a kink, or among infinities.
    """
    program, expected = answer.program, answer.tensors[gradient_name(name)]
    x, forward = program.inputs.get(name), replace(program, wrt=(), sources=())
    if x is None or x.dtype != np.float64 or not x.size or not np.isfinite(x).all() or expected.open_count:
        return None
    direction = np.random.default_rng(0).normal(size=x.shape) * (np.ptp(x) / 4 or np.abs(x).max() or 1)
    if expected.bound is not None:  # central differences do not see every kink, but the bounds know them
        direction = np.where(expected.bound > 1e-6 * np.abs(expected.value).max(), 0, direction)

    def terms(step):
        outputs = evaluate(forward, {**program.inputs, name: np.asarray(x + step * direction)})
        weighted = [dtypes.widest(outputs[y]) * program.inputs[upstream_name(y)] for y in program.sources]
        return np.concatenate([np.ravel(part) for part in weighted]).astype(float)

    left, centre, right = terms(-STEP), terms(0), terms(STEP)
    parts = expected.value * direction
    coarsest = max(dtypes.FORMATS[program.types[y].dtype].roundoff for y in program.sources)
    noise = np.abs(centre).sum() + np.abs(expected.value * x).sum()
    allowed = 1e-5 * np.abs(parts).sum() + 50 * coarsest * noise / STEP
    bend = np.abs(right - 2 * centre + left).sum() / STEP
    if not (np.isfinite(allowed) and bend <= 10 * allowed):
        return None
    return parts.sum(), (right - left).sum() / (2 * STEP), allowed + bend


@pytest.mark.parametrize("operator", DIFFERENTIABLE, ids=label)
def test_rule_is_the_derivative_of_the_forward(operator):
    signature, proved = operator.signature(), set()
    for case, answer in programs_of(operator):
        for name in case.backward.wrt:
            with np.errstate(all="ignore"):
                found = slopes(answer, name)
            if found:
                by_rule, numeric, allowed = found
                assert abs(by_rule - numeric) <= allowed, f"{case.id}: grad({name})"
                if allowed < 0.01 * abs(by_rule) or by_rule == numeric == 0:
                    proved.add(signature.input_at(case.nodes[0].inputs.index(name)).name)
    ports = {port.name for index, port in enumerate(signature.inputs) if operator.differentiates_input(index)}
    assert proved == ports, "every differentiable input needs a smooth float64 case"


def test_a_wrong_rule_is_noticed(monkeypatch):
    tanh = ops.lookup("Tanh")
    monkeypatch.setattr(tanh, "gradient", lambda g, y, x: g * (1 - y * y) * 1.001)
    with pytest.raises(AssertionError, match="grad"):
        test_rule_is_the_derivative_of_the_forward(tanh)


@pytest.mark.parametrize("operator", DIFFERENTIABLE, ids=label)
def test_gradient_graph_holds_no_values_of_the_inputs_it_was_built_on(operator):
    seen = set()
    for case, answer in programs_of(operator):
        if case.name not in seen and not (answer.ways and answer.ways.draws):
            other = Answers(Drawn(case, seed=1)).to(BACKWARD).program
            if other.types == answer.program.types:
                seen.add(case.name)
                graph = gradient_graph(answer.program, lambda node: False)
                by_graph, direct = evaluate(graph, other.inputs), evaluate(answer.program, other.inputs)
                for name in direct:
                    np.testing.assert_array_equal(by_graph[name], direct[name], f"{case.id}: {name}")
    assert seen
