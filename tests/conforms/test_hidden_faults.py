"""Faults that the given inputs hide: a plain call remarks on them, and `thorough` shows them."""

import copy
import re

import pytest

from opconform import Precision, assert_conforms
from support.verdicts import fails

torch = pytest.importorskip("torch")
F, nn = torch.nn.functional, torch.nn
AT_ITS_SIZES = {"thorough": True, "requires": "given_sizes"}


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def unseen(results):
    return [remark for remark in results[0].remarks if remark.startswith("unseen: ")]


def norm(x, eps=1e-6):
    return x * (x.float().square().mean(-1, keepdim=True) + eps).rsqrt().to(x.dtype)


def capped(q, cap=50.0):
    scores = q @ q.mT / 8
    return (cap * torch.tanh(scores / cap) if cap else scores).softmax(-1) @ q


HIDDEN = {
    "a side": (torch.relu, torch.clone, lambda: [torch.rand(8, 64)], "the negative side of Relu"),
    "a clamp": (
        lambda x: (2 * x).clamp(-3000, 3000),
        lambda x: (2 * x).clamp(min=-3000),
        lambda: [torch.randn(8, 64)],
        r"the upper limit 3e\+03 of Clip",
    ),
    "a maximum": (
        lambda a, b: torch.maximum(a, b),
        lambda a, b: a.clone(),
        lambda: [torch.rand(8, 64) + 2, torch.rand(8, 64)],
        "operand 2 of Max",
    ),
    "a branch": (
        lambda x: torch.where(x > 700, -x, x),
        torch.clone,
        lambda: [torch.randn(8, 64)],
        "the true side of Greater's comparison with 700",
    ),
    "an epsilon": (
        lambda x: norm(x, 1e-12),
        lambda x: norm(x, 0),
        lambda: [torch.randn(8, 64).bfloat16()],
        "the 1e-12 that Add adds",
    ),
    "a cap": (
        capped,
        lambda q: capped(q, None),
        lambda: [torch.randn(2, 9, 8).bfloat16()],
        "the bend of Tanh",
    ),
    "a weight": (
        lambda x, w: x * w,
        lambda x, w: x.clone(),
        lambda: [torch.randn(8, 9), torch.ones(9)],
        "w is all 1",
    ),
    "a mask": (
        lambda x, seen: x.masked_fill(~seen, 0),
        lambda x, seen: x.clone(),
        lambda: [torch.randn(8, 9), torch.ones(8, 9, dtype=torch.bool)],
        "seen is all true",
    ),
    "a label": (
        lambda x, y: F.cross_entropy(x, y, ignore_index=8),
        F.cross_entropy,
        lambda: [torch.randn(8, 9), torch.arange(8).flip(0)],
        "the test of SoftmaxCrossEntropyLoss for 8",
    ),
}


@pytest.mark.parametrize("name", HIDDEN)
def test_what_is_unseen_is_remarked_on_and_then_shown(name):
    reference, wrong, draw, words = HIDDEN[name]
    args = draw()
    assert any(re.search(words, remark) for remark in unseen(assert_conforms(wrong, reference, args)))
    fails(wrong, reference, args, 'add "given_values" to its requires', **AT_ITS_SIZES)
    assert unseen(assert_conforms(reference, reference, args, **AT_ITS_SIZES)) == []
    assert unseen(
        assert_conforms(wrong, reference, args, thorough=True, requires=["given_sizes", "given_values"])
    )


def test_inputs_that_leave_nothing_unseen_get_no_remark():
    def reference(x, w):
        return F.gelu(x @ w).clamp(max=1).softmax(-1)

    assert unseen(assert_conforms(reference, reference, [torch.randn(8, 16), torch.randn(16, 16)])) == []


@pytest.mark.parametrize(
    ("reference", "wrong"),
    [
        (lambda x: x.relu().amax(-1), lambda x: x.amax(-1)),
        (lambda x: x.amax(-1), lambda x: x.amax(-1).clamp(min=0)),
        (lambda x: x.softmax(-1), lambda x: x.exp() / x.exp().sum(-1, keepdim=True)),
        (lambda x: torch.where(x > 0.5, x, 0), lambda x: torch.where(x >= 0.5, x, 0)),
    ],
    ids=["behind a maximum", "a maximum from zero", "an overflow", "a tie"],
)
def test_a_site_is_reached_so_that_it_changes_the_output(reference, wrong):
    args = [torch.randn(8, 256)]
    assert_conforms(wrong, reference, args)
    fails(wrong, reference, args, **AT_ITS_SIZES)


class Clamped(nn.Module):
    def __init__(self, limit=900):
        super().__init__()
        self.linear, self.norm, self.limit = nn.Linear(16, 16), nn.LayerNorm(16), limit

    def forward(self, x):
        return self.norm(self.linear(x)).clamp(max=self.limit)


def test_a_limit_after_a_norm_is_reached_by_its_parameters_and_they_are_put_back():
    reference, args = Clamped(), [torch.randn(8, 16)]
    kernel, before = copy.deepcopy(reference), copy.deepcopy(reference.state_dict())
    assert_conforms(kernel, reference, args, **AT_ITS_SIZES)
    kernel.limit = 1e9
    fails(kernel, reference, args, r"norm.weight .*reaches the upper limit 900", **AT_ITS_SIZES)
    for module in (kernel, reference):
        assert all(torch.equal(x, before[name]) for name, x in module.state_dict().items())


def test_a_kernel_that_has_folded_its_parameters_is_not_blamed_for_them():
    reference = nn.Sequential(nn.Linear(16, 8), nn.BatchNorm1d(8)).eval()

    class Folded(nn.Module):
        def __init__(self):
            super().__init__()
            self.linear, self.norm = copy.deepcopy(reference)
            self.scale = (self.norm.weight * (self.norm.running_var + 1e-5).rsqrt()).detach()

        def forward(self, x):
            return self.linear(x) * self.scale

    results = assert_conforms(Folded(), reference, [torch.randn(8, 16)], backward=False, **AT_ITS_SIZES)
    assert any("in another form" in remark for remark in unseen(results))


def test_a_mask_of_the_kernels_own_does_not_excuse_an_ignored_weight():
    norm, mask, doubled = nn.LayerNorm(16), torch.ones(9, 9).tril(), torch.full((9, 9), 2.0).tril()

    def kernel(x):
        return doubled @ F.layer_norm(x, [16]) / 2

    def reference(x):
        return mask @ norm(x)

    fails(kernel, reference, [torch.randn(9, 16)], "no longer all 1 or 0", backward=False, **AT_ITS_SIZES)


def test_an_adapter_that_starts_at_zero_may_not_be_left_out():
    class Adapted(nn.Module):
        def __init__(self):
            super().__init__()
            self.down, self.up, self.is_used = (
                nn.Parameter(torch.randn(16, 2)),
                nn.Parameter(torch.zeros(2, 16)),
                True,
            )

        def forward(self, x):
            return x + x @ self.down @ self.up if self.is_used else x.clone()

    kernel = copy.deepcopy(reference := Adapted())
    kernel.is_used = False
    fails(kernel, reference, [torch.randn(8, 16)], "up is no longer all 0", backward=False, **AT_ITS_SIZES)


@pytest.mark.parametrize(
    "window",
    [
        lambda places: places[:, None] - places < 300,
        lambda places: places > places[:, None] - 300,
        lambda places: torch.ones(len(places), len(places), dtype=torch.bool).triu(-299),
    ],
)
def test_a_window_that_is_longer_than_the_sequence(window):
    def reference(q):
        places = torch.arange(q.shape[-2])
        return F.scaled_dot_product_attention(q, q, q, attn_mask=(places[:, None] >= places) & window(places))

    def causal(q):
        return F.scaled_dot_product_attention(q, q, q, is_causal=True)

    args = [torch.randn(1, 1, 20, 4)]
    assert "below a length of 301" in unseen(assert_conforms(causal, reference, args))[-1]
    fails(
        causal,
        reference,
        args,
        "which is past a window",
        thorough=True,
        requires=["given_values", "contiguous"],
    )


def test_inputs_stay_in_the_references_domain_and_in_a_declared_range():
    def entropy(p, rate):
        return -(p * p.log()).sum(-1) / rate.sqrt()

    assert_conforms(entropy, entropy, [torch.rand(8, 64) + 0.01, torch.rand(8) + 0.1], **AT_ITS_SIZES)

    def in_float16(a, b):
        return a.half().float() @ b.half().float()

    args = [torch.randn(8, 64), torch.randn(64, 8)]
    assert_conforms(in_float16, torch.matmul, args, precision=Precision(products="float16"), **AT_ITS_SIZES)


def test_what_a_right_kernel_may_rely_on_is_kept():
    """Equal halves of a table, a whole count of steps, and no gradient for a row whose label is ignored."""
    table = torch.rand(8, 16).repeat(1, 2)
    assert_conforms(
        lambda x, cos: x * cos[:, :16].repeat(1, 2), torch.mul, [torch.randn(8, 32), table], **AT_ITS_SIZES
    )
    args = [torch.randn(8, 9), torch.tensor(3.0)]
    assert_conforms(lambda x, step: x / int(step), lambda x, step: x / step, args, **AT_ITS_SIZES)

    def skipping(x, labels):
        return F.cross_entropy(x[labels >= 0], labels[labels >= 0])

    args = [torch.randn(4, 9, requires_grad=True), torch.tensor([-100, 3, 1, 5])]
    assert_conforms(skipping, F.cross_entropy, args, **AT_ITS_SIZES)


class KeepsItsFirstInput(nn.Module):
    def forward(self, x):
        self.static = getattr(self, "static", x.clone())
        return self.static.exp()


def test_a_later_call_has_other_values_in_new_buffers():
    kept = {}

    def by_address(x):
        """As a captured graph reads the memory that it first had."""
        return kept.setdefault(x.shape, x).exp()

    for kernel in (by_address, KeepsItsFirstInput()):
        fails(kernel, torch.exp, [torch.randn(8, 9)], r"\[new_buffers\]", **AT_ITS_SIZES)
