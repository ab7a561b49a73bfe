"""Every gradient that the reference has is compared, wherever the kernel keeps its tensors."""

import copy
import functools
import math

import pytest

from opconform import CannotFollow, Inconclusive, assert_conforms

torch = pytest.importorskip("torch")
F, nn = torch.nn.functional, torch.nn
pytestmark = pytest.mark.filterwarnings("error::opconform.WeakPass")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def fails(words, *arguments, **options):
    with pytest.raises(AssertionError, match=words) as failure:
        assert_conforms(*arguments, **options)
    assert type(failure.value) is AssertionError


def network():
    return nn.Sequential(nn.LayerNorm(8), nn.Linear(8, 8), nn.Tanh(), nn.LayerNorm(8))


class Wrapper(nn.Module):
    def __init__(self, module):
        super().__init__()
        self.module = module

    def forward(self, x):
        return self.module(x)


def renamed(module):
    first, middle, _, last = module
    parts = nn.ModuleDict({"z": last, "y": middle, "x": first})
    return lambda x: parts["z"](parts["y"](parts["x"](x)).tanh())


def out_of_sight(module):
    return functools.cache(lambda: module), lambda x, found: found()(x)


WRAPPERS = {
    "compiled": lambda m: torch.compile(m, backend="eager"),
    "wrapped": Wrapper,
    "closure": lambda m: lambda x: m(x),
    "renamed": renamed,
    "hidden": lambda m: functools.partial(out_of_sight(m)[1], found=out_of_sight(m)[0]),
    "checkpointed": lambda m: lambda x: torch.utils.checkpoint.checkpoint(m, x, use_reentrant=True),
}


@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
def test_a_copys_parameters_are_found(wrap):
    import torch.utils.checkpoint

    reference, args = network(), [torch.randn(16, 8, requires_grad=True)]
    right, wrong = copy.deepcopy(reference), copy.deepcopy(reference)
    wrong[3].weight.register_hook(lambda g: g * 1.01)
    assert_conforms(wrap(right), reference, args)
    assert_conforms(right, wrap(reference), args)
    fails(r"backward\n(.+\n)*  grad\(3\.weight\): ", wrap(wrong), reference, args)
    assert all(p.grad is None for module in (reference, right, wrong) for p in module.parameters())


def test_of_two_modules_in_reach_the_one_that_is_used_counts():
    both = {"reference": network()}
    both["kernel"] = copy.deepcopy(both["reference"])
    functions = lambda x: both["kernel"](x), lambda x: both["reference"](x)
    assert_conforms(*functions, [torch.randn(16, 8)])
    both["kernel"][1].bias.register_hook(torch.neg)
    fails(r"grad\(both\.reference\.1\.bias\): ", *functions, [torch.randn(16, 8)])


@pytest.mark.parametrize(
    ("narrow", "wide"), [(torch.bfloat16, torch.float32), (torch.float32, torch.float64)]
)
def test_the_reference_may_be_a_wider_copy(narrow, wide):
    kernel = nn.Linear(32, 16, dtype=narrow)
    accurate, args = copy.deepcopy(kernel).to(wide), [torch.randn(16, 32, dtype=narrow, requires_grad=True)]
    assert_conforms(kernel, lambda x: accurate(x.to(wide)).to(narrow), args)
    kernel.weight.register_hook(lambda g: g * 1.03)
    fails(r"grad\(accurate\.weight\): ", kernel, lambda x: accurate(x.to(wide)).to(narrow), args)


def test_a_gradient_that_the_kernel_does_not_give_is_wrong():
    layer, args = nn.Linear(8, 8), [torch.randn(4, 8)]
    frozen = layer.weight.detach().clone()
    fails(r"grad\(weight\): missing", lambda x: F.linear(x, layer.weight.detach(), layer.bias), layer, args)
    fails(r"grad\(weight\): missing", lambda x: F.linear(x, frozen, layer.bias), layer, args)
    assert_conforms(lambda x: F.linear(x, frozen, layer.bias), layer, args, backward=False)


def test_a_gradient_that_cannot_be_found_is_inconclusive():
    layer, args = nn.Linear(8, 6, bias=False), [torch.randn(4, 8)]
    transposed = layer.weight.detach().T.contiguous().requires_grad_()
    with pytest.raises(Inconclusive, match=r"grad\(weight\) is not judged"):
        assert_conforms(lambda x: x @ transposed, layer, args)
    with pytest.warns(UserWarning, match=r"grad\(weight\) is not judged"):
        _, backward = assert_conforms(lambda x: x @ transposed, layer, args, allow_weak=True)
    assert backward.blind and backward.weak and not backward.unexpected


def test_a_parameter_may_be_passed_as_well():
    layer = nn.Linear(8, 6)
    args = torch.randn(4, 8), layer.weight, layer.bias
    assert_conforms(F.linear, lambda x, weight, bias: layer(x), args)
    fails(
        r"grad\(bias\): missing",
        lambda x, w, b: F.linear(x, w, b.detach()),
        lambda x, weight, bias: layer(x),
        args,
    )


def test_an_update_in_place_has_a_gradient_if_nothing_is_returned():
    def reference(x, y):
        x.mul_(y)

    def kernel(x, y):
        x.mul_(y.detach())

    args = torch.randn(8, requires_grad=True) * 2, torch.randn(8, requires_grad=True)
    assert len(assert_conforms(reference, reference, args)) == 2
    fails(r"grad\(y\): missing", kernel, reference, args)


def loss_with(path):
    def kernel(x):
        loss = x.square().mean()
        loss.register_hook(path)
        return loss, x.exp()

    return kernel


def test_a_scalar_is_tried_with_an_upstream_of_one_and_with_another():
    def reference(x):
        return x.square().mean(), x.exp()

    args = [torch.randn(4, 8, requires_grad=True)]
    assert len(assert_conforms(loss_with(torch.clone), reference, args)) == 2
    fails(
        r"upstream gradient of output\[0\] is exactly 1",
        loss_with(lambda g: g / 2 if g == 1 else g),
        reference,
        args,
    )
    fails(r"grad\(x\): ", loss_with(torch.ones_like), reference, args)
    assert_conforms(loss_with(torch.ones_like), reference, args, upstream=(1.0, None))


def test_a_given_upstream_is_nested_like_the_results():
    def reference(x):
        return {"y": x.sin(), "lse": x.logsumexp(-1), "count": (x > 0).sum()}

    def kernel(x):
        if (y := x.sin()).requires_grad:
            y.register_hook(lambda g: seen.append(g.numpy().tobytes()))
        return {**reference(x.detach()), "y": y}

    args, g, seen = [torch.randn(4, 8, requires_grad=True)], torch.randn(4, 8), []
    fails("no gradient passes through the kernel's output.lse", kernel, reference, args)
    for upstream in ({"y": g, "lse": None}, {"y": g}, (g, None), g):
        assert_conforms(kernel, reference, args, upstream=upstream)
        assert seen[-1] == g.numpy().tobytes()
    assert_conforms(kernel, reference, args, upstream={"y": g}, thorough=True)
    for upstream, words in [
        ({"y": g, "lsee": 1}, "no output.lsee; did you mean output.lse"),
        ({"y": g.T}, r"has shape \[4, 8\], not \[8, 4\]"),
        ({"count": 1}, "has no gradient"),
        ({"y": None}, "leaves every result out"),
    ]:
        with pytest.raises(ValueError, match=words):
            assert_conforms(kernel, reference, args, upstream=upstream)


def test_a_gradient_that_cancels_by_chance_is_tried_again():
    def reference(x, gain):
        return ((x * gain + 3) * 1.7).tanh()

    args = (torch.randn(256) - 3).bfloat16(), torch.ones((), dtype=torch.bfloat16, requires_grad=True)
    with pytest.warns(UserWarning):
        found = [assert_conforms(reference, reference, args, seed=seed)[1] for seed in range(12)]
    assert any("not under another" in result.weak_reason for result in found)
    assert not any(result.blind for result in found)


def with_gradients_times(factor, function):
    return lambda *args: function(*(x.detach() + factor * (x - x.detach()) for x in args))


def divergence(x, weight, teacher_x, teacher_weight):
    """Jensen and Shannon's, of two linear heads."""
    p, q = (F.linear(*head).float().log_softmax(-1) for head in ((x, weight), (teacher_x, teacher_weight)))
    mean = torch.logaddexp(p, q) - math.log(2)
    return (p.exp() * (p - mean) + q.exp() * (q - mean)).sum(-1).mean() / 2


@pytest.mark.parametrize(("factor", "scale"), [(0, 1), (0.5, 1), (-1, 1), (0, 2**-30)])
def test_a_bound_that_has_grown_huge_makes_no_gradient_rightly_zero(factor, scale):
    student = torch.rand(16, 512, requires_grad=True), torch.rand(128, 512, requires_grad=True)
    args = *student, torch.rand(16, 1024), torch.rand(128, 1024)
    with torch.autocast("cpu", torch.bfloat16), pytest.raises(AssertionError, match=r"backward\n  grad\("):
        assert_conforms(with_gradients_times(factor, divergence), divergence, args, upstream=scale)


def test_nor_does_it_in_float64_which_has_no_twins():
    def deep(x, weight):
        for _ in range(16):
            x = F.layer_norm(torch.tanh(x @ weight / 4), x.shape[-1:])
        return x

    args = [torch.randn(rows, 32, dtype=torch.float64, requires_grad=True) for rows in (8, 32)]
    with pytest.raises(AssertionError, match=r"backward\n  grad\("):
        assert_conforms(with_gradients_times(0, deep), deep, args)


class Quantised(torch.Tensor):
    """A weight for training, as torchao has them: codes and scales inside, and a plain gradient."""

    def __new__(cls, codes, scale):
        return torch.Tensor._make_wrapper_subclass(cls, codes.shape, dtype=scale.dtype)

    def __init__(self, codes, scale):
        self.codes, self.scale = codes, scale

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        if func is not torch.ops.aten.detach.default:
            raise NotImplementedError(str(func))
        return cls(args[0].codes, args[0].scale)


class QuantisedLinear(nn.Module):
    def __init__(self, codes, scale, fault=1.0):
        super().__init__()
        self.weight, self.fault = nn.Parameter(Quantised(codes, scale)), fault

    class Product(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x, weight, fault):
            ctx.x, ctx.weight, ctx.fault = x, weight.codes * weight.scale, fault
            return x @ ctx.weight.T

        @staticmethod
        def backward(ctx, g):
            return g @ ctx.weight, ctx.fault * g.T @ ctx.x, None

    def forward(self, x):
        return self.Product.apply(x, self.weight, self.fault)


def test_a_kernels_weight_may_only_wrap_other_tensors():
    codes, scale = torch.randint(-127, 128, (4, 8), dtype=torch.int8), torch.rand(4, 1) / 127
    reference, args = nn.Linear(8, 4, bias=False), [torch.randn(16, 8, requires_grad=True)]
    reference.weight.data = codes * scale
    assert len(assert_conforms(QuantisedLinear(codes, scale), reference, args, thorough=True)) > 2
    fails(r"backward\n  grad\(weight\): ", QuantisedLinear(codes, scale, 1.01), reference, args)


def test_a_references_such_weight_is_followed_forward_only():
    codes, scale = torch.randint(-127, 128, (4, 8), dtype=torch.int8), torch.rand(4, 1) / 127
    reference, args = QuantisedLinear(codes, scale), [torch.randn(16, 8, requires_grad=True)]
    assert_conforms(QuantisedLinear(codes.clone(), scale.clone()), reference, args, backward=False)
    fails("output: ", QuantisedLinear(codes, scale * 1.01), reference, args, backward=False)
    with pytest.raises(CannotFollow, match=r"test_gradients.py:\d+: Quantised only wraps .* backward=False"):
        assert_conforms(reference, reference, args)
    with pytest.raises(Inconclusive, match=r"grad\(weight\) is not judged: it only wraps"):
        assert_conforms(reference, reference, [args[0].detach()])


def test_results_without_a_gradient_get_one_hint_that_names_the_upstream():
    def reference(x):
        return x.sin(), x.cos(), x.argmax(), x.exp()

    def kernel(x):
        return x.sin(), *reference(x.detach())[1:]

    args = [torch.randn(8, requires_grad=True)]
    with pytest.raises(AssertionError) as failure:
        assert_conforms(kernel, reference, args)
    assert [line.strip() for line in str(failure.value).splitlines() if "no gradient" in line] == [
        "no gradient passes through the kernel's output[1] and output[3]; if none should, "
        "pass upstream=(…, None, None, None)"
    ]
    assert_conforms(kernel, reference, args, upstream=(torch.randn(8), None, None, None))
    fails("if none should, pass backward=False", lambda x: reference(x.detach()), reference, args)
