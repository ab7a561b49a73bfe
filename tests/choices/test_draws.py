"""References that draw random numbers."""

from functools import partial

import pytest

from opconform import CannotFollow, WeakPass, assert_conforms
from opconform.reference.slicing import sizes
from support.verdicts import fails, passes

torch = pytest.importorskip("torch")
F = torch.nn.functional


def own_dropout(x, rate=0.25, shape=None, scale=4 / 3):
    return x * (torch.randint(1024, shape or x.shape) >= rate * 1024) * scale


dropout = partial(F.dropout, p=0.25)


def randn(*shape, dtype=torch.float32):
    return torch.randn(shape, dtype=dtype, requires_grad=True)


def test_a_remark_names_the_way():
    args = (randn(64, 64),)
    assert "the same random numbers" in passes(dropout, dropout, args)[0].remarks[0]
    forward, _ = passes(own_dropout, dropout, args)
    assert "read from its results" in forward.remarks[0] and 0.03 < forward.resolution < 0.06


@pytest.mark.parametrize("explicit", [False, True])
@pytest.mark.parametrize("is_right", [False, True])
def test_generators_end_as_after_one_call_of_the_reference(explicit, is_right):
    generator = torch.Generator().manual_seed(1) if explicit else torch.default_generator

    def reference(x):
        return x * (torch.rand(x.shape, generator=generator) >= 0.25) / 0.75

    x, start = randn(64, 64), generator.get_state()
    reference(x)
    wanted, default = generator.get_state(), torch.get_rng_state()
    generator.set_state(start)
    (passes if is_right else fails)(partial(own_dropout, rate=0.25 if is_right else 0.4), reference, (x,))
    assert torch.equal(generator.get_state(), wanted) and torch.equal(torch.get_rng_state(), default)


def test_a_generator_among_the_arguments():
    def noisy(x, generator):
        return (x + torch.randn(x.shape, generator=generator)).tanh()

    args = randn(8, 8), torch.Generator().manual_seed(1)
    passes(noisy, noisy, args, thorough=True)
    fails(lambda x, generator: noisy(x * 1.01, generator), noisy, args, "the same random numbers")


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        (partial(own_dropout, rate=0.28), r"is set [\d,]+ of 32,768 times, or 7[12].\d+%; expected 75%"),
        (partial(own_dropout, shape=(256,)), "along axis 1"),
        (partial(own_dropout, shape=(128, 1)), "along axis 0|the mask is set"),
        (lambda x: own_dropout(x.view(2, -1), shape=(16384,)).view_as(x), "16,384 apart"),
        (lambda x: own_dropout(x.view(-1, 2), shape=(16384, 1)).view_as(x), "1 apart"),
        (partial(own_dropout, scale=1), "0.75 times the expected"),
        (lambda x: x, "0.75 times the expected"),
    ],
)
def test_faulty_masks(kernel, message):
    fails(kernel, dropout, (randn(128, 256),), message, backward=False)


def test_two_masks_must_differ():
    def reference(x, y):
        return dropout(x), dropout(y)

    args = randn(64, 64), randn(64, 64)
    passes(lambda x, y: (own_dropout(x), own_dropout(y)), reference, args)
    fails(
        lambda x, y: own_dropout(torch.stack([x, y]), shape=x.shape).unbind(), reference, args, "correlation"
    )


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
@pytest.mark.parametrize("width", [16, 128])
def test_a_mask_between_a_product_and_a_norm(width, dtype):
    """Where the product is small the mask does not show, and yet the weight's gradient depends on it."""

    def block(x, weight, residual, drop=dropout):
        return F.layer_norm(residual + drop(x @ weight), (width,))

    args = randn(256, 32, dtype=dtype), randn(32, width, dtype=dtype), randn(256, width, dtype=dtype)
    args[1].data /= 6
    assert_conforms(partial(block, drop=own_dropout), block, args)
    fails(partial(block, drop=partial(own_dropout, scale=1)), block, args, backward=False)


def test_a_mask_after_relu_and_one_for_whole_channels():
    passes(lambda x: own_dropout(x.relu()), lambda x: dropout(x.relu()), (randn(64, 64),))
    reference, args = partial(F.dropout2d, p=0.25), (randn(32, 64, 2, 2),)
    passes(partial(own_dropout, shape=(32, 64, 1, 1)), reference, args)
    fails(own_dropout, reference, args)


def test_a_large_mask(monkeypatch):
    monkeypatch.setattr(sizes, "WHOLE", 4096)
    monkeypatch.setattr(sizes, "PIECE", 4096)
    passes(own_dropout, dropout, (randn(128, 128),))
    fails(partial(own_dropout, rate=0.3), dropout, (randn(128, 128),), "expected 75%")


def test_a_small_mask_makes_a_weak_pass():
    with pytest.warns(WeakPass, match="a frequency that is .* off would pass"):
        assert_conforms(own_dropout, dropout, (randn(8, 8),))


def test_thorough_calls_each_have_their_own_mask():
    assert_conforms(own_dropout, dropout, (randn(64, 64),), thorough=True)


def test_draws_that_nothing_shows_cannot_be_followed():
    args = randn(16, 16), randn(16, 16)
    with pytest.raises(CannotFollow, match="neither draws the same nor shows its own"):
        assert_conforms(lambda x, w: own_dropout(x) @ w, lambda x, w: dropout(x) @ w, args)
    with pytest.raises(AssertionError, match="the same random numbers"):
        assert_conforms(lambda x, w: dropout(x) @ w.T, lambda x, w: dropout(x) @ w, args)


def test_noise_that_is_returned():
    def reference(mean, scale):
        noise = torch.randn_like(mean)
        return mean + scale * noise, noise

    def kernel(mean, scale, terms=None):
        noise = torch.special.ndtri(torch.rand_like(mean).clamp(min=1e-9))
        if terms:
            noise = (torch.rand(terms, *mean.shape).sum(0) - terms / 2) * (12 / terms) ** 0.5
        return mean + scale * noise, noise

    args = randn(256, 256), randn(256, 256)
    passes(kernel, reference, args)
    fails(partial(kernel, terms=3), reference, args, "a draw is below")


def sample(logits):
    return torch.multinomial(logits.softmax(-1), 1)


def gumbel(logits, shape=None):
    return (logits - torch.empty(shape or logits.shape).exponential_().log()).argmax(-1, keepdim=True)


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        (
            lambda x: gumbel(x / 1.1),
            r"tokens, about .* are picked [\d,]+ of 65,536 times, or .*%; expected .*%",
        ),
        (lambda x: gumbel(x.nan_to_num(neginf=-3)), r"outside the support, such as 0 in row"),
        (lambda x: gumbel(x) + 50, "outside the support"),
        (lambda x: sample(x.where(x.softmax(-1) > 1e-3, -torch.inf)), "the least likely tokens.* 0 of"),
        (lambda x: gumbel(x, x.shape[1:]), "correlation|is picked|are picked"),
        (lambda x: gumbel(x.index_fill(1, torch.tensor(49), -torch.inf)), "49 is picked 0 of|tokens"),
    ],
)
def test_faulty_samplers(kernel, message):
    fails(kernel, sample, ((2 * torch.randn(256, 50)).index_fill(1, torch.tensor(0), -torch.inf),), message)


def nucleus(logits, p=0.8):
    """As Llama's own: it picks among the sorted tokens, and gives the logarithm of the odds too."""
    ranked, ids = logits.float().softmax(-1).sort(descending=True)
    ranked = ranked.masked_fill(ranked.cumsum(-1) - ranked > p, 0)
    tokens = ids.gather(1, torch.multinomial(ranked / ranked.sum(-1, keepdim=True), 1))
    return tokens[:, 0], logits.float().log_softmax(-1).gather(1, tokens)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
def test_a_pick_among_sorted_tokens_and_what_follows_from_it(dtype):
    def kernel(logits, p=0.8, shift=0):
        odds = logits.float().softmax(-1)
        likelier = (odds[:, None, :] * (odds[:, None, :] > odds[:, :, None])).sum(-1)
        tokens = gumbel(logits.float().masked_fill(likelier > p, -torch.inf))
        return tokens[:, 0], odds.gather(1, tokens).log() + shift

    args = (torch.randn(256, 24).to(dtype),)
    (result,) = passes(kernel, nucleus, args)
    assert result.resolution < 0.02 and "in 256 calls" in result.remarks[0]
    fails(partial(kernel, p=0.75), nucleus, args, "least likely")
    fails(partial(kernel, shift=1e-3), nucleus, args, r"output\[1\]")


def test_picks_that_depend_on_earlier_ones_need_the_same_numbers():
    def generate(table, pick=sample):
        first = pick(table[:4])
        return torch.cat([first, pick(table[first[:, 0]])], 1)

    args = (torch.randn(16, 16),)
    passes(generate, generate, args)
    with pytest.raises(CannotFollow, match="neither draws the same"):
        assert_conforms(partial(generate, pick=lambda x: gumbel(x.flip(1))), generate, args)


def test_a_sampler_may_repeat_itself_only_if_the_reference_does():
    def seeded(logits):
        return torch.multinomial(logits.softmax(-1), 1, generator=torch.Generator().manual_seed(1))

    args = (torch.randn(2048, 8),)
    assert "in one call" in passes(seeded, seeded, args)[0].remarks[0]
    fails(seeded, sample, args, "every call gave the same picks")


@pytest.mark.parametrize("size", [(3,), (8, 8)])
def test_normal_numbers_around_a_tensor(size):
    args = torch.randn(size), torch.rand(size)
    passes(torch.normal, torch.normal, args)
    passes(lambda mean, std: torch.normal(mean, 2.0), lambda mean, std: torch.normal(mean, 2.0), args)
    fails(lambda mean, std: torch.normal(mean, std * std), torch.normal, args)
