"""What a reference may do besides computing on tensors: it is followed, or refused with the user's line."""

import ctypes
import functools
import math
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from opconform import CannotFollow, Inconclusive, Precision, WeakPass, assert_conforms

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


def holds(reference, args, factor=1.001, **options):
    """It passes against itself, and fails with its result scaled."""
    results = assert_conforms(reference, reference, args, **options)
    fails("forward\n  output: ", lambda *given: reference(*given) * factor, reference, args, **options)
    return results


def into_a_new_tensor(x):
    y = torch.empty_like(x)
    np.exp(x.detach().numpy(), out=y.numpy())
    return y


def a_little_through_a_pointer(x):
    y = x.detach() * 2
    ctypes.c_float.from_address(y.data_ptr()).value *= 1.001
    return y + 1


def into_its_argument(x):
    x.detach().numpy()[0] += 1e-3
    return torch.ones(3)


def through_numpy(x):
    return torch.from_numpy(np.tanh(x.detach().numpy()))


def a_number_from_numpy(x):
    return x / float(np.median(x.detach().numpy()))


def with_a_hook(x):
    if (y := x * 2).requires_grad:
        y.register_hook(lambda g: g * 1.001)
    return y.sin()


def with_its_own_gradient(x):
    return torch.autograd.grad((y := x.detach().requires_grad_()).sin().sum(), y)[0]


def with_a_backward_pass(x):
    x.sin().sum().backward()


def out_of_torchs_sight(x):
    y = x.exp()
    if y.grad_fn:
        y.grad_fn.register_prehook(lambda gradients: (gradients[0] * 0.5,))
    return y


@pytest.mark.parametrize(
    ("reference", "line", "words"),
    [
        (into_a_new_tensor, 2, "written outside torch"),
        (a_little_through_a_pointer, 2, "written outside torch"),
        (into_its_argument, 1, "written outside torch"),
        (through_numpy, 1, "an array leaves torch"),
        (a_number_from_numpy, 1, "an array leaves torch"),
        (with_a_hook, 2, "a gradient hook"),
        (with_its_own_gradient, 1, "takes a gradient itself"),
        (with_a_backward_pass, 1, "takes a gradient itself"),
        (out_of_torchs_sight, 0, r"(?s)torch's own result .* grad\(x\)"),
        (lambda x: F.layer_norm(x, x.shape, eps=x.var().item()), 0, "computed from a rounded one"),
        (lambda x: torch.poisson(x.abs()), 0, "aten.poisson draws random numbers"),
    ],
)
def test_what_cannot_be_followed_is_refused_at_the_users_line(reference, line, words):
    where = rf"test_following\.py:{reference.__code__.co_firstlineno + line}: "
    with pytest.raises(CannotFollow, match=where) as refusal:
        assert_conforms(torch.exp, reference, [torch.randn(101, requires_grad=True)])
    refusal.match(words)


def test_a_sparse_argument_is_refused():
    with pytest.raises(CannotFollow, match=r"follows no torch\.sparse_coo tensors"):
        assert_conforms(torch.sparse.mm, torch.sparse.mm, [torch.eye(4).to_sparse(), torch.ones(4, 4)])


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_the_gradient_of_rsqrt_may_come_from_its_stored_result(dtype):
    holds(torch.rsqrt, [(torch.rand(4096) * 9 + 0.1).to(dtype).requires_grad_()], 1.03)


def test_a_sparse_result_is_refused():
    with pytest.raises(CannotFollow, match="sparse"):
        assert_conforms(torch.Tensor.to_sparse, torch.Tensor.to_sparse, [torch.randn(4, 4)])


@pytest.mark.parametrize(
    "vectors", [lambda x: torch.linalg.eigh(x + x.mT)[1], lambda x: torch.linalg.svd(x)[2]]
)
def test_a_decompositions_vectors_have_the_signs_that_torch_gives_them(vectors):
    holds(vectors, [torch.randn(64, 5, 5, requires_grad=True)], 1.01)


@pytest.mark.parametrize(
    ("factorised", "shape"),
    [
        (torch.linalg.eigvals, (6, 12, 12)),
        (lambda x: torch.linalg.eig(x)[1], (6, 12, 12)),
        (lambda x: torch.linalg.svd(x)[0], (12, 32, 32)),
        (lambda x: torch.linalg.qr(x)[0], (200, 200)),
        (torch.linalg.inv, (200, 200)),
    ],
)
def test_a_factorisation_has_torchs_order_and_the_errors_of_a_stable_algorithm(factorised, shape):
    holds(factorised, [torch.randn(shape, generator=torch.Generator().manual_seed(0))], 1.01)


def test_a_hook_matters_only_to_gradients():
    layer, args = nn.Linear(8, 8), [torch.randn(4, 8, requires_grad=True)]
    layer.weight.register_hook(lambda g: g * 1.001)
    with pytest.raises(CannotFollow, match=r"test_following\.py:\d+: a gradient hook"):
        assert_conforms(layer, layer, args)
    holds(layer, args, backward=False)
    holds(with_a_hook, args, backward=False)


def test_requires_grad_is_followed():
    def reference(x, y):
        y.requires_grad_(False)
        return x.detach().requires_grad_() * x * y * (2 if (x + 1).requires_grad else 3)

    args = [torch.randn(8, requires_grad=True) for _ in "xy"]
    holds(reference, args)
    fails(r"grad\(y\)", lambda x, y: x.detach() * x * y * 2, reference, args)


@pytest.mark.parametrize(
    "reference",
    [
        lambda x: x.square().mean().item(),
        lambda x: float(x.exp().sum()),
        lambda x: math.sqrt(x.square().sum().item() / len(x)),
        lambda x: x.square().sum().item() / x.abs().sum().item(),
        lambda x: x / math.sqrt(x.square().sum().item()),
        lambda x: x * torch.tensor(1 / x.norm().item()),
        lambda x: x / (x.abs().max().item() / 127),
        lambda x: x.exp() if abs(x.softmax(0).sum().item() - 1) < 1e-5 else None,
        lambda x: x.softmax(0).numpy(),
        lambda x: x.softmax(0).double().numpy(),
        lambda x: x.exp()[np.argsort(x.numpy())[:9].copy()],
    ],
)
def test_a_value_that_leaves_torch_keeps_its_bound(reference):
    args = [torch.randn(1000)]
    holds(reference, args)


def test_lists_of_numbers_are_results():
    def reference(x, factor=1):
        return (x.softmax(0) * factor).tolist(), x.argmax().item()

    assert_conforms(reference, reference, [torch.randn(9)])
    fails(r"output\[0\]\[8\]: ", functools.partial(reference, factor=1.001), reference, [torch.randn(9)])


def test_a_number_from_a_kernel_that_adds_in_another_order_passes():
    def reference(x):
        return x / math.sqrt(x.square().sum().item())

    def kernel(x):
        return x / math.sqrt(np.cumsum(x.square().numpy())[-1])

    assert_conforms(kernel, reference, [torch.rand(4000)])
    assert_conforms(lambda x: x.flip(0).sum(), lambda x: x.sum().item(), [torch.rand(4000)])
    fails("dtype is float64", lambda x: 8.5, lambda x: len(x + 1), [torch.rand(8)])


@pytest.mark.parametrize("given", [np.ones(4, np.float32), torch.ones(4), torch.ones(4, requires_grad=True)])
@pytest.mark.filterwarnings("ignore:__array_wrap__")
def test_a_numpy_reference_is_told_what_to_do(given):
    with pytest.raises(CannotFollow, match="in torch"):
        assert_conforms(np.exp, lambda x: np.exp(x), [given])


@pytest.mark.filterwarnings("ignore:Warning only once")
def test_no_bound_comes_from_a_faulty_kernel_of_torchs():
    def lgamma(x):
        exact = torch.ops.aten.lgamma.out(x.double(), out=torch.empty_like(x, dtype=torch.float64))
        return (exact * (1 if x.dtype == torch.float64 else 1.03)).to(x.dtype)

    args = [torch.rand(64) + 3]
    assert_conforms(torch.lgamma, torch.lgamma, args)
    with torch.library._scoped_library("aten", "IMPL") as library:
        library.impl("lgamma", lgamma, "CPU")
        fails("fails too in output, .* one of torch's own kernels", torch.lgamma, torch.lgamma, args)
        assert_conforms(lambda x: x.double().lgamma().float(), torch.lgamma, args)


@pytest.mark.filterwarnings("ignore:Warning only once")
def test_the_hint_blames_torchs_sums_in_16_bits_only_for_an_error_like_theirs():
    """torch's float16 convolution does this to its weight's gradient, on some processors."""

    def running_sum(x):
        return functools.reduce(torch.add, x.unbind())

    def total(x, dim):
        return running_sum(x) if x.dtype == torch.float16 else x.cumsum(0)[-1]

    def reference(x):
        return x.sum(0)

    args = [torch.rand(256, 64).half()]
    with torch.library._scoped_library("aten", "IMPL") as library:
        library.impl("sum.dim_IntList", total, "CPU")
        fails(r'fails too in output, .*\n.*Precision\(accumulator="float16"\)', reference, reference, args)
        assert_conforms(reference, reference, args, precision=Precision(accumulator="float16"))
        with pytest.raises(AssertionError) as failure:
            assert_conforms(lambda x: reference(x) / 2, reference, args)
    assert "fails too" not in str(failure.value)


def test_a_blind_pass_is_inconclusive():
    def reference(x):
        return (x + 1e9) - 1e9

    args = [torch.randn(64)]
    with pytest.raises(Inconclusive, match=r"(?s)output: zeros would pass too.*allow_weak=True"):
        assert_conforms(torch.zeros_like, reference, args)
    with pytest.warns(WeakPass, match="zeros would pass too"):
        (result,) = assert_conforms(torch.zeros_like, reference, args, allow_weak=True)
    assert result.weak and result.blind
    with pytest.warns(WeakPass):
        (coarse,) = assert_conforms(torch.clone, lambda x: (x + 2e6) - 2e6, args)
    assert coarse.weak and not coarse.blind
    assert not assert_conforms(torch.zeros_like, lambda x: x - x, args)[0].weak
    with pytest.raises(ValueError, match="nothing to judge"):
        assert_conforms(lambda x: None, lambda x: None, args)


def test_memory_that_the_reference_never_writes_may_hold_anything():
    def padded(x, rest):
        out = torch.empty(12) if rest is None else torch.full((12,), rest)
        out[:8] = x.exp()
        return out

    args = [torch.randn(8)]
    (result,) = assert_conforms(
        functools.partial(padded, rest=7.0), functools.partial(padded, rest=None), args
    )
    assert result.open_elements == 4
    with pytest.raises(Inconclusive, match="any answer would pass"):
        assert_conforms(torch.zeros_like, torch.empty_like, args)


def test_positions_that_are_computed_in_floats_are_exact():
    holds(lambda x: x[(torch.arange(20) * 0.5).long()].exp(), [torch.randn(10, requires_grad=True)])


@pytest.mark.parametrize("inside", [False, True])
def test_under_autocast(inside):
    block = nn.Sequential(nn.Linear(16, 32), nn.GELU(), nn.Linear(32, 8))
    autocast, args = (
        functools.partial(torch.autocast, "cpu", torch.bfloat16),
        [torch.randn(64, 16, requires_grad=True)],
    )

    def reference(x):
        with autocast(enabled=True) if inside else torch.enable_grad():
            return torch.einsum("ti,tj->ij", block(x), x).float()

    with autocast(enabled=not inside):
        reference(*args)  # which leaves casts in the cache
        assert len(holds(reference, args, 1.1)) == 2
        reference(*args).sum().backward()
    assert block[0].weight.grad.any()


def test_inference_mode_wants_no_gradient_unless_it_is_asked_for():
    layer, norm = nn.Linear(8, 8), nn.BatchNorm1d(8)
    with torch.inference_mode():
        x = torch.randn(16, 8)
        assert len(holds(layer, [x], thorough=True, requires="given_sizes")) > 1
        assert len(holds(norm, [x])) == 1
        assert len(holds(layer, [x], backward=True)) == 2
    assert len(holds(layer, [x])) == 2
    assert len(holds(torch.inference_mode()(lambda x: layer(x)), [x])) == 1


def test_float64_that_only_makes_a_reference_accurate_allows_float32():
    def reference(x, w):
        return (x.double() @ w.double()).softmax(-1).to(x.dtype)

    args = torch.randn(16, 512, requires_grad=True), torch.randn(512, 16) / 8
    assert_conforms(lambda x, w: (x @ w).softmax(-1), reference, args)
    fails("output: ", lambda x, w: (x.half().float() @ w).softmax(-1), reference, args)
    strict = Precision(intermediates="float64")
    assert_conforms(reference, reference, args, precision=strict)
    fails("output: ", lambda x, w: (x @ w).softmax(-1), reference, args, precision=strict)
    fails("output: ", lambda x, w: (x @ w).double(), lambda x, w: x.double() @ w.double(), args)


def test_as_strided_counts_its_offset_from_the_storage():
    base = torch.randn(40)
    holds(lambda x: x.as_strided((3, 4), (5, 1), 9) * 2, [base[8:32]], thorough=True)
    holds(lambda x: x[3:].as_strided((3, 4), (5, 1), 4) * 2, [base.requires_grad_()])


@pytest.mark.parametrize(
    "reference",
    [
        lambda x: ((x.view(torch.int32) >> 23) & 255).float(),
        lambda x: (x.view(torch.int32) & -65536).view(torch.float32),
        lambda x: x.view(torch.uint8)[:, 3::4].float(),
        lambda x: x.view(torch.bfloat16)[:, 1::2].float(),
        lambda x: x.view(torch.int16).clone().view(torch.float32)[1:],
        lambda x: x.bfloat16().view(torch.int16).float(),
        lambda x: (
            (x * 1.7).to(torch.float8_e4m3fn).view(torch.uint8).clone().view(torch.float8_e4m3fn).float()
        ),
    ],
)
def test_views_of_bits(reference):
    holds(reference, [torch.randn(8, 32)])


def test_a_cache_of_bytes_that_holds_codes_and_scales():
    def store(x, cache, limit=448):
        scale = x.abs().amax(-1, keepdim=True) / 512
        cache[:, :16].view(torch.float8_e4m3fn).copy_((x / scale).clamp(-limit, limit))
        cache[:, 16:].view(torch.float32).copy_(x[:, :1])
        return cache[:, :16].view(torch.float8_e4m3fn).float() * cache[:, 16:].view(torch.float32)

    args = torch.randn(8, 16), torch.zeros(8, 20, dtype=torch.uint8)
    assert_conforms(store, store, args)
    fails("updated cache", functools.partial(store, limit=416), store, args)


@pytest.mark.filterwarnings("ignore:flex_attention called")
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_flex_attention_with_a_table_a_mask_and_grouped_heads(dtype):
    from torch.nn.attention.flex_attention import create_block_mask, flex_attention

    slopes, places = torch.tensor([0.1, 0.2, 0.3, 0.4]), torch.arange(32)
    mask = create_block_mask(lambda b, h, i, j: i > j, None, None, 32, 32, device="cpu")

    def reference(q, k, v):
        return flex_attention(q, k, v, lambda s, b, h, i, j: s - slopes[h] * (i - j), mask, enable_gqa=True)

    def kernel(q, k, v, slopes=slopes):
        gaps = places[:, None] - places
        bias = (-slopes[:, None, None] * gaps).masked_fill(gaps <= 0, -torch.inf)
        return F.scaled_dot_product_attention(q.float(), k.float(), v.float(), bias, enable_gqa=True).to(
            dtype
        )

    args = [torch.randn(2, heads, 32, 16).to(dtype) for heads in (4, 2, 2)]
    assert_conforms(kernel, reference, args)
    fails("output: ", functools.partial(kernel, slopes=slopes.flip(0)), reference, args)


def test_a_mask_that_is_aligned_to_the_lower_right():
    from torch.nn.attention.bias import causal_lower_right

    def reference(q, k):
        return F.scaled_dot_product_attention(q, k, k, causal_lower_right(3, 7))

    args = [torch.randn(1, 2, length, 16, requires_grad=True) for length in (3, 7)]
    holds(reference, args)
    holds(F.scaled_dot_product_attention, [*args, args[1], causal_lower_right(3, 7)])
    fails("output: ", lambda q, k: F.scaled_dot_product_attention(q, k, k, is_causal=True), reference, args)


def test_a_custom_function_may_cast_and_update():
    class Scaled(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x, w, peak):
            ctx.save_for_backward(w)
            peak.copy_(x.abs().max())
            return (x.float() @ w.float()).to(x.dtype).softmax(-1)

        @staticmethod
        def backward(ctx, g):
            return g @ ctx.saved_tensors[0].T, None, None

    args = torch.randn(16, 8).bfloat16().requires_grad_(), torch.randn(8, 8).bfloat16() / 3, torch.zeros(())
    holds(Scaled.apply, args, 1.1)
    fails(r"updated peak", lambda x, w, peak: Scaled.apply(x, w, peak.clone()), Scaled.apply, args)


LOOP = """
import resource, torch
from opconform import assert_conforms

def recurrence(x):
    state, states = torch.zeros(4, 16), []
    for i in range(len(x)):
        states.append(state := state * 0.5 + x[i])
    return torch.stack(states)

print(len(assert_conforms(recurrence, recurrence, [torch.randn(2000, 4, 16, requires_grad=True)])))
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_long_loop_over_rows_fits_in_a_gibibyte():
    done = subprocess.run([sys.executable, "-c", LOOP], capture_output=True, text=True, check=True)
    results, kibibytes = map(int, done.stdout.split())
    assert results == 2 and kibibytes < 2**20


def test_calls_from_several_threads_leave_torch_as_it_was():
    originals, meeting = (torch.empty, torch.zeros_like, torch.Tensor.new_empty), threading.Barrier(2)

    def check(length):
        def kernel(x):
            if x.storage_offset() and not met:  # between guards
                met.append(meeting.wait(60))
            return torch.empty(x.shape).copy_(x.exp())

        met = []
        return assert_conforms(kernel, torch.exp, [torch.ones(length)], thorough=True, requires="given_sizes")

    with ThreadPoolExecutor(2) as pool:
        assert all(pool.map(check, (5, 9)))
    assert (torch.empty, torch.zeros_like, torch.Tensor.new_empty) == originals
    assert "apply" not in vars(torch.autograd.function._SingleLevelFunction)
