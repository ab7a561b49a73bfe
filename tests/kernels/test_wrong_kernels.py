"""Each way of being wrong fails, with a message that says where to look; the right twin passes."""

import numpy as np
import pytest

import opconform
from opconform import Kernels
from opconform.runner.runner import Runner
from opconform.runner.selection import Selection
from opconform.runner.settings import Settings
from support.judging import cases, kernels, result, results

TANH = "{op: Tanh, inputs: {input: [4, 33]}}"
ADD = "{op: Add, inputs: {A: [4, 33], B: [4, 33]}, backward: false%s}"


def with_element(value):
    def kernel(x):
        y = np.tanh(x)
        y[2, 32] = value
        return y

    return kernel


@pytest.mark.parametrize(
    ("kernel", "says"),
    [
        (with_element(0.25), "1 of 132 elements outside their bound\nworst at [2, 32]: got 0.25, expected"),
        (with_element(np.nan), "worst at [2, 32]: got nan"),
        (lambda x: np.tanh(x.astype(np.float64)), "dtype is float64, expected float32"),
        (lambda x: np.tanh(x)[None], "shape is [1, 4, 33], expected [4, 33]"),
        (lambda x: np.tanh(x) * np.float32(1.5), "all 132 are 1.5 times the expected value"),
        (lambda x: np.tanh(x) * (np.arange(33) < 32), "all 4 are in the last column\nall 4 are zero"),
        (lambda x: np.tanh(x, out=x), "input input was modified"),
        (lambda x: x[99], "valid input rejected: IndexError"),
    ],
)
def test_a_wrong_forward_fails(kernel, says):
    found = result(TANH, kernels("Tanh", kernel))
    assert found.status == "fail"
    assert says in found.reason


def test_the_right_forward_passes_and_records_how_much_of_its_bound_it_used():
    found = result(TANH, kernels("Tanh", lambda x: np.tanh(x)))
    assert (found.status, found.weak) == ("pass", False)
    assert 0 < found.used < 0.5


def test_an_exception_names_the_line_in_the_kernel():
    assert "at test_wrong_kernels.py:" in result(TANH, kernels("Tanh", lambda x: x[99])).reason


CELL = """
    op: LSTMCell
    inputs: {x: [3, 5], h: [3, 4], c: [3, 4], w_ih: [16, 5], w_hh: [16, 4], b_ih: [16], b_hh: [16]}
"""
CELL_INPUTS = ("x", "h", "c", "w_ih", "w_hh", "b_ih", "b_hh")


def lstm_kernels(spoilt=None):
    def forward(x, h, c, w_ih, w_hh, b_ih, b_hh):
        i, f, g, o = np.split(x @ w_ih.T + b_ih + h @ w_hh.T + b_hh, 4, axis=1)
        i, f, o, g = *(1 / (1 + np.exp(-z)) for z in (i, f, o)), np.tanh(g)
        c_next = f * c + i * g
        return opconform.Saved((o * np.tanh(c_next), c_next), (i, f, g, o))

    def backward(grad, x, h, c, w_ih, w_hh, *, outputs, saved):
        (i, f, g, o), (dh, dc), squashed = saved, grad, np.tanh(outputs[1])
        dc = dc + dh * o * (1 - squashed**2)
        dz = np.hstack(
            [dc * g * i * (1 - i), dc * c * f * (1 - f), dc * i * (1 - g * g), dh * squashed * o * (1 - o)]
        )
        gradients = [dz @ w_ih, dz @ w_hh, dc * f, dz.T @ x, dz.T @ h, dz.sum(0), dz.sum(0)]
        return tuple(
            g * np.float32(1.001) if name == spoilt else g for name, g in zip(CELL_INPUTS, gradients)
        )

    return kernels("LSTMCell", forward, backward)


def test_a_hand_written_cell_passes_both_ways():
    assert [each.status for each in results(CELL, lstm_kernels())] == ["pass", "pass"]


@pytest.mark.parametrize("name", CELL_INPUTS)
def test_a_wrong_gradient_for_one_input_of_seven_is_named(name):
    forward, backward = results(CELL, lstm_kernels(name))
    assert (forward.status, backward.status) == ("pass", "fail")
    assert [tensor["name"] for tensor in backward.tensors] == [f"grad({name})"]


VIEW = "{op: Transpose, inputs: {data: [3, 5]}, aliases: {transposed: data}, backward: false}"


def test_a_copy_fails_where_a_view_was_asked():
    assert result(VIEW, kernels("Transpose", lambda x: x.T)).status == "pass"
    copied = result(VIEW, kernels("Transpose", lambda x: x.T.copy()))
    assert (copied.status, copied.reason) == ("fail", "transposed does not share memory with data")


@pytest.mark.parametrize(
    ("keys", "status"),
    [
        ("", "fail"),
        (", aliases: {C: A}", "pass"),
        (", may_modify: [A]", "pass"),
        (", aliases: {C: B}", "fail"),
    ],
)
def test_an_input_may_change_only_where_the_case_says(keys, status):
    assert result(ADD % keys, kernels("Add", lambda a, b: np.add(a, b, out=a))).status == status


def test_a_clobbered_constant_fails():
    text = "{op: Add, inputs: {A: [4], B: {shape: [4], const: true}}, backward: false}"
    assert result(text, kernels("Add", lambda a, b: np.add(a, b, out=b))).reason == "input B was modified"


def test_the_out_form_passes_and_updates_in_place_when_asked():
    backend = kernels("Add", lambda a, b, *, out: np.add(a, b, out=out))
    assert [result(ADD % keys, backend).status for keys in ("", ", aliases: {C: B}")] == ["pass", "pass"]


def test_an_element_that_is_never_written_fails():
    found = result(
        ADD % "", kernels("Add", lambda a, b, *, out: np.add(a[:, :32], b[:, :32], out=out[:, :32]))
    )
    assert found.status == "fail"
    assert "all 4 are in the last column\nall 4 are NaN: computed so, or never written" in found.reason


@pytest.mark.parametrize(
    ("offset", "says"), [(134, "3 element(s) past the end"), (-1, "1 element(s) before the start")]
)
def test_a_write_outside_the_buffer_fails(offset, says):
    def kernel(a, b, *, out):
        np.add(a, b, out=out)
        np.lib.stride_tricks.as_strided(out, (2,), (4 * offset,))[1] = 0

    found = result(ADD % "", kernels("Add", kernel))
    assert found.status == "fail"
    assert says in found.reason


TRAIN = "{op: Mul, inputs: {A: [5], B: [5]}, train: {steps: 3, lr: 0.1, update: [A]}}"


def test_a_result_cached_from_the_first_step_fails():
    def backward(grad, a, b):
        return grad * b, grad * a

    cache = {}
    assert result(TRAIN, kernels("Mul", np.multiply, backward), "backward").status == "pass"
    found = result(TRAIN, kernels("Mul", lambda a, b: cache.setdefault("y", a * b), backward), "backward")
    assert found.status == "fail"
    assert found.reason.startswith("step 2, C: 5 of 5 elements")


def test_every_repeated_run_is_judged():
    calls = []
    backend = kernels(
        "Tanh", lambda x: calls.append(1) or np.tanh(x) * np.float32(1 if len(calls) < 3 else 2)
    )
    with Runner([backend], Settings(repeat=3)) as runner:
        (found,) = runner.run(Selection(directions=("forward",)).checks(cases(TANH), ["mine"]))
    assert found.reason.startswith("run 3, output:")


INVALID = "{op: Add, inputs: {A: [3], B: [4]}, raises: %s}"


@pytest.mark.parametrize(
    ("raises", "kernel", "status", "says"),
    [
        ("true", lambda a, b: a + b, "pass", ""),
        ("true", lambda a, b: a + b[:3], "fail", "invalid input accepted: it returned C of shape [3]"),
        ("{mine: broad.ast}", lambda a, b: a + b, "pass", ""),
        ("{mine: sizes differ}", lambda a, b: a + b, "fail", "the message does not match 'sizes differ'"),
        ("{other: sizes differ}", lambda a, b: a + b, "pass", ""),
        ("true", None, "unsupported", "no kernel for Add"),
    ],
)
def test_invalid_input_must_be_rejected_by_the_kernel(raises, kernel, status, says):
    found = result(INVALID % raises, kernels("Add", kernel))
    assert found.status == status
    assert says in found.reason


GRADIENT_KERNEL = """
    inputs: {x: [2, 3, 4], bias: [3], dy: [2, 3, 4]}
    graph: [{op: BiasAdd, in: [x, bias], out: y}]
    backward: {wrt: [bias], upstream: {input: dy}}
    equivalent: [{op: BiasAddGrad, in: [dy], out: grad(bias)}]
"""


@pytest.mark.parametrize(("rows", "status"), [(2, "pass"), (1, "fail")])
def test_the_equivalent_graph_is_judged_too(rows, status):
    backend = kernels("BiasAdd", lambda x, bias: x + bias[:, None], lambda grad: (grad, grad.sum((0, 2))))
    backend.forward("BiasAddGrad")(lambda dy: dy[:rows].sum((0, 2)))
    found = result(GRADIENT_KERNEL, backend, "backward")
    assert found.status == status
    assert found.reason.startswith("equivalent graph, grad(bias)") == (status == "fail")


def test_a_kernel_that_ignores_strides_fails():
    text = "{op: Neg, inputs: {X: {shape: [3, 5], layout: transposed}}, backward: false}"
    assert result(text, kernels("Neg", lambda x: -x)).status == "pass"
    assert result(text, kernels("Neg", lambda x: -x.ravel("K").reshape(x.shape))).status == "fail"


def test_intermediate_values_and_their_gradients_are_judged():
    text = """
        inputs: {x: [7]}
        graph: [{op: Neg, in: [x], out: t}, {op: Neg, in: [t], out: y}]
        outputs: [y, t, grad(t)]
        backward: {from: [y]}
    """
    backend = Kernels("mine")
    backend.forward("Neg")(lambda x: x.copy())  # twice wrong is right for y
    backend.backward("Neg")(lambda grad: grad)
    assert [[t["name"] for t in each.tensors] for each in results(text, backend)] == [["t"], ["grad(t)"]]
