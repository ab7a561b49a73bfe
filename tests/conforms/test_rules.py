"""The rules for ATen's operations: torch's own kernel passes sharply, and one with a planted fault fails."""

import copy
import math

import pytest

from opconform import assert_conforms

torch = pytest.importorskip("torch")
F, nn, aten = torch.nn.functional, torch.nn, torch.ops.aten
pytestmark = pytest.mark.filterwarnings("error::opconform.WeakPass")
in_each_dtype = pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16], ids=str)


@pytest.fixture(autouse=True)
def _seeded():
    with torch.random.fork_rng():
        torch.manual_seed(0)
        yield


def draw(*shapes, dtype=torch.float32):
    return [torch.randn(shape).to(dtype).requires_grad_() for shape in shapes]


def distinct(*shape, dtype=torch.float32):
    """No two are equal, in any of the dtypes."""
    count = math.prod(shape)
    assert count <= 256
    return ((torch.randperm(count) - 99.5) / 64).reshape(shape).to(dtype).requires_grad_()


def tells_apart(reference, wrong, args, naming=None, **options):
    results = assert_conforms(reference, reference, args, **options)
    assert not [remark for result in results for remark in result.remarks if "opaque" in remark]
    with pytest.raises(AssertionError, match=naming):
        assert_conforms(wrong, reference, args, **options)


def with_gradient_times(factor, x):
    return x.detach() + (x - x.detach()) * factor


def with_gates_swapped(module):
    wrong = copy.deepcopy(module)
    with torch.no_grad():
        for name, weight in wrong.named_parameters():
            if name.startswith("weight_hh"):
                weight.copy_(weight.roll(module.hidden_size // 2, 0))
    return wrong


LAYERS = {
    "lstm": lambda: nn.LSTM(8, 8),
    "two ways": lambda: nn.LSTM(8, 8, num_layers=2, bidirectional=True, batch_first=True),
    "projected": lambda: nn.LSTM(8, 8, num_layers=2, proj_size=4, bias=False),
    "gru": lambda: nn.GRU(8, 8, bidirectional=True),
    "tanh": lambda: nn.RNN(8, 8, num_layers=2, dropout=0.5).eval(),
    "relu": lambda: nn.RNN(8, 8, nonlinearity="relu", bias=False),
}


@pytest.mark.filterwarnings("ignore:LSTM with projections")
@pytest.mark.parametrize(
    ("name", "dtype"),
    [*((name, torch.float32) for name in LAYERS), ("lstm", torch.bfloat16), ("gru", torch.float16)],
    ids=str,
)
def test_recurrent_layers(name, dtype):
    layer = LAYERS[name]().to(dtype)
    tells_apart(layer, with_gates_swapped(layer), draw((3, 3, 8), dtype=dtype))


@in_each_dtype
@pytest.mark.parametrize("kind", [nn.LSTMCell, nn.GRUCell, nn.RNNCell])
def test_recurrent_cells(kind, dtype):
    cell = kind(8, 16).to(dtype)
    x, h, c = draw((8, 8), (8, 16), (8, 16), dtype=dtype)
    tells_apart(cell, with_gates_swapped(cell), (x, (h, c) if kind is nn.LSTMCell else h))


@pytest.mark.parametrize("kind", [nn.GRU, nn.LSTMCell])
def test_recurrence_under_autocast(kind):
    module = kind(16, 16)
    with torch.autocast("cpu", torch.bfloat16):
        tells_apart(module, lambda x: module(x * 1.2), draw((6, 16)), backward=False)


def test_packed_sequences():
    layer, lengths = nn.LSTM(8, 8, bidirectional=True), torch.tensor([2, 4, 1])

    def packed(x, h, c, lengths=lengths):
        rows = nn.utils.rnn.pack_padded_sequence(x, lengths, batch_first=True, enforce_sorted=False)
        y, state = layer(rows, (h, c))
        return nn.utils.rnn.pad_packed_sequence(y, True, -1.0, total_length=5), state

    args = draw((3, 5, 8), (2, 3, 8), (2, 3, 8))
    tells_apart(packed, lambda *args: packed(*args, lengths=torch.tensor([3, 4, 1])), args)


@pytest.mark.parametrize("kind", [nn.GRU, nn.LSTM])
def test_dropout_between_recurrent_layers(kind):
    layer = kind(4, 4, num_layers=2, dropout=0.5)
    assert_conforms(layer, layer, draw((2, 2, 4)))
    with pytest.raises(AssertionError, match="the same random numbers"):
        assert_conforms(lambda x: layer(x * 1.01), layer, draw((2, 2, 4)))


@in_each_dtype
@pytest.mark.parametrize(
    "shapes", [[(32, 16), (3, 16, 8)], [(3, 8, 16), (16, 32)], [(8, 32), (32, 16)]], ids=str
)
def test_grouped_products(shapes, dtype):
    def product(*ends):
        return lambda a, b: torch._grouped_mm(a, b, torch.tensor(ends).int(), out_dtype=dtype)

    tells_apart(product(8, 8, 32), product(8, 16, 32), draw(*shapes, dtype=dtype))


def test_a_grouped_product_of_two_batches():
    tells_apart(torch._grouped_mm, lambda a, b: a @ b.flip(0), draw((2, 8, 16), (2, 16, 8)))


def test_rows_past_the_last_group_may_hold_anything():
    def kernel(written):
        def product(a, b, ends):
            rows = torch.cat([a[:8] @ b[0], a[8:written] @ b[1]])
            return F.pad(rows, (0, 0, 0, 64 - written), value=math.nan)

        return product

    args = (*draw((64, 16), (2, 16, 8)), torch.tensor([8, 63]).int())
    assert_conforms(kernel(63), torch._grouped_mm, args)
    with pytest.raises(AssertionError):
        assert_conforms(kernel(62), torch._grouped_mm, args)


def float8_factors(by_rows):
    a, b = (torch.randn(shape).to(torch.float8_e4m3fn) for shape in ((16, 32), (16, 32)))
    return a, b.t(), *(torch.rand(shape if by_rows else ()) + 0.5 for shape in ((16, 1), (1, 16)))


@pytest.mark.parametrize("by_rows", [False, True])
@pytest.mark.parametrize(
    "dtype", [torch.float32, torch.bfloat16, torch.float16, torch.float8_e4m3fn], ids=str
)
def test_scaled_products(by_rows, dtype):
    bias = torch.randn(16).to(dtype if dtype.itemsize > 1 else torch.bfloat16)

    def product(a, b, a_scale, b_scale):
        return torch._scaled_mm(a, b, a_scale, b_scale, bias, torch.tensor(3.0), dtype, use_fast_accum=True)

    tells_apart(
        product, lambda a, b, a_scale, b_scale: product(a, b, a_scale, b_scale * 1.1), float8_factors(by_rows)
    )


@pytest.mark.skipif(not hasattr(F, "scaled_mm"), reason="this torch has no scaled_mm")
@pytest.mark.parametrize("by_rows", [False, True])
def test_scaled_products_by_recipes(by_rows):
    recipe = F.ScalingType.RowWise if by_rows else F.ScalingType.TensorWise

    def product(a, b, a_scale, b_scale):
        return F.scaled_mm(a, b, a_scale, recipe, b_scale, recipe)

    tells_apart(product, lambda *args: product(*args) * 1.05, float8_factors(by_rows))


def with_nan(x):
    x = x.detach().clone()
    x[0, :2], x[1, 5] = math.nan, math.nan
    return x.requires_grad_()


@pytest.mark.parametrize("interpolation", ["linear", "lower", "higher", "nearest", "midpoint"])
@pytest.mark.parametrize("function", [torch.quantile, torch.nanquantile])
def test_quantiles(function, interpolation):
    def at(*shares):
        return lambda x: function(x, torch.tensor(shares), 1, interpolation=interpolation)

    x = distinct(6, 31)
    tells_apart(
        at(0.1, 0.5, 0.77), at(0.1, 0.54, 0.77), [with_nan(x) if function is torch.nanquantile else x]
    )


def test_the_median_as_a_quantile():
    tells_apart(lambda x: x.quantile(0.5, -1), lambda x: x.mean(-1), draw((8, 33)))


def test_nan_spoils_only_its_own_rows_quantile():
    x = with_nan(distinct(6, 31)).detach()
    tells_apart(lambda x: x.quantile(0.3, 1), lambda x: x.nanquantile(0.3, 1), [x])


def test_a_quantiles_gradient_by_its_share():
    args = (*draw((33, 8)), torch.tensor([0.3, 0.6], requires_grad=True))
    reference = lambda x, q: x.quantile(q, 0, keepdim=True)  # noqa: E731
    tells_apart(reference, lambda x, q: reference(x, with_gradient_times(1.05, q)), args, r"grad\(q\)")


@in_each_dtype
def test_medians(dtype):
    x = distinct(8, 32, dtype=dtype)
    tells_apart(lambda x: tuple(x.median(1)), lambda x: tuple(x.kthvalue(17, 1)), [x])
    tells_apart(lambda x: tuple(x.kthvalue(3, 0)), lambda x: tuple(x.kthvalue(4, 0)), [x])
    tells_apart(lambda x: tuple(x.nanmedian(1)), lambda x: tuple(x.median(1)), [with_nan(x)])
    tells_apart(torch.nanmedian, lambda x: x.nan_to_num(9).median(), [with_nan(x)])


def test_the_median_of_computed_values():
    tells_apart(
        lambda x: (x * 1.1).median(), lambda x: (x * 1.1).flatten().kthvalue(17).values, [distinct(4, 8)]
    )


def test_equal_medians_share_the_gradient():
    x = torch.tensor([1.0, 2, 2, 2, 5], requires_grad=True)
    tells_apart(torch.median, lambda x: x.median(0).values, [x], r"grad\(")


@in_each_dtype
def test_native_layer_norm(dtype):
    def norm(x, w, b):
        return torch.native_layer_norm(x, [16], w, b, 1e-5)

    x, w, b = draw((8, 16, 16), 16, 16, dtype=dtype)
    if dtype != torch.float32:  # torch adds up these gradients in 16 bits, which is one of its known faults
        w, b = w.detach(), b.detach()
    tells_apart(norm, lambda x, w, b: norm(with_gradient_times(1.1, x), w, b), (x, w, b), r"grad\(x\)")


@in_each_dtype
def test_native_group_norm(dtype):
    def norm(x, w, b):
        return torch.native_group_norm(x, w, b, 8, 16, 16, 4, 1e-5)

    args = draw((8, 16, 16), 16, 16, dtype=dtype)
    tells_apart(norm, lambda x, w, b: norm(with_gradient_times(1.1, x), w, b), args, r"grad\(x\)")


BATCH_NORMS = {
    "native": lambda *args, rate: torch.native_batch_norm(*args, True, rate, 1e-5),
    "legit": lambda *args, rate: aten._native_batch_norm_legit(*args, True, rate, 1e-5),
    "functional": lambda *args, rate: aten._native_batch_norm_legit_functional(*args, True, rate, 1e-5),
    "with update": lambda *args, rate: aten._batch_norm_with_update(*args, rate, 1e-5),
    "instance": lambda x, w, b, *running, rate: F.instance_norm(x, *running, w, b, momentum=rate),
    "statistics": lambda x, w, b, *running, rate: torch.batch_norm_update_stats(x.detach(), *running, rate),
}


def batch_norm_arguments(dtype):
    return *draw((4, 16, 16), 16, 16, dtype=dtype), torch.randn(16).to(dtype), (torch.rand(16) + 2).to(dtype)


@in_each_dtype
@pytest.mark.parametrize("name", BATCH_NORMS)
def test_running_statistics(name, dtype):
    def at(rate):
        return lambda x, w, b, mean, variance: BATCH_NORMS[name](x, w, b, mean, variance, rate=rate)

    backward = name not in ("statistics", "functional")
    tells_apart(at(0.1), at(0.2), batch_norm_arguments(dtype), backward=backward)


@pytest.mark.parametrize(
    "norm",
    [
        lambda *args, eps: torch.native_batch_norm(*args, False, 0.1, eps),
        lambda *args, eps: aten._native_batch_norm_legit(*args, False, 0.1, eps),
        lambda *args, eps: aten._native_batch_norm_legit(*args[:3], True, 0.1, eps),
        lambda *args, eps: aten._native_batch_norm_legit_no_training(*args, 0.1, eps),
        lambda *args, eps: aten._batch_norm_no_update(*args, 0.1, eps),
    ],
)
def test_batch_norms_that_update_nothing(norm):
    args = batch_norm_arguments(torch.float32)
    tells_apart(lambda *args: norm(*args, eps=1e-5), lambda *args: norm(*args, eps=1e-3), args)


@in_each_dtype
def test_division_with_infinities(dtype):
    a = torch.tensor([-1, 1, 1, -1, 0, 7, -7, math.inf, math.inf, 6], dtype=dtype)
    b = torch.tensor([math.inf, -math.inf, math.inf, -math.inf, math.inf, 2, 2, 2, 0, 3], dtype=dtype)
    tells_apart(torch.floor_divide, lambda a, b: (a / b).floor(), (a, b))
    tells_apart(torch.remainder, lambda a, b: a - (a / b).floor() * b, (a, b))
    tells_apart(torch.fmod, torch.remainder, (a, b))


@pytest.mark.parametrize("mode", ["floor", "trunc"])
def test_a_whole_quotient_is_not_open_to_the_number_below(mode):
    def divided(x):
        return torch.div(x, 3, rounding_mode=mode)

    tells_apart(divided, lambda x: divided(x - 0.5 * (x == 9)), [torch.arange(30.0)])


def test_a_test_for_nan_on_computed_values():
    def tests(x):
        y = x * 1.1
        return y != y, y.isfinite(), y.isposinf(), torch.isclose(y, x, rtol=0, atol=0.15)

    x = torch.tensor([1, 2, math.nan, math.inf, -math.inf])
    tells_apart(tests, lambda x: tests(x.flip(0)), [x])


REARRANGEMENTS = {
    "reflect": lambda x: F.pad(x, (1, 2, 0, 1), "reflect"),
    "replicate": lambda x: F.pad(x, (1, 2, 0, 1), "replicate"),
    "shuffle": lambda x: F.pixel_shuffle(x, 2),
    "unfold": lambda x: F.unfold(x, 3, padding=1),
    "nearest": lambda x: F.interpolate(x, scale_factor=1.7, mode="nearest-exact"),
    "scatter": lambda x: torch.select_scatter(x, x[0].rot90(1, (1, 2)), 0, 1),
    "blocks": lambda x: torch.block_diag(*x[0]),
    "parts": lambda x: torch.unbind_copy(x, 1)[2],
}


@pytest.mark.parametrize("name", REARRANGEMENTS)
def test_a_rearrangement_must_be_exact(name):
    moved = REARRANGEMENTS[name]
    tells_apart(moved, lambda x: moved(x) * (1 + 2**-22), draw((2, 4, 5, 5)))


SMALL_OPERATIONS = {
    "addmv": lambda x, y: torch.addmv(x[0], x, y[0], beta=0.5, alpha=2),
    "addbmm": lambda x, y: torch.addbmm(x, x.view(2, 16, 8), y.view(2, 8, 16), beta=0.5),
    "addr": lambda x, y: torch.addr(x, y[0], y[1], alpha=0.3),
    "cross": lambda x, y: torch.linalg.cross(x[:, :3], y[:, :3]),
    "logit": lambda x, y: (x / 8 + 0.5).logit(0.05),
    "with logits": lambda x, y: F.binary_cross_entropy_with_logits(
        x, y.detach().sigmoid(), pos_weight=y.detach()[0].abs(), reduction="none"
    ),
    "celu": lambda x, y: F.celu(x / 4, 2.0),
    "prelu": lambda x, y: F.prelu(x, y[0]),
    "pow": lambda x, y: (x.abs() + 1) ** y,
    "ldexp": lambda x, y: torch.ldexp(x, y),
    "round": lambda x, y: x.detach().round(decimals=1),
    "frac": lambda x, y: x.frac(),
    "nan_to_num": lambda x, y: x.masked_fill(y > 1, math.nan).nan_to_num(2.0),
    "nansum": lambda x, y: x.masked_fill(y > 1, math.nan).nansum(0),
    "aminmax": lambda x, y: torch.stack(x.detach().aminmax(dim=1)),
    "distance": F.pairwise_distance,
}


@in_each_dtype
@pytest.mark.parametrize("name", SMALL_OPERATIONS)
def test_small_operations(name, dtype):
    function = SMALL_OPERATIONS[name]
    tells_apart(function, lambda x, y: function(x, y) * 1.05, draw((16, 16), (16, 16), dtype=dtype))


def test_a_whole_power_of_two_may_be_out_of_range():
    args = torch.tensor([1e-30, 3e30]), torch.tensor([200, -200])
    tells_apart(torch.ldexp, lambda x, n: x * 2.0**n, args)


@pytest.mark.parametrize("reduction", ["none", "mean", "sum"])
def test_ctc_loss(reduction):
    """The last sample is too short for its repeated label."""

    def loss(*durations):
        targets = torch.tensor([[1, 2, 2], [3, 1, 0], [0, 0, 0], [2, 2, 2]])
        return lambda x: F.ctc_loss(x, targets, durations, (3, 2, 0, 3), 0, reduction, zero_infinity=True)

    log_probabilities = torch.randn(12, 4, 4).log_softmax(-1).requires_grad_()
    tells_apart(loss(12, 7, 3, 4), loss(12, 8, 3, 4), [log_probabilities])


@in_each_dtype
@pytest.mark.parametrize("mode", ["bilinear", "bicubic"])
def test_interpolation(mode, dtype):
    def resized(**how):
        return lambda x: F.interpolate(x, scale_factor=1.7, mode=mode, **how)

    x = torch.randn(2, 3, 8, 8).to(dtype).requires_grad_(dtype == torch.float32)
    tells_apart(resized(), resized(recompute_scale_factor=True), [x])
    tells_apart(resized(align_corners=True), resized(), [x])


@pytest.mark.parametrize("mode", ["bilinear", "bicubic"])
def test_antialiased_interpolation(mode):
    def shrunk(antialias):
        return lambda x: F.interpolate(x, (5, 7), mode=mode, antialias=antialias)

    tells_apart(shrunk(True), shrunk(False), draw((2, 3, 16, 16)))


def test_grid_sample():
    def sampled(padding):
        return lambda x, grid: F.grid_sample(x, grid, padding_mode=padding, align_corners=False)

    tells_apart(sampled("reflection"), sampled("border"), draw((2, 3, 6, 6), (2, 5, 5, 2)))


def test_an_empty_batch_leaves_the_running_statistics():
    def norm(x, mean, variance):
        return F.batch_norm(x, mean, variance, training=True), mean + 1

    args = torch.zeros(0, 4), torch.randn(4), torch.ones(4)
    tells_apart(norm, lambda x, mean, variance: norm(x, mean * 0.9, variance), args)


@in_each_dtype
def test_the_norm_of_a_row_of_zeros_has_a_gradient(dtype):
    def careless(x):
        return (x * 2).float().square().sum(1).sqrt().to(dtype)

    x = (torch.randn(16, 16) * (torch.arange(16) > 0)[:, None]).to(dtype).requires_grad_()
    tells_apart(lambda x: (x * 2).norm(dim=1), careless, [x], "NaN")


WITH_A_NUMBER = {
    "add": lambda x, n: torch.add(x + n, x, alpha=n),
    "sub": lambda x, n: torch.sub(n - x, n, alpha=3),
    "mul": lambda x, n: x * n,
    "div": lambda x, n: x / n,
    "out of range": lambda x, n: x * 1e-3 * (n * 1e5),
    "addcmul": lambda x, n: torch.addcmul(x, x, x, value=n),
    "addcdiv": lambda x, n: torch.addcdiv(x, x, x.abs() + 1, value=n),
    "pow": lambda x, n: x.abs() ** n + n**x,
    "clamp": lambda x, n: x.clamp(-1, n),
    "masked_fill": lambda x, n: x.masked_fill(x > 0, n),
    "where": lambda x, n: torch.where(x > 0, x, n),
    "full": lambda x, n: torch.full_like(x, n) + x.clone().fill_(n) + x.new_full((1,), n),
    "comparison": lambda x, n: x * (x > n),
    "lerp": lambda x, n: torch.lerp(x, x.flip(0), n),
    "pad": lambda x, n: F.pad(x, (4, 4), value=n),
}


@in_each_dtype
@pytest.mark.parametrize("name", WITH_A_NUMBER)
def test_a_number_that_was_read_from_a_tensor(name, dtype):
    def reading(factor):
        return lambda x: WITH_A_NUMBER[name](x, x.float().square().mean().item() * factor)

    tells_apart(reading(0.9), reading(1.2), [torch.randn(16, 16).to(dtype)])


BROADCASTS = {
    "add": lambda x, row: torch.add(x, row, alpha=0.3),
    "rsub": lambda x, row: torch.rsub(row, x, alpha=0.3),
    "lerp": lambda x, row: torch.lerp(x, row, 0.3),
    "addcmul": lambda x, row: torch.addcmul(x, row, row.detach(), value=0.3),
    "baddbmm": lambda x, row: torch.baddbmm(row, x[None, :, :8], x[None].detach(), beta=0.3),
    "repeat": lambda x, row: row.repeat(3, 4, 2),
}


@pytest.mark.parametrize("name", BROADCASTS)
def test_a_gradient_may_be_rounded_before_a_broadcast_is_undone(name):
    function = BROADCASTS[name]
    args = draw((8, 512), 512, dtype=torch.bfloat16)
    tells_apart(function, lambda x, row: function(x, with_gradient_times(1.05, row)), args, r"grad\(row\)")


def test_the_gradient_of_a_products_only_zero():
    x = torch.tensor([2.0, 0, 3], requires_grad=True)
    tells_apart(torch.prod, lambda x: with_gradient_times(0.9, x).prod(), [x], r"grad\(")
