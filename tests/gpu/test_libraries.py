"""cuBLAS, cuDNN, torch's attention and Inductor, as torch is set by default."""

import copy

import pytest

torch = pytest.importorskip("torch")
functional = torch.nn.functional

FLOATS = ["float16", "bfloat16", "float32"]


def randn(dtype, *shapes):
    return [torch.randn(shape).to(getattr(torch, dtype)).requires_grad_() for shape in shapes]


def without_a_block(a, b):
    return a[:, 16:] @ b[16:]


@pytest.mark.parametrize(("rows", "terms"), [(256, 512), (16, 16384)], ids=["square", "split"])
@pytest.mark.parametrize("dtype", [*FLOATS, "float64"])
def test_cublas(passes_and_fails, dtype, rows, terms):
    passes_and_fails(torch.mm, without_a_block, torch.mm, randn(dtype, (rows, terms), (terms, rows)))


def test_cublas_with_tf32(passes_and_fails, request):
    def in_bfloat16(a, b):
        return a.bfloat16().float() @ b.bfloat16().float()

    torch.set_float32_matmul_precision("high")
    request.addfinalizer(lambda: torch.set_float32_matmul_precision("highest"))
    passes_and_fails(torch.mm, in_bfloat16, torch.mm, randn("float32", (256, 512), (512, 256)))


@pytest.mark.parametrize("fast", [False, True])
def test_scaled_mm(passes_and_fails, fast):
    if torch.cuda.get_device_capability() < (8, 9):
        pytest.skip("this GPU has no float8")

    def kernel(a, b, scale):
        return torch._scaled_mm(a, b.T, scale, scale, out_dtype=torch.bfloat16, use_fast_accum=fast)

    def reference(a, b, scale):
        return (a.float() @ b.float().T * scale * scale).bfloat16()

    def faulty(a, b, scale):
        return kernel(a[:, 16:].contiguous(), b[:, 16:].contiguous(), scale)

    args = *torch.randn(2, 128, 2048).to(torch.float8_e4m3fn), torch.tensor(0.3)
    passes_and_fails(kernel, faulty, reference, args, float8_sums="fast" if fast else None)


@pytest.mark.parametrize("dtype", FLOATS)
def test_cudnns_convolution(passes_and_fails, dtype):
    def convolution(x, weight):
        return functional.conv2d(x, weight, padding=1)

    def with_other_padding(x, weight):
        return functional.conv2d(functional.pad(x, [1] * 4, "replicate"), weight)

    args = randn(dtype, (4, 32, 16, 16), (32, 32, 3, 3))
    passes_and_fails(convolution, with_other_padding, convolution, args)


@pytest.mark.parametrize("layer", ["LSTM", "LSTMCell", "GRUCell"])
@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_recurrent_layers(passes_and_fails, dtype, layer):
    module = getattr(torch.nn, layer)(64, 64).to(getattr(torch, dtype))
    faulty = copy.deepcopy(module)
    faulty.register_forward_pre_hook(lambda _, args: args[0] * 1.05)
    passes_and_fails(module, faulty, module, randn(dtype, (6, 8, 64) if layer == "LSTM" else (8, 64)))


@pytest.mark.parametrize("backend", ["MATH", "FLASH_ATTENTION", "EFFICIENT_ATTENTION", "CUDNN_ATTENTION"])
@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_attention(passes_and_fails, dtype, backend):
    from torch.nn.attention import SDPBackend, sdpa_kernel

    def kernel(q, k, v, scale=0.125):
        with sdpa_kernel(getattr(SDPBackend, backend)):
            return functional.scaled_dot_product_attention(q, k, v, is_causal=True, scale=scale)

    def reference(q, k, v):
        future = torch.ones(256, 256, dtype=torch.bool).triu(1)
        scores = (q.float() @ k.float().mT / 8).masked_fill(future, -torch.inf)
        return (scores.softmax(-1) @ v.float()).to(q.dtype)

    args = randn(dtype, *[(2, 4, 256, 64)] * 3)
    passes_and_fails(kernel, lambda *qkv: kernel(*qkv, scale=0.13), reference, args, products=dtype)


@pytest.mark.parametrize("dtype", FLOATS)
def test_inductor(passes_and_fails, dtype):
    def layer(x, weight, temperature=1.0):
        return (functional.gelu(functional.rms_norm(x, [512])) @ weight / (16 * temperature)).softmax(-1)

    compiled = torch.compile(layer)
    args = randn(dtype, (128, 512), (512, 256))
    passes_and_fails(compiled, lambda x, weight: compiled(x, weight, 1.05), layer, args)
