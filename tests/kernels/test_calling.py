"""What a kernel is passed, and when it is unsupported."""

import numpy as np
import pytest

from opconform import Kernels, Unsupported
from support.judging import kernels, result, results

SOFTMAX = "{op: Softmax, inputs: {input: [3, 5]}%s}"


def softmax(x, axis):
    e = np.exp(x - x.max(axis, keepdims=True))
    return e / e.sum(axis, keepdims=True)


def refuse(x):
    raise Unsupported("not today")


@pytest.mark.parametrize(
    ("keys", "backend", "reason"),
    [
        ("", kernels("Tanh", np.tanh), "no kernel for Softmax"),
        (
            ", attrs: {axis: 0}",
            kernels("Softmax", lambda x: softmax(x, -1)),
            "its Softmax does not take axis",
        ),
        (", opset: 11", kernels("Softmax", softmax), "Softmax had another meaning at opset 11"),
        ("", kernels("Softmax", lambda x: None), "the kernel returned None: its Softmax gives no output"),
        ("", kernels("Softmax", refuse), "not today"),
    ],
)
def test_what_a_kernel_lacks_is_unsupported(keys, backend, reason):
    found = result(SOFTMAX % keys, backend)
    assert (found.status, found.reason) == ("unsupported", reason)


def test_a_missing_backward_kernel_or_gradient_is_unsupported():
    assert [each.status for each in results(SOFTMAX % "", kernels("Softmax", softmax))] == [
        "pass",
        "unsupported",
    ]
    backend = kernels("Add", np.add, lambda grad: (grad, None))
    assert result("{op: Add, inputs: [[3], [3]]}", backend, "backward").status == "unsupported"
    assert result("{op: Add, inputs: [[3], [3]], backward: {wrt: [A]}}", backend, "backward").status == "pass"


def test_a_backward_kernel_needs_no_forward():
    found = results("{op: Neg, inputs: [[3]]}", kernels("Neg", backward=lambda grad: -grad))
    assert [each.status for each in found] == ["unsupported", "pass"]


def test_an_optional_input_that_is_not_declared_is_unsupported():
    backend = kernels("Gemm", lambda a, b: a @ b)
    assert result("{op: Gemm, inputs: [[2, 3], [3, 4]]}", backend).status == "pass"
    assert result("{op: Gemm, inputs: [[2, 3], [3, 4], [4]]}", backend).status == "unsupported"


def test_kernels_are_chosen_by_dtype():
    backend = Kernels("mine")
    backend.forward("softmax", dtypes=["fp32"])(softmax)
    backend.forward("Softmax", dtypes=["double"])(lambda x: x)
    found = results(SOFTMAX % ", dtypes: [float16, float32, float64], backward: false", backend)
    assert [each.status for each in found] == ["unsupported", "pass", "fail"]


def test_defaults_absent_inputs_and_needs_are_passed():
    seen = {}

    def backward(grad, a, b, c, *, alpha, transB, needs):
        seen.update(c=c, alpha=alpha, transB=transB, needs=needs)
        return grad @ b, None

    text = "{op: Gemm, attrs: {transB: 1}, inputs: {A: [2, 3], B: {shape: [4, 3], const: true}}}"
    assert result(text, kernels("Gemm", backward=backward), "backward").status == "pass"
    assert seen == {"c": None, "alpha": 1.0, "transB": 1, "needs": (True, False, False)}


def test_grad_is_zeros_for_an_output_not_differentiated_and_none_for_one_not_asked_for():
    seen = []
    backend = kernels("LayerNormalization", backward=lambda grad, x, scale: seen.append(grad))
    results("{op: LayerNormalization, inputs: [[2, 3], [3]]}", backend)
    backend = kernels("Split", backward=lambda grad, x, *, num_outputs: seen.append(grad))
    results(
        "{op: Split, attrs: {num_outputs: 2}, outputs: [a, b], inputs: [[4]], backward: {from: [b]}}", backend
    )
    assert seen[0][1:] == (None, None)
    assert [bool(part.any()) for part in seen[1]] == [False, True]


def test_a_value_used_twice_gets_the_sum_of_its_gradients():
    backend = kernels("Mul", np.multiply, lambda grad, a, b: (grad * b, grad * a))
    text = "{inputs: {x: [9]}, graph: [{op: Mul, in: [x, x], out: t}, {op: Mul, in: [t, x], out: y}]}"
    assert [each.status for each in results(text, backend)] == ["pass", "pass"]


def test_a_backward_kernel_can_take_out():
    def backward(grad, *, out):
        out[:-1] = -grad[:-1]

    assert (
        "got nan" in result("{op: Neg, inputs: [[9]]}", kernels("Neg", backward=backward), "backward").reason
    )


@pytest.mark.parametrize(
    ("register", "says"),
    [
        (lambda backend: backend.backward(np.tanh), "name the operator"),
        (lambda backend: backend.forward("Sofmax"), "did you mean Softmax"),
        (lambda backend: backend.forward("Softmax", dtypes=["flaot32"]), "did you mean float32"),
        (lambda backend: backend.forward("Softmax")(lambda x, dim: x), "asks for `dim`"),
        (lambda backend: backend.forward("Softmax", autograd=True), 'needs Kernels.*arrays="torch"'),
    ],
)
def test_mistakes_are_refused_on_registering(register, says):
    with pytest.raises((ValueError, TypeError), match=says):
        register(Kernels("mine"))


@pytest.mark.parametrize(("dtype", "status"), [(np.float32, "pass"), (np.dtype("float16"), "unsupported")])
def test_dtypes_may_be_the_frameworks_own(dtype, status):
    backend = Kernels("mine")
    backend.forward("Neg", dtypes=[dtype])(lambda x: -x)
    assert result("{op: Neg, inputs: [[3]]}", backend).status == status


@pytest.mark.parametrize(("detach", "status"), [(False, "pass"), (True, "fail")])
def test_autograd_differentiates_through_a_torch_function(detach, status):
    pytest.importorskip("torch")
    backend = Kernels("mine", arrays="torch")

    @backend.forward("Softmax", autograd=True)
    def kernel(x, *, axis):
        e = (x.float() - x.float().amax(axis, True)).exp()
        total = e.sum(axis, True)
        return (e / (total.detach() if detach else total)).to(x.dtype)

    found = results(SOFTMAX % ", dtypes: [bfloat16, float32]", backend)
    assert [each.status for each in found] == ["pass", status] * 2


def test_an_autograd_function_is_taken_as_it_is():
    torch = pytest.importorskip("torch")
    backend = Kernels("mine", arrays="torch")

    @backend.forward("LeakyRelu", autograd=True)
    class Leaky(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x, alpha):
            ctx.slope = torch.where(x > 0, 1, alpha)
            return x * ctx.slope

        @staticmethod
        def backward(ctx, grad):
            return grad * ctx.slope, None

    found = results("{op: LeakyRelu, attrs: {alpha: 0.3}, inputs: [[40]]}", backend)
    assert [each.status for each in found] == ["pass", "pass"]


def test_shapes_that_only_a_later_opset_allows_are_unsupported():
    backend = kernels("Gemm", lambda a, b: a @ b)
    found = result("{op: Gemm, opset: 29, inputs: [[2, 3, 4], [4, 5]]}", backend)
    assert (found.status, found.reason) == ("unsupported", "Gemm allows this only from opset 29")
    assert result("{op: Gemm, opset: 29, inputs: [[3, 4], [4, 5]]}", backend).status == "pass"
