"""`thorough=True` on other sizes and values, and on upstream gradients as models produce them."""

import itertools

import pytest

from opconform import assert_conforms

torch = pytest.importorskip("torch")
F = torch.nn.functional


def draw(*shapes):
    random = torch.Generator().manual_seed(0)
    return [torch.randn(shape, generator=random, requires_grad=True) for shape in shapes]


def softmax(x):
    return x.softmax(-1)


def rms_norm(x, w):
    return x * (x.square().mean(-1, keepdim=True) + 1e-6).rsqrt() * w


def causal(q, k, v, masks=True):
    return F.scaled_dot_product_attention(q, k, v, is_causal=masks)


def loss(x, labels):
    return F.cross_entropy(x, labels, reduction="none")


def online(x):
    is_lost = x[:, :4].isneginf().all(-1, keepdim=True)
    return softmax(x).where(~is_lost, torch.nan)


def from_a_finite_maximum(x):
    e = (x - x.detach().amax(-1, keepdim=True).clamp(min=-50000)).exp()
    return e / e.sum(-1, keepdim=True)


def exp_with(backward):
    class Exp(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.y = x.exp().contiguous()
            return ctx.y.clone()

        @staticmethod
        def backward(ctx, grad):
            return backward(grad, ctx.y)

    return Exp.apply


ROWS, NORM, HEADS = draw((6, 10)), draw((6, 10), (10,)), draw(*[(1, 2, 7, 4)] * 3)
LABELLED = [*ROWS, torch.tensor([3, 9, 0, 1, 9, 4])]


@pytest.mark.parametrize(
    ("kernel", "reference", "args", "words", "requires"),
    [
        (
            lambda *x: causal(*x, masks=x[0].shape[2] % 64 > 0),
            causal,
            HEADS,
            r"q is \[1, 2, 64, 4\]",
            "given_sizes",
        ),
        (
            lambda x, w: rms_norm(x, w) * (torch.arange(len(x)) < 2048)[:, None],
            rms_norm,
            NORM,
            r"x is \[2051, 3\]",
            "given_sizes",
        ),
        (
            lambda x, y: loss(x[:, :65536], y.clamp(max=65535)),
            loss,
            LABELLED,
            r"x is \[3, 65537\]",
            "given_sizes",
        ),
        (online, softmax, ROWS, "a long prefix of each row of x is -inf", "given_values"),
        (from_a_finite_maximum, softmax, ROWS, "x is 60,000 lower", "given_values"),
        (
            exp_with(lambda g, y: y.mul_(g).clone()),
            torch.exp,
            ROWS,
            "in a second backward pass",
            "one_backward",
        ),
        (
            exp_with(lambda g, y: y * g.as_strided(g.shape, (g.stride(0), g.stride(1) or 1))),
            torch.exp,
            ROWS,
            r"passes with a contiguous upstream\(output\), and fails when .* has a stride of 0",
            "contiguous",
        ),
    ],
)
def test_a_fault_shows_on_inputs_like_the_given_ones(kernel, reference, args, words, requires):
    assert_conforms(kernel, reference, args)
    with pytest.raises(AssertionError, match=words):
        assert_conforms(kernel, reference, args, thorough=True)
    assert_conforms(kernel, reference, args, thorough=True, requires=[requires, "given_sizes"])


def test_right_kernels_pass_on_all_of_them():
    for kernel, reference, args in [
        (lambda x, w: F.rms_norm(x, w.shape, w, 1e-6), rms_norm, NORM),
        (lambda x, y: -x.log_softmax(-1).gather(1, y[:, None])[:, 0], loss, LABELLED),
        (softmax, "Softmax", ROWS),
    ]:
        found = assert_conforms(
            kernel, reference, args, thorough=True, promises=["deterministic", "large_offsets"]
        )
        assert any("65537" in result.id for result in found) and {result.status for result in found} == {
            "pass"
        }


def test_a_size_that_an_argument_states_is_kept():
    def by_sequence(x, offsets):
        return torch.cat([x[a:b].cumsum(0) for a, b in itertools.pairwise(offsets.tolist())])

    found = assert_conforms(by_sequence, by_sequence, [*ROWS, torch.tensor([0, 2, 6])], thorough=True)
    resized = [result.id for result in found if result.params.get("variant") == "other_sizes"]
    assert resized and all("x is [6, " in name and "offsets is [3]" in name for name in resized)


def test_a_promise_of_the_same_bits():
    calls = itertools.count()

    def unsteady(x):
        return x.exp().nextafter(torch.tensor(9.0)) if next(calls) % 2 else x.exp()

    assert_conforms(unsteady, torch.exp, ROWS, backward=False)
    with pytest.raises(AssertionError, match="its bits differ from one call to the next"):
        assert_conforms(unsteady, torch.exp, ROWS, backward=False, promises="deterministic")
