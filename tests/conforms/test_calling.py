"""How `assert_conforms` calls a kernel, and what it sees of it."""

import numpy as np
import pytest

from opconform import assert_conforms

torch = pytest.importorskip("torch")


def reference(x, y):
    return x * y.exp()


def draw():
    random = torch.Generator().manual_seed(0)
    return [torch.randn(6, 10, generator=random, requires_grad=True) for _ in "xy"]


def function(forward=reference, backward=lambda grad, x, y: (grad * y.exp(), grad * x * y.exp())):
    class Kernel(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x, y):
            ctx.kept = x.detach().clone(), y.detach().clone()
            return forward(x.data, y.data)

        @staticmethod
        def backward(ctx, grad):
            return backward(grad, *ctx.kept)

    return Kernel.apply


def test_an_input_may_be_overwritten_only_if_declared_and_the_callers_is_never():
    args, kernel = draw(), function(lambda x, y: x * y.exp_())
    with pytest.raises(AssertionError, match=r"input y was modified\n  .*pass may_modify=\['y'\]"):
        assert_conforms(kernel, reference, args)
    for may_modify in (["y"], [1], "y", [-1]):
        assert_conforms(kernel, reference, args, may_modify=may_modify)
    assert all(torch.equal(x, fresh) and x.grad is None for x, fresh in zip(args, draw()))
    with pytest.raises(AssertionError, match="input y was modified"):
        assert_conforms(kernel, reference, args, may_modify=["x", "upstream"])
    with pytest.raises(ValueError, match=r"no argument upstrem.*did you mean upstream"):
        assert_conforms(kernel, reference, args, may_modify=["upstrem"])


def test_the_upstream_gradient_may_be_overwritten_only_if_declared():
    kernel = function(backward=lambda grad, x, y: (grad.mul_(y.exp()), grad * x))
    with pytest.raises(AssertionError, match=r"input upstream\(output\) was modified"):
        assert_conforms(kernel, reference, draw())
    assert_conforms(kernel, reference, draw(), may_modify=["upstream"])


def test_a_gradient_of_none_fails_unless_it_is_zero_or_not_wanted():
    x, y = draw()
    kernel = function(backward=lambda grad, x, y: (grad * y.exp(), None))
    with pytest.raises(AssertionError, match=r"grad\(y\): missing"):
        assert_conforms(kernel, reference, (x, y))
    assert_conforms(kernel, reference, (x, y.detach()))
    assert_conforms(kernel, lambda x, y: reference(x, y.detach()), (x, y))
    assert [result.direction for result in assert_conforms(kernel, reference, (x, y), backward=False)] == [
        "forward"
    ]
    with pytest.raises(AssertionError, match="no gradient passes through the kernel's output"):
        assert_conforms(lambda x, y: reference(x, y).detach(), reference, (x, y))
    with pytest.raises(ValueError, match="no tensor has requires_grad"):
        assert_conforms(kernel, reference, (x.detach(), y.detach()), backward=True)


def test_gradients_are_checked_under_no_grad_too_and_with_a_random_upstream():
    ignores_upstream = function(backward=lambda grad, x, y: (y.exp(), x * y.exp()))
    with torch.no_grad(), pytest.raises(AssertionError, match="backward"):
        assert_conforms(ignores_upstream, reference, draw())


def test_a_tensor_that_is_passed_twice_stays_one():
    x, _ = draw()
    assert_conforms(lambda a, b: reference(a, b) if a is b else None, reference, (x, x))


def test_nested_arguments_and_results_are_named_in_the_message():
    def nested(pair, *, options):
        return {"sum": pair[0] + pair[1], "parts": [pair[0] * options["scale"], None]}

    x, y = draw()
    args, kwargs = ([x, y],), {"options": {"scale": y[0].detach(), "name": "text"}}
    assert_conforms(nested, nested, args, kwargs)
    with pytest.raises(AssertionError, match=r"(?s)output\.parts\[0\]: .*grad\(pair\[0\]\): "):
        assert_conforms(lambda pair, options: nested(pair, options={"scale": 1}), nested, args, kwargs)
    with pytest.raises(AssertionError, match=r"output\.parts\[0\]: missing\n  the kernel returns output\n"):
        assert_conforms(lambda pair, options: pair[0], nested, args, kwargs)


def test_a_kernels_own_exception_is_raised_as_it_is():
    with pytest.raises(ZeroDivisionError):
        assert_conforms(lambda x, y: 1 / 0, reference, draw())


def test_an_operators_name_is_a_reference_for_numpy_and_for_torch():
    x = np.random.default_rng(0).normal(size=(5, 40)).astype(np.float32)
    assert_conforms(
        lambda x, axes, keepdims: x.sum(tuple(axes)), "ReduceSum", (x, [1]), {"keepdims": 0}, thorough=True
    )
    assert_conforms(lambda x, k: (-np.sort(-x)[:, : k[0]], np.argsort(-x)[:, : k[0]]), "topk", (x, [3]))
    with pytest.raises(AssertionError, match="in the last column"):
        assert_conforms(lambda x: np.where(np.arange(40) < 39, np.exp(x), 0), "Exp", (x,))
    results = assert_conforms(lambda x, axis: x.softmax(axis), "Softmax", draw()[:1], {"axis": 0})
    assert [(result.op, result.direction) for result in results] == [
        ("Softmax", "forward"),
        ("Softmax", "backward"),
    ]
    with pytest.raises(ValueError, match="no attribute axes; did you mean axis"):
        assert_conforms(np.exp, "Softmax", (x,), {"axes": 0})
    with pytest.raises(ValueError, match="Softmax: axis 5 is out of range"):
        assert_conforms(np.exp, "Softmax", (x,), {"axis": 5})


def assumes_contiguous(x, y):
    return reference(x.as_strided(x.shape, (x.shape[1], 1)), y)


def assumes_aligned(x, y):
    return reference(x.as_strided(x.shape, x.stride(), x.storage_offset() // 4 * 4), y)


def masks_by_multiplying(x, y):
    beyond = x.as_strided(
        (1,), (1,), min(x.storage_offset() + x.numel(), x.untyped_storage().nbytes() // 4 - 1)
    )
    return reference(x, y) + 0 * beyond


def writes_past_its_output(x, y):
    out = torch.empty(x.shape).copy_(reference(x, y))
    if out.storage_offset():
        out.as_strided((2,), (1,), out.storage_offset() + out.numel()).zero_()
    return out


def adds_past_its_output(x, y):
    out = torch.zeros(x.shape).add_(reference(x, y))
    if out.storage_offset():
        out.as_strided((1,), (1,), out.storage_offset() + out.numel()).add_(1)
    return out


def caches_by_address():
    kept = {}
    return lambda x, y: x * kept.setdefault(y.data_ptr(), (y, y.exp()))[1]


def returns_one_buffer():
    out = torch.zeros(6, 10)
    return lambda x, y: out.copy_(reference(x, y)).data


@pytest.mark.parametrize(
    ("forward", "variant", "words"),
    [
        (assumes_contiguous, "transposed: x", "passes with a contiguous x"),
        (assumes_aligned, "unaligned: x", "past an aligned address"),
        (masks_by_multiplying, "guarded", "NaN"),
        (writes_past_its_output, "guarded", r"that it allocated: written up to 2 element\(s\) past the end"),
        (adds_past_its_output, "guarded_huge", r"that it allocated: written up to 1 element"),
        (caches_by_address(), "reused", "held other values"),
        (returns_one_buffer(), "reused", "output of an earlier call was overwritten"),
    ],
)
def test_thorough_finds_what_one_call_cannot(forward, variant, words):
    assert_conforms(function(forward), reference, draw())
    with pytest.raises(AssertionError, match=rf"(?s)\[{variant}\] float32 assert_conforms forward.*{words}"):
        assert_conforms(function(forward), reference, draw(), thorough=True)


def test_an_error_in_a_variant_fails_unless_requires_rules_that_out():
    def contiguous_only(x, y):
        assert x.is_contiguous()
        return torch.empty_like(x).copy_(reference(x, y))

    assert {r.status for r in assert_conforms(function(), reference, draw(), thorough=True)} == {"pass"}
    with pytest.raises(
        AssertionError, match=r'(?s)assert x.is_contiguous\(\).*add "contiguous" .*to its requires'
    ):
        assert_conforms(function(contiguous_only), reference, draw(), thorough=True)
    results = assert_conforms(
        function(contiguous_only), reference, draw(), thorough=True, requires="contiguous"
    )
    assert {r.status for r in results} == {"pass"}
    assert any(r.params == {"variant": "unaligned"} for r in results)


@pytest.mark.parametrize(("wants_gradient", "backward"), [(True, False), (False, None)])
def test_the_callers_no_grad_holds_where_no_gradient_is_checked(wants_gradient, backward):
    def for_inference(x, y):
        return torch.mul(x, y.exp(), out=torch.empty_like(x)) + torch.is_grad_enabled()

    args = [x.detach().requires_grad_(wants_gradient) for x in draw()]
    with torch.no_grad():
        assert_conforms(for_inference, reference, args, backward=backward, thorough=True)
        assert_conforms(reference, for_inference, args, backward=backward)
        assert_conforms(lambda x: x.exp() + torch.is_grad_enabled(), "Exp", args[:1], backward=backward)
    with pytest.raises(AssertionError, match="forward"):
        assert_conforms(for_inference, reference, [x.detach() for x in args], backward=backward)
