"""A fault in one part of an uneven tensor fails and is named, and right kernels of other forms pass."""

import pytest

from opconform import assert_conforms
from support import judging

torch = pytest.importorskip("torch")
F = torch.nn.functional
FIVE_ROUNDINGS = 1 + 5 * 2**-8


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def normal(*shape, mean=0, gradient=False):
    return (torch.randn(shape) + mean).bfloat16().requires_grad_(gradient)


def scaled(function, part, factor):
    def kernel(*args):
        y = function(*args).float()
        y[part] *= factor
        return y.bfloat16()

    return kernel


def uneven_heads():
    q, k, v = (normal(1, 4, 128, 64) for _ in "qkv")
    return q, k, v * torch.tensor([1, 1 / 64, 8, 1]).bfloat16().view(4, 1, 1)


@pytest.mark.parametrize(
    ("part", "name"),
    [
        ((0, 1), r"\[0, 1, :, :\]"),
        ((0, 1, slice(48, 64)), r"\[0, 1, 48:64, :\]"),
        ((0, 3, slice(32, 64), slice(32, 64)), r"\[0, 3, 32:64, 32:64\]"),
    ],
    ids=["the quiet head", "a band of it", "a tile"],
)
def test_five_roundings_in_one_part_fail_and_the_message_names_it(part, name):
    attention = F.scaled_dot_product_attention
    with pytest.raises(AssertionError, match=name + r" is (1\.[6-9]|2\.[0-3])% too large"):
        assert_conforms(scaled(attention, part, FIVE_ROUNDINGS), attention, uneven_heads())


def test_the_local_resolution_is_what_the_least_sharp_part_shows():
    attention, (q, k, v) = F.scaled_dot_product_attention, uneven_heads()
    (even,) = assert_conforms(attention, attention, (q, k, v))
    assert even.resolution <= even.local_resolution < FIVE_ROUNDINGS - 1
    q, k = ((x * torch.tensor([1, 1, 1, 4]).bfloat16().view(4, 1, 1)).requires_grad_() for x in (q, k))
    _, peaked = assert_conforms(attention, attention, (q, k, v))
    assert peaked.local_resolution > max(2 * peaked.resolution, FIVE_ROUNDINGS - 1)


@pytest.mark.parametrize("rows", [64, 61])
def test_padding_that_a_loss_counts_shows_in_its_small_gradients(rows):
    def loss(padding):
        return lambda x, labels: F.cross_entropy(F.pad(x.float(), (0, padding)), labels).bfloat16()

    args = normal(rows, 1000, gradient=True), torch.randint(1000, (rows,))
    for right in (loss(0), F.cross_entropy):
        assert_conforms(right, F.cross_entropy, args)
    with pytest.raises(AssertionError, match=r"1\.\d% too small"):
        assert_conforms(loss(24), F.cross_entropy, args)


@pytest.mark.parametrize("seed", range(4))
def test_log_probabilities_that_all_round_the_same_way_may_be_stored(seed):
    """Logits near 10 have the spacing of their log-probabilities."""
    torch.manual_seed(seed)
    args = (torch.randn(8, 4096) / 10 + 10).half().requires_grad_(), torch.randint(4096, (8,))

    def stored(x, labels):
        return F.nll_loss(_StoredLogSoftmax.apply(x), labels)

    assert_conforms(stored, "SoftmaxCrossEntropyLoss", args)


class _StoredLogSoftmax(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        context.save_for_backward(y := x.float().log_softmax(-1).to(x.dtype))
        return y

    @staticmethod
    def backward(context, g):
        return (g - context.saved_tensors[0].float().exp() * g.float().sum(-1, keepdim=True)).to(g.dtype)


def test_a_reference_that_widens_does_not_allow_a_16_bit_log_sum_exp():
    args = normal(8, 30000, gradient=True), torch.randint(30000, (8,))
    assert_conforms(F.cross_entropy, F.cross_entropy, args)
    with pytest.raises(AssertionError, match=r"grad\(x\)"):
        assert_conforms(
            F.cross_entropy, lambda x, labels: F.cross_entropy(x.float(), labels).bfloat16(), args
        )


@pytest.mark.parametrize("dtype", [torch.float8_e4m3fn, torch.float8_e5m2])
def test_codes_after_a_norm_must_be_rounded_and_not_truncated(dtype):
    def codes(x, kept_bits=-1):
        y = F.layer_norm(x, x.shape[-1:]).float() * 64
        return (y.view(torch.int32) & kept_bits).view(torch.float32).to(dtype)

    def reference(x):
        return (F.layer_norm(x * 1.7, x.shape[-1:]).float() * 64).to(dtype)

    args, lost = (normal(64, 1024),), 20 if dtype == torch.float8_e4m3fn else 21
    for right in (reference, lambda x: codes(x.float())):
        assert_conforms(right, reference, args)
    with pytest.raises(AssertionError, match=r"too small|outside their bound"):
        assert_conforms(lambda x: codes(x.float(), -(1 << lost)), reference, args)


def test_small_terms_that_an_addition_loses_may_be_missing_from_a_later_sum():
    def reference(x, small):
        return (x + small).sum(0)

    x = normal(4096, 64).abs() + 1
    args = x * torch.tensor([1, -1]).repeat(2048)[:, None], normal(4096, 64).abs() / 1024
    for right in (reference, lambda x, small: reference(x.float(), small.float()).bfloat16()):
        assert_conforms(right, reference, args, allow_weak=True)


def _weights(q, k):
    return (q @ k.mT / 8).softmax(-1)


def _with_sinks(q, k, v):
    scores = q @ k.mT / 8
    return torch.cat([scores, torch.full_like(scores[..., :1], -30)], -1).softmax(-1)[..., :-1] @ v


REFERENCES = {
    "products": lambda q, k, v: _weights(q, k) @ v,
    "einsum": lambda q, k, v: torch.einsum("bhts,bhsd->bthd", _weights(q, k), v).transpose(1, 2),
    "transposed": lambda q, k, v: (v.mT @ (k @ q.mT / 8).softmax(-2)).mT,
    "turned back": lambda q, k, v: (k @ q.mT / 8).softmax(-2).mT @ v,
    "in float32": lambda q, k, v: (q @ k.mT / 8).softmax(-1, torch.float32).to(v.dtype) @ v,
    "masked": lambda q, k, v: _weights(q, k).masked_fill(torch.zeros(96, 96, dtype=torch.bool), 0) @ v,
    "sinks": _with_sinks,
}


@pytest.mark.parametrize("form", REFERENCES)
def test_flash_attentions_backward_passes_however_the_reference_is_written(form):
    """With values that share a mean, Σ dO·O is much further off than the definition's Σ P·dP."""
    args = [normal(1, 2, 96, 64, mean=mean, gradient=True) for mean in (0, 1, 4)]
    assert_conforms(F.scaled_dot_product_attention, REFERENCES[form], args)


def test_a_large_loss_that_is_wrong_only_for_an_upstream_of_one_fails():
    class Shortcut(torch.autograd.Function):
        @staticmethod
        def forward(context, x):
            context.save_for_backward(x)
            return x.square().sum()

        @staticmethod
        def backward(context, g):
            return context.saved_tensors[0] * (2.001 if g == 1 else 2 * g)

    args = (torch.randn(1100, 1000, requires_grad=True),)
    with pytest.raises(AssertionError, match="is exactly 1"):
        assert_conforms(Shortcut.apply, lambda x: x.square().sum(), args)


def test_subnormal_results_may_share_a_rounding_after_16_bit_log_probabilities():
    """Those are on a lattice, which for the first upstream gradient matches that of the results."""
    text = """{op: SoftmaxCrossEntropyLoss, dtypes: [float16], attrs: {reduction: none},
        inputs: [{shape: [8, 4096], normal: [0, 0.01]}, {shape: [8], randint: [0, 4096]}],
        backward: {upstream: {values: [0.0322, 1, -1, 0.5, 2, -0.7, 1.3, 0.9]}}}"""
    assert judging.result(text, "numpy", "backward").status == "pass"
