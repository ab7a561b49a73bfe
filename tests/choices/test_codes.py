"""An uncertain code is one of its neighbours, however it is packed, looked up or multiplied."""

from functools import partial

import pytest

from opconform import Precision, WeakPass, assert_conforms
from opconform.reference.slicing import sizes
from support.verdicts import fails, passes

torch = pytest.importorskip("torch")
STOCHASTIC = Precision(rounding="stochastic")


@pytest.fixture(params=["whole", "in pieces"], autouse=True)
def cut(request, monkeypatch):
    if request.param == "in pieces":
        monkeypatch.setattr(sizes, "WHOLE", 4096)
        monkeypatch.setattr(sizes, "PIECE", 4096)


def at_ties():
    """A quarter of the quotients by 3 are halves."""
    return (torch.randint(0, 56, (32, 256)) * 0.75,)


def codes(x, tie=0.0):
    return (x / 3 + tie).round().int() if tie else (x / 3).round().int()


PACKINGS = {
    "plain": lambda q: q,
    "nibbles": lambda q: (q[:, ::2] | q[:, 1::2] << 4).to(torch.uint8),
    "signed": lambda q: ((q[:, ::2] - 8) & 15 | (q[:, 1::2] - 8) << 4).to(torch.int8),
    "words": lambda q: (q.unflatten(1, (-1, 8)) << torch.arange(0, 32, 4)).sum(-1).int(),
    "looked up": lambda q: torch.tensor([3, 1, 4, 15, 9, 2, 6, 5, 35, 8, 97, 93, 23, 84, 62, 64])[q],
}


@pytest.mark.parametrize("name", PACKINGS)
def test_a_tie_may_go_either_way_and_no_further(name):
    def one_too_far(x):
        q = codes(x)
        first = (x % 3 == 1.5).flatten().nonzero()[0]
        lower = (x.flatten()[first] / 3).floor().int()
        return q.flatten().index_put((first,), torch.where(q.flatten()[first] == lower, lower - 1, lower + 2))

    pack, args = PACKINGS[name], at_ties()
    args[0][0, :3] = torch.tensor([3.0, 13.5, 6.0])
    for tie in (1e-3, -1e-3):
        passes(lambda x, tie=tie: pack(codes(x, tie)), lambda x: pack(codes(x)), args)
    fails(lambda x: pack(one_too_far(x).view_as(x)), lambda x: pack(codes(x)), args, "1 of")


def test_the_message_lists_the_candidates():
    fails(lambda x: codes(x) - 1, codes, (torch.tensor([13.5]),), "got 3, expected 4 or 5")


def test_flags_that_are_packed_into_bits():
    def signs(x, y, shift=0.0):
        flags = (x / 3 - y + shift > 0).to(torch.uint8).unflatten(1, (-1, 8))
        return (flags << torch.arange(8, dtype=torch.uint8)).sum(-1).to(torch.uint8)

    (x,) = at_ties()
    args = x, torch.randint(1, 14, x.shape).float()
    passes(partial(signs, shift=1e-3), signs, args)
    fails(partial(signs, shift=0.3), signs, args)


@pytest.mark.parametrize("shows", [False, True])
def test_a_product_of_codes(shows):
    def layer(x, weight, tie=0.0, shown=None):
        y = torch._int_mm((own := codes(x, tie)).to(torch.int8), weight)
        return (y, codes(x, shown) if shown else own) if shows else y

    args = *at_ties(), torch.randint(-128, 128, (256, 32), dtype=torch.int8)
    passes(partial(layer, tie=1e-3), layer, args)
    fails(lambda x, weight: layer(x, weight.roll(1, 0)), layer, args)
    if shows:
        fails(partial(layer, tie=1e-3, shown=-1e-3), layer, args, r"output\[0\]")


def stochastic(x, bits=16):
    noise = torch.randint(1 << bits, x.shape, dtype=torch.int32) << (16 - bits)
    return ((x.view(torch.int32) + noise) & -65536).view(torch.float32).bfloat16()


def step(weight, update, store=torch.Tensor.bfloat16):
    weight.copy_(store(weight.float() - 1e-3 * update.float()))


def test_small_updates_are_kept_at_the_right_odds():
    args = torch.randn(64, 256).bfloat16(), torch.randn(64, 256).bfloat16()
    (result,) = passes(partial(step, store=stochastic), step, args, precision=STOCHASTIC)
    assert 0.01 < result.resolution < 0.04
    fails(step, step, args, "rounded away from zero.*expected", precision=STOCHASTIC)
    fails(partial(step, store=partial(stochastic, bits=2)), step, args, "expected", precision=STOCHASTIC)


def test_a_value_that_needs_no_rounding_is_kept():
    x = torch.randn(64, 256)
    x[0] = x[0].bfloat16()

    def restless(x):
        return stochastic(torch.cat([x[:1] * (1 + 2**-10), x[1:]]))

    passes(stochastic, torch.Tensor.bfloat16, (x,), precision=STOCHASTIC)
    fails(stochastic, torch.Tensor.bfloat16, (x,))
    fails(restless, torch.Tensor.bfloat16, (x,), "in the first row", precision=STOCHASTIC)


def test_a_sum_in_16_bits_and_a_product():
    args = torch.randn(128, 128).bfloat16(), torch.randn(128, 128).bfloat16()
    for function in (torch.add, torch.matmul):
        passes(
            lambda a, b, f=function: stochastic(f(a.float(), b.float())), function, args, precision=STOCHASTIC
        )
        fails(function, function, args, "rounded away", precision=STOCHASTIC)


def test_float8():
    def kernel(x, bias=0.0):
        spacing = 2 ** (x.abs().clamp(min=2**-6).log2().floor() - 3)
        return ((x / spacing + (torch.rand_like(x) + bias).clamp(max=0.999)).floor() * spacing).to(
            torch.float8_e4m3fn
        )

    def reference(x):
        return x.to(torch.float8_e4m3fn)

    args = (torch.randn(64, 256),)
    passes(kernel, reference, args, precision=STOCHASTIC)
    fails(partial(kernel, bias=0.1), reference, args, "rounded away", precision=STOCHASTIC)


def test_too_few_elements_to_see_the_odds_make_a_weak_pass():
    with pytest.warns(WeakPass, match="rounding to nearest would pass"):
        assert_conforms(stochastic, torch.Tensor.bfloat16, (torch.randn(8),), precision=STOCHASTIC)


@pytest.mark.parametrize("ties", [1, 2000])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
def test_hidden_codes_that_turn_move_whole_rows_of_a_scaled_product(ties, dtype):
    def layer(x, weight, tie=0.0):
        return (torch._int_mm(codes(x, tie).to(torch.int8), weight) * 0.01).to(dtype)

    x = torch.randint(40, (32, 256)) * 3.0
    x.view(-1)[torch.randperm(x.numel())[:ties]] += 1.5
    args = x, torch.randint(-128, 128, (256, 64), dtype=torch.int8)
    for tie in (1e-3, -1e-3):
        passes(partial(layer, tie=tie), layer, args)
