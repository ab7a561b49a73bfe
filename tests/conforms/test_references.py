"""Ordinary torch code as a reference: it passes as its own kernel, sharply, and a wrong kernel does not."""

import copy
import warnings

import pytest

from opconform import Precision, WeakPass, assert_conforms

torch = pytest.importorskip("torch")
einops = pytest.importorskip("einops")
F, nn = torch.nn.functional, torch.nn
pytestmark = pytest.mark.filterwarnings("error::opconform.WeakPass")


def draw(*shapes, dtype=torch.float32):
    random = torch.Generator().manual_seed(0)
    return [torch.randn(shape, generator=random).to(dtype).requires_grad_() for shape in shapes]


def rms_norm(x, y):
    return y[0] * (x.float() * torch.rsqrt(x.float().pow(2).mean(-1, keepdim=True) + 1e-6)).to(x.dtype)


def promotion(x, y):
    return (x * torch.arange(32) / 7 + y.double() * 0.1 + True).to(x.dtype)


def writes_through_views(x, y):
    out = x.clone()
    row = out[2]
    out[:, ::2] *= y[:, 1::2]
    out.T[3].add_(y[:, 0], alpha=0.5)
    out[torch.tensor([1, 5]), torch.tensor([0, 7])] = row[:2] * 2
    return out


def masked_write(x, y):
    out = x * 2
    out[y > 0.5] = y[y > 0.5]
    return out


def recurrence(x, y):
    state, states = torch.zeros_like(x[0]), []
    for step, gate in zip(x, y):
        states.append(state := state * gate.sigmoid() + step)
    return torch.stack(states)


def branches_on_values(x, y):
    kept = int((y[:, 0] > 0).sum())
    return x[: kept + 8] * y[: kept + 8] if (x > 0).any() else -x


def complex_rope(x, y):
    turns = torch.polar(torch.ones(16, 16), torch.outer(torch.arange(16.0), 0.7 ** torch.arange(16.0)))
    pairs = torch.view_as_complex(x.float().reshape(16, 16, 2))
    return torch.view_as_real(pairs * turns).flatten(1).to(x.dtype) + y


def with_einops(x, y):
    heads = einops.rearrange(x, "t (h d) -> h t d", h=4)
    return einops.einsum(heads, einops.repeat(y[:, :8], "s d -> h s d", h=4), "h t d, h s d -> h t s")


def attention(x, y):
    return F.scaled_dot_product_attention(x[None, None], y[None, None], y[None, None], is_causal=True)


def attention_with_the_lowest_number_as_mask(x, y):
    mask = torch.full((16, 16), torch.finfo(x.dtype).min, dtype=x.dtype).triu(1)
    return (x @ y.T / 6 + mask).softmax(-1, dtype=torch.float32).to(x.dtype) @ y


def routed_to_experts(x, y):
    weights, experts = y[:, :4].detach().float().topk(2)
    out = torch.zeros_like(x)
    for expert in range(4):
        tokens, slots = torch.where(experts == expert)
        out.index_add_(0, tokens, x[tokens] * y[expert] * weights[tokens, slots, None].to(x.dtype))
    return out


def straight_through(x, y):
    clamped = x.clone()
    with torch.no_grad():
        clamped.clamp_(-1, 1)
    return clamped * y + x.detach() * y


class Reversal(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        return x * 3

    @staticmethod
    def backward(ctx, grad):
        return -grad


def long_tail(x, y):
    return torch.atan2(x, y.abs() + 1) + torch.lgamma(y.abs() + 2) + Reversal.apply(x)


REFERENCES = [
    *(rms_norm, promotion, writes_through_views, masked_write, recurrence, branches_on_values, complex_rope),
    *(with_einops, attention, attention_with_the_lowest_number_as_mask, routed_to_experts, straight_through),
    long_tail,
]


def gradient_times(x, factor):
    x = x.clone()
    x.register_hook(lambda grad: grad * factor)
    return x


@pytest.mark.parametrize("dtype", ["float32", "bfloat16", "float16"])
@pytest.mark.parametrize("reference", REFERENCES)
def test_a_reference_passes_and_a_small_scale_error_fails_in_each_direction(reference, dtype):
    args = draw((16, 32), (16, 32), dtype=getattr(torch, dtype))
    factor = {"float32": 1.0002, "float16": 1.01, "bfloat16": 1.06}[dtype]
    results = assert_conforms(reference, reference, args)
    assert [(result.direction, result.status) for result in results] == [
        ("forward", "pass"),
        ("backward", "pass"),
    ]
    assert any("opaque" in remark for remark in results[0].remarks) == (reference is long_tail)
    with pytest.raises(AssertionError, match="forward\n  output: "):
        assert_conforms(lambda x, y: reference(x, y) * factor, reference, args)
    with pytest.raises(AssertionError, match=r"^FAIL .* backward\n  grad\(x\): "):
        assert_conforms(lambda x, y: reference(gradient_times(x, factor), y), reference, args)


def test_the_references_casts_say_where_a_kernel_may_round():
    def careful(x):
        return ((x.float() + 100) - 100).to(x.dtype)

    def careless(x):
        return (x + 100) - 100

    args = draw((256,), dtype=torch.float16)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", WeakPass)
        assert_conforms(careful, careless, args, allow_weak=True)
    with pytest.raises(AssertionError, match="outside their bound"):
        assert_conforms(careless, careful, args)
    with pytest.raises(AssertionError, match="outside their bound"):
        assert_conforms(careless, careless, args, precision=Precision(intermediates="float32"))


def test_integer_results_that_are_off_by_one_fail():
    args = draw((8, 4000), dtype=torch.float16)
    assert_conforms(lambda x: (x.argmax(1), len(x)), lambda x: (x.argmax(1), len(x)), args)
    with pytest.raises(AssertionError, match=r"output\[0\]: 8 of 8 elements differ"):
        assert_conforms(lambda x: (x.argmax(1) + 1, len(x)), lambda x: (x.argmax(1), len(x)), args)
    with pytest.raises(AssertionError, match=r"output\[1\]: 1 of 1 elements differ"):
        assert_conforms(lambda x: (x.argmax(1), 7), lambda x: (x.argmax(1), len(x)), args)


def test_a_modules_parameters_get_gradients_and_its_state_is_judged_and_put_back():
    torch.manual_seed(0)
    reference = nn.Sequential(nn.Linear(8, 6, bias=False), nn.BatchNorm1d(6), nn.GELU())
    kernel, state, args = copy.deepcopy(reference), copy.deepcopy(reference.state_dict()), draw((32, 8))
    assert_conforms(kernel, reference, args)
    for module in (kernel, reference):
        assert all(torch.equal(value, state[name]) for name, value in module.state_dict().items())
        assert all(parameter.grad is None for parameter in module.parameters())
    kernel[1].momentum = 0.2
    with pytest.raises(AssertionError, match=r"updated 1\.running_mean: "):
        assert_conforms(kernel, reference, args)
    kernel[1].momentum = 0.1
    kernel[0].weight.requires_grad_(False)
    with pytest.raises(AssertionError, match=r"grad\(0\.weight\): missing"):
        assert_conforms(kernel, reference, args)
    with pytest.raises(AssertionError, match=r"the kernel's own weight differs from the reference's"):
        assert_conforms(nn.Linear(8, 6), nn.Linear(8, 6), args)


def test_an_update_in_place_is_judged_even_if_the_kernel_may_modify_it():
    def step(state, g):
        state["m"].mul_(0.9).add_(g)
        state["last"] = g * 2

    m, g = (x.detach() for x in draw((64,), (64,)))
    state = {"m": m.clone()}
    assert_conforms(step, step, (state, g))
    assert list(state) == ["m"] and torch.equal(state["m"], m)
    with pytest.raises(AssertionError, match=r"(?s)updated state\.m: .*updated state\.last: missing"):
        assert_conforms(lambda state, g: None, step, (state, g), may_modify=["state"])
