"""Rankings and cuts: any right way to decide a close call passes, and nothing else does."""

from functools import partial

import pytest

from opconform import Inconclusive, assert_conforms
from opconform.reference.slicing import sizes
from support.verdicts import fails, passes

torch = pytest.importorskip("torch")
F = torch.nn.functional


def last_first(x, k):
    """Of equal elements it takes the last, where torch takes any."""
    values, ids = x.flip(-1).sort(stable=True, descending=True)
    return values[..., :k], x.shape[-1] - 1 - ids[..., :k]


def tied(*shape):
    return torch.randn(shape).mul(8).round().div(8).bfloat16()


@pytest.fixture(params=["whole", "in pieces"])
def cut(request, monkeypatch):
    if request.param == "in pieces":
        monkeypatch.setattr(sizes, "WHOLE", 512)
        monkeypatch.setattr(sizes, "PIECE", 512)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda ids: ids.index_fill(1, torch.tensor(3), -7), "-7 is not one of its 32 indices"),
        (lambda ids: ids[:, [0, 1, 2, 2]], "is chosen more than once"),
        (lambda ids: ids.flip(1), "is ranked before"),
    ],
)
def test_shown_indices_must_be_tied_distinct_and_in_order(spoil, message, cut):
    def reference(x):
        return x.topk(4).indices.int()

    args = (tied(64, 32),)
    passes(lambda x: last_first(x, 4)[1].int(), reference, args)
    fails(lambda x: spoil(last_first(x, 4)[1]).int(), reference, args, message)


def test_an_order_among_equals_is_demanded_only_where_torch_promises_one():
    args = (torch.randint(8, (300,)),)

    def backwards(x):
        return len(x) - 1 - x.flip(0).argsort(stable=True)

    passes(backwards, torch.argsort, args)
    fails(backwards, partial(torch.argsort, stable=True), args)
    fails(lambda x: backwards(-x)[0], torch.argmax, args)


def test_unsorted_indices_may_come_in_any_order_but_must_be_the_best():
    def reference(x):
        return x.topk(4, sorted=False)

    args = (torch.randn(32, 16, requires_grad=True),)
    passes(lambda x: [each.flip(1) for each in x.topk(4)], reference, args)
    fails(lambda x: [each[:, [0, 1, 2, 4]] for each in x.topk(5)], reference, args)
    fails(lambda x: (x.topk(4).values, x.topk(4).indices.flip(1)), reference, args, r"output\S*0")


def test_the_first_few_of_a_sort_are_a_top_k():
    args = (tied(16, 64),)
    passes(lambda x: last_first(x, 5)[1], lambda x: x.argsort(descending=True)[:, :5], args)
    fails(lambda x: last_first(x, 6)[1][:, 1:], lambda x: x.argsort(descending=True)[:, :5], args)


def test_a_gradient_goes_to_the_elements_that_the_kernel_chose(cut):
    def forgetful(x):
        values, ids = last_first(x, 4)
        other = x.sort(stable=True, descending=True).values[:, :4]
        return values.detach() + (other - other.detach()), ids

    args = (tied(64, 32).requires_grad_(),)
    passes(partial(last_first, k=4), lambda x: x.topk(4), args)
    fails(forgetful, lambda x: x.topk(4), args, "^FAIL .* backward")


def biased_router(x, weight, bias, dtype=None, shows=False, scores_bias=False):
    """As DeepSeek's: the best groups, and in them the best experts by a score that the weights leave out."""
    scores = F.linear(x.to(dtype), weight.to(dtype)).sigmoid()
    biased = scores + bias
    groups = biased.unflatten(1, (8, -1)).topk(2).values.sum(-1).topk(4, sorted=False).indices
    allowed = torch.zeros(len(x), 8, dtype=torch.bool).scatter(1, groups, True).repeat_interleave(8, 1)
    ids = biased.masked_fill(~allowed, 0).topk(6, sorted=False).indices
    weights = (biased if scores_bias else scores).gather(1, ids)
    weights = (weights / weights.sum(1, keepdim=True)).to(x.dtype)
    return (weights, ids) if shows else torch.zeros_like(scores, dtype=x.dtype).scatter(1, ids, weights)


@pytest.mark.parametrize("shows", [False, True])
def test_a_router_in_two_stages(shows):
    args = [
        each.bfloat16()
        for each in (torch.randn(128 if shows else 24, 32), torch.randn(64, 32) / 8, torch.randn(64) / 10)
    ]
    reference = partial(biased_router, shows=shows)
    (result,) = passes(partial(reference, dtype=torch.float32), reference, args)
    assert result.resolution < 0.03
    fails(partial(reference, dtype=torch.float32, scores_bias=True), reference, args)


def experts(x, gates, weights, dtype=None, fault=False):
    """Two layers that loop over the experts which have tokens, so the steps depend on the choices."""
    for layer, (gate, own) in enumerate(zip(gates, weights)):
        share, ids = F.linear(x.to(dtype), gate.to(dtype)).float().softmax(-1).max(-1)
        y = torch.zeros_like(x)
        for expert in ids.unique().tolist():
            rows = (ids == expert).nonzero()[:, 0]
            scale = 1.25 if fault and (layer, expert) == (1, 2) else 1
            y = y.index_add(0, rows, (x[rows] @ own[expert] * share[rows, None] * scale).to(x.dtype))
        x = x + y
    return x


def test_steps_that_depend_on_a_choice_are_followed_anew_for_the_kernels():
    x, gates, weights = torch.randn(192, 32), torch.randn(2, 4, 32) / 6, torch.randn(2, 4, 32, 32) / 6
    gates[:, 1] = gates[:, 0] + torch.randn(2, 32) / 200  # so that close calls are many
    args = x.bfloat16().requires_grad_(), gates.bfloat16(), weights.bfloat16().requires_grad_()
    forward, _ = passes(partial(experts, dtype=torch.float32), experts, args)
    assert any("close calls" in remark for remark in forward.remarks)
    fails(partial(experts, dtype=torch.float32, fault=True), experts, args, backward=False)


def top_p(x, p=0.9, backwards=False):
    ranked, ids = (x.flip(-1) if backwards else x).sort(stable=True if backwards else None)
    masked = ranked.masked_fill(ranked.float().softmax(-1).cumsum(-1) <= 1 - p, -torch.inf)
    y = torch.empty_like(x).scatter_(-1, ids, masked)
    return y.flip(-1) if backwards else y


@pytest.mark.parametrize("then", [lambda y: y, lambda y: y.float().softmax(-1)], ids=["logits", "odds"])
def test_a_cut_through_many_tied_tokens(then):
    args = (tied(4, 2000) * 3,)
    passes(lambda x: then(top_p(x, backwards=True)), lambda x: then(top_p(x)), args)
    fails(lambda x: then(top_p(x, 0.88)), lambda x: then(top_p(x)), args)


def test_a_cut_that_rounding_moves():
    def kept(x, dtype=None, least=0.05):
        odds = x.to(dtype).softmax(-1)
        return x.masked_fill(odds < least * odds.amax(-1, keepdim=True), -torch.inf).float().softmax(-1)

    args = (torch.randn(32, 1000).bfloat16(),)
    passes(partial(kept, dtype=torch.float32), kept, args)
    fails(partial(kept, least=0.06), kept, args)


def test_pruning_by_magnitude():
    def pruned(x, top=torch.topk):
        groups = x.reshape(-1, 4)
        return groups * torch.zeros_like(groups).scatter(1, top(groups.abs(), 2)[1], 1)

    args = (tied(64, 64),)
    passes(partial(pruned, top=last_first), pruned, args)
    fails(partial(pruned, top=lambda x, k: last_first(x.roll(1, 0), k)), pruned, args)


def test_what_has_too_many_candidates_is_inconclusive_and_not_wrong():
    def dispatched(x, ids):
        return x[ids.argsort()]

    args = torch.randn(400, 4), torch.randint(4, (400,))
    passes(dispatched, dispatched, args)
    with pytest.raises(Inconclusive, match="return the indices too"):
        assert_conforms(lambda x, ids: x[last_first(-ids, 400)[1]], dispatched, args)
    fails(lambda x, ids: dispatched(x, ids) * 100, dispatched, args)


def test_a_ranking_of_equal_elements_alone_is_blind():
    with pytest.raises(Inconclusive, match="all that it ranks is tied"):
        assert_conforms(lambda x: x.topk(2).indices, lambda x: x.topk(2).indices, (torch.zeros(8, 8),))


def test_a_row_with_nan_leaves_the_others_judged():
    x = torch.randn(64, 8)
    x[0, 0] = torch.nan
    passes(lambda x: x.topk(2), lambda x: x.topk(2), (x,))
    fails(lambda x: x.topk(2, largest=False), lambda x: x.topk(2), (x,))


def test_thorough_calls_each_get_their_own_way():
    passes(partial(last_first, k=4), lambda x: x.topk(4), (tied(16, 32).requires_grad_(),), thorough=True)
