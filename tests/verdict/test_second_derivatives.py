"""The reference against differences of its own gradients, and kernels whose gradient alone is right."""

from dataclasses import replace

import numpy as np
import pytest

from opconform import Kernels, assert_conforms, evaluate, gradient_name, upstream_name
from opconform.casefile.load import builtin_suite, load
from opconform.check.answers import Answers
from opconform.check.programs import Drawn
from opconform.common.graph import BACKWARD
from support.case_text import problems_of
from support.judging import result

torch = pytest.importorskip("torch")
STEP = 1e-6
SMOOTH = [
    case for case in load([builtin_suite() / "shared/second_derivatives.yaml"]) if case.dtype == "float64"
]


@pytest.mark.parametrize("case", SMOOTH, ids=lambda case: case.id)
def test_it_is_the_derivative_of_the_gradient(case):
    answer = Answers(Drawn(case)).to(BACKWARD)
    program, random = answer.program, np.random.default_rng(0)

    def penalty(name, change):
        inputs = {**program.inputs, name: program.inputs[name] + change}
        found = evaluate(replace(program, order=1), inputs)
        return sum((found[g] * inputs[upstream_name(g)]).sum() for g in map(gradient_name, program.wrt))

    assert len(program.second_gradients) == len(program.wrt) + len(program.sources)
    for second, name in program.second_gradients.items():
        direction = random.normal(size=program.inputs[name].shape)
        numeric = (penalty(name, STEP * direction) - penalty(name, -STEP * direction)) / (2 * STEP)
        assert (answer.tensors[second].value * direction).sum() == pytest.approx(numeric, 1e-5, 1e-6), second


def tanh(mistake):
    class Tanh(torch.autograd.Function):
        @staticmethod
        def forward(context, x):
            y = x.tanh()
            context.save_for_backward(y)
            return y

        @staticmethod
        def backward(context, g):
            (y,) = context.saved_tensors
            y = y.detach() if mistake == "grad(grad(" else y
            return (g.detach() if mistake == "grad(upstream(" else g) * (1 - y * y)

    return lambda x: Tanh.apply(x)


@pytest.mark.parametrize("dtype", ["bfloat16", "float32"])
@pytest.mark.parametrize("mistake", [None, "grad(grad(", "grad(upstream("])
def test_a_detached_factor_shows_in_the_second_order_only(mistake, dtype):
    backend = Kernels("mine", arrays="torch")
    backend.forward("Tanh", autograd=True, max_order=2)(tanh(mistake))
    first, second = (
        result(
            f"{{op: Tanh, dtypes: [{dtype}], inputs: [[3, 33]], backward: {{order: {order}}}}}",
            backend,
            BACKWARD,
        )
        for order in (1, 2)
    )
    assert (first.status, second.status) == ("pass", "fail" if mistake else "pass")
    assert f"\n  {mistake}" in second.message if mistake else not second.weak


@pytest.mark.parametrize("mistake", [None, "grad(grad(", "grad(upstream("])
def test_the_same_through_an_assertion(mistake):
    x = torch.randn(3, 33, generator=torch.manual_seed(0), requires_grad=True)
    assert_conforms(tanh(mistake), torch.tanh, (x,))
    if mistake is None:
        assert_conforms(tanh(mistake), torch.tanh, (x,), backward={"order": 2})
        return
    with pytest.raises(AssertionError) as failure:
        assert_conforms(tanh(mistake), torch.tanh, (x,), backward={"order": 2})
    assert mistake in str(failure.value)


@pytest.mark.parametrize(("slope", "status"), [(0.0, "pass"), (0.5, "pass"), (1.0, "pass"), (2.0, "fail")])
def test_a_kink_keeps_its_allowance(slope, status):
    class Relu(torch.autograd.Function):
        @staticmethod
        def forward(context, x):
            context.slopes = torch.where(x == 0, slope, (x > 0).to(x.dtype))
            return x.relu()

        @staticmethod
        def backward(context, g):
            return g * context.slopes

    backend = Kernels("mine", arrays="torch")
    backend.forward("Relu", autograd=True, max_order=2)(Relu)
    text = "{op: Relu, inputs: [{values: [-1, 0, 0, 2]}], backward: {order: 2}}"
    assert result(text, backend, BACKWARD).status == status


def test_a_kernel_must_say_that_it_has_them():
    backend = Kernels("mine", arrays="torch")
    backend.forward("Tanh", autograd=True)(lambda x: x.tanh())
    found = result("{op: Tanh, inputs: [[3]], backward: {order: 2}}", backend, BACKWARD)
    assert found.status == "unsupported" and "max_order=2" in found.message


def test_there_is_no_third_order():
    ((_, message),) = problems_of("{op: Tanh, inputs: [[3]], backward: {order: 3}}")
    assert "order" in message and "2" in message
    with pytest.raises(ValueError, match="order"):
        assert_conforms(torch.tanh, torch.tanh, (torch.ones(3, requires_grad=True),), backward={"order": 3})
