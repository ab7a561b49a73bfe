"""What is right on a GPU passes for that GPU, and no more does. Its arithmetic is imitated."""

import math

import pytest

from opconform import Precision, assert_conforms

torch = pytest.importorskip("torch")
gpus = pytest.importorskip("imitated_gpus")
pytestmark = pytest.mark.filterwarnings("error::opconform.WeakPass")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def factors(terms, dtype, mean=0.0):
    return (torch.randn(16, terms) + mean).to(dtype), (torch.randn(terms, 16) + mean).to(dtype)


def widened(a, b):
    return a.float() @ b.float()


def fails(kernel, reference, args, **declared):
    with pytest.raises(AssertionError, match=r"^FAIL") as failure:
        assert_conforms(kernel, reference, args, precision=Precision(**declared))
    return str(failure.value)


@pytest.mark.parametrize("mean", [0, 1])
@pytest.mark.parametrize("hardware", gpus.CORES)
def test_a_long_sum_on_tensor_cores_passes_and_one_that_loses_a_block_fails(hardware, mean):
    def kernel(a, b):
        return gpus.tensor_core_product(a, b, hardware, 16)

    args = factors(4096, torch.float16, mean)
    assert_conforms(kernel, widened, args, precision=Precision(hardware=hardware))
    fails(lambda a, b: kernel(a[:, :-8], b[:-8]), widened, args, hardware=hardware)
    fails(lambda a, b: kernel(a, b).bfloat16().float(), widened, args, hardware=hardware)


@pytest.mark.parametrize("mean", [0, 1])
@pytest.mark.parametrize("hardware", ["ada", "hopper", "blackwell", "cdna3"])
def test_float8_sums_that_are_moved_into_float32_pass(hardware, mean):
    def kernel(a, b):
        return gpus.promoted_product(a, b, hardware)

    args = factors(2048, torch.float8_e4m3fn, mean)
    assert_conforms(kernel, widened, args, precision=Precision(hardware=hardware))


@pytest.mark.parametrize("hardware", ["ada", "hopper"])
def test_float8_sums_that_stay_in_the_tensor_core_fail_unless_declared(hardware):
    def kernel(a, b):
        return gpus.tensor_core_product(a, b, hardware, 8)

    args = factors(2048, torch.float8_e4m3fn, mean=1)
    assert 'float8_sums="fast"' in fails(kernel, widened, args, hardware=hardware)
    assert_conforms(kernel, widened, args, precision=Precision(hardware=hardware, float8_sums="fast"))


def test_hoppers_short_float8_sums_are_not_allowed_on_blackwell():
    args = factors(2048, torch.float8_e4m3fn)
    fails(lambda a, b: gpus.promoted_product(a, b, "hopper"), widened, args, hardware="blackwell")


@pytest.mark.parametrize("mean", [0, 1])
def test_truncation_to_tf32_passes_in_both_directions_only_if_declared(mean):
    args = [x.requires_grad_() for x in factors(256, torch.float32, mean)]

    class Kernel(torch.autograd.Function):
        @staticmethod
        def forward(ctx, a, b):
            ctx.save_for_backward(a, b)
            with gpus.Imitating("ampere", torch.float32):
                return a @ b

        @staticmethod
        def backward(ctx, g):
            with gpus.Imitating("ampere", torch.float32):
                return g @ ctx.saved_tensors[1].T, ctx.saved_tensors[0].T @ g

    declared = {"hardware": "ampere", "products": "tf32"}
    assert_conforms(Kernel.apply, torch.mm, args, precision=Precision(**declared))
    assert_conforms(Kernel.apply, torch.mm, args, precision=Precision(products="bfloat16"))
    fails(Kernel.apply, torch.mm, args, hardware="ampere")
    fails(lambda a, b: widened(a.bfloat16(), b.bfloat16()), torch.mm, args, **declared)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize("parts", [2, 16])
def test_a_split_sum_with_stored_parts_passes_only_if_declared(dtype, parts):
    def kernel(a, b):
        return sum((p @ q).float() for p, q in zip(a.chunk(parts, 1), b.chunk(parts))).to(a.dtype)

    args = factors(4096, getattr(torch, dtype))
    assert_conforms(kernel, torch.mm, args, precision=Precision(partial_sums=dtype))
    assert f'partial_sums="{dtype}"' in fails(kernel, torch.mm, args)
    fails(lambda a, b: kernel(a[:, 16:], b[16:]), torch.mm, args, partial_sums=dtype)


@pytest.mark.parametrize("function", [torch.exp, lambda x: x.softmax(-1)], ids=["exp", "softmax"])
def test_exp_through_exp2_passes_on_a_gpu_but_not_with_a_short_constant(function):
    def kernel(x, log2_e=math.log2(math.e)):  # noqa: B008
        y = (x * log2_e).exp2()
        return y if function is torch.exp else y / y.sum(-1, keepdim=True)

    args = (torch.rand(16, 512) * -40,)
    assert_conforms(kernel, function, args, precision=Precision(hardware="hopper"))
    fails(lambda x: kernel(x, 1.4427), function, args, hardware="hopper")


SUMS_OF_PRODUCTS = {
    "broadcast": lambda a, b: (a[:, :, None] * b).sum(1),
    "einsum": lambda a, b: torch.einsum("mk,kn->mn", a, b),
    "moved": lambda a, b: (a[:, :, None] * b).transpose(1, 2).contiguous().sum(-1),
    "in a loop": lambda a, b: sum(a[:, k, None] * b[k] for k in range(len(b))),
    "vecdot": lambda a, b: torch.linalg.vecdot(a[:, None], b.T),
}


@pytest.mark.parametrize("reference", SUMS_OF_PRODUCTS.values(), ids=SUMS_OF_PRODUCTS)
def test_products_covers_a_product_however_it_is_written(reference):
    def kernel(a, b):
        return widened(a.bfloat16(), b.bfloat16())

    args = [x.requires_grad_() for x in factors(32, torch.float32)]
    assert_conforms(kernel, reference, args, precision=Precision(products="bfloat16"))
    fails(kernel, reference, args)
    fails(lambda a, b: kernel(a[:, 1:], b[1:]), reference, args, products="bfloat16")


def test_products_does_not_cover_a_multiplication_that_is_never_summed():
    args = torch.randn(64, 64), torch.randn(64, 64)
    fails(lambda a, b: a.bfloat16().float() * b, torch.mul, args, products="bfloat16")


@pytest.mark.parametrize("products", [None, "bfloat16"])
def test_a_chunked_recurrence_passes_against_a_naive_one_that_widens_first(products):
    """The first gate's gradient is exactly 0, which chunks find as the difference of two sums."""

    def naive(q, k, v, gate):
        q, k, v, gate = (x.float() for x in (q, k, v, gate))
        state, outputs = 0, []
        for t in range(q.shape[1]):
            state = state * gate[:, t, :, None].exp() + k[:, t, :, None] * v[:, t, None]
            outputs.append((q[:, t, :, None] * state).sum(-2))
        return torch.stack(outputs, 1).bfloat16()

    def chunked(q, k, v, gate):
        decay = gate.float().cumsum(1)
        return (((q * decay.exp()) @ (k * (-decay).exp()).mT).tril() @ v.float()).bfloat16()

    args = [*torch.randn(3, 1, 20, 16), -torch.rand(1, 20, 16) / 4]
    args = [x.bfloat16().requires_grad_() for x in args]
    assert_conforms(chunked, naive, args, precision=Precision(products=products))
    fails(lambda *given: chunked(*given[:3], given[3] * 1.1), naive, args, products=products)
