"""A long sum is allowed what usual orders of summation do to its terms, and no more."""

import numpy as np
import pytest

from opconform import dtypes
from opconform.answer.solve import Solver
from opconform.check.programs import Drawn
from opconform.ops.accuracy import drift, sums
from opconform.ops.core import op
from opconform.reference.bounded import Reference
from opconform.reference.slicing import sizes
from support.case_text import case_of


def after_a_huge_term(terms):
    return np.concatenate([[1.0], terms[1:]])


HARD_TERMS = {
    "constant": lambda random, n: np.full(n, 0.1),
    "nearly equal": lambda random, n: random.normal(0.7, 1e-4, n),
    "offset": lambda random, n: random.normal(10, 0.1, n),
    "sorted": lambda random, n: np.sort(random.normal(size=n)),
    "squares": lambda random, n: random.random(n) ** 2,
    "sorted squares": lambda random, n: np.sort(random.random(n) ** 2),
    "few values": lambda random, n: random.choice(random.random(12), n),
    "periodic": lambda random, n: np.resize([0.3, 0.7], n),
    "alternating": lambda random, n: np.resize([0.9, -0.2], n),
    "16-bit values": lambda random, n: dtypes.convert(random.random(n), "bfloat16"),
    "heavy tail": lambda random, n: random.lognormal(0, 3, n),
    "all lost": lambda random, n: after_a_huge_term(np.full(n, 5.9e-8)),
    "most lost": lambda random, n: after_a_huge_term(random.uniform(0, 7e-8, n)),
}


def sequential(terms):
    return np.add.accumulate(terms)[-1]


ORDERS = {
    "sequential": sequential,
    "backward": lambda terms: sequential(terms[::-1]),
    "pairwise": np.sum,
    "split": lambda terms: sequential(sequential(terms.reshape(2, -1).T)),
    "blocked": lambda terms: sequential(terms.reshape(-1, 8).sum(1)),
    "strided": lambda terms: sequential(sequential(terms.reshape(-1, 2))),
    "scaled first": lambda terms: float(sequential(terms / np.float32(3))) * 3,
}

# Each adds up the products of two vectors.
SUMS = {
    "ReduceSum": lambda a, b: op.ReduceSum(a * b),
    "MatMul": lambda a, b: a @ b,
    "Einsum": lambda a, b: op.Einsum(a, b, equation="k,k->"),
    "Conv": lambda a, b: op.Conv(a.reshape((1, -1, 4)), b.reshape((1, -1, 4))),
    "ConvTranspose": lambda a, b: op.ConvTranspose(a.reshape((1, -1, 1)), b.reshape((-1, 1, 1))),
}


def bounded(function, *arrays):
    reference = Reference()
    with np.errstate(all="ignore"):
        y = function(*(reference.given("", np.float32(array)) for array in arrays))
    reference.forget()
    return y.array, y.error.reach


def orders_outside(terms, value, bound):
    return [name for name, order in ORDERS.items() if abs(float(order(terms)) - value.item()) > bound.item()]


@pytest.mark.parametrize("n", [2**13, 2**14, 2**18])
@pytest.mark.parametrize("kind", HARD_TERMS)
def test_usual_orders_of_a_sum_pass_on_hard_terms(kind, n):
    terms = np.float32(HARD_TERMS[kind](np.random.default_rng(n), n))
    assert orders_outside(terms, *bounded(op.ReduceSum, terms)) == []


@pytest.mark.parametrize("kind", HARD_TERMS)
def test_usual_orders_of_a_product_pass_on_hard_terms_that_its_factors_hide(kind):
    random = np.random.default_rng(0)
    b = np.float32(random.uniform(1, 1.5, 2**16))
    a = np.float32(HARD_TERMS[kind](random, b.size) / b)
    assert orders_outside(a * b, *bounded(SUMS["MatMul"], a, b)) == []


@pytest.mark.parametrize("is_exact", [True, False])
@pytest.mark.parametrize("name", SUMS)
def test_a_long_sum_that_loses_a_thousandth_of_its_terms_fails(name, is_exact):
    a, b = np.random.default_rng(0).random((2, 2**17), np.float32)
    value, bound = bounded(lambda a, b: SUMS[name](a if is_exact else op.Sqrt(a * a), b), a, b)
    assert orders_outside(a * b, value, bound) == []
    assert orders_outside((a * b)[:-128], value, bound) == list(ORDERS)


def test_the_small_squares_that_a_sequential_sum_loses_are_allowed_and_lost_rows_are_not():
    terms = np.random.default_rng(0).random(2**21, np.float32) ** 2
    value, bound = bounded(op.ReduceSum, terms)
    assert bound / 4 < value - sequential(terms) < bound < value - terms[: -(2**14)].sum()


@pytest.mark.parametrize(
    ("name", "shapes"),
    [("Conv", [(2, 6, 7, 5), (4, 3, 3, 2)]), ("ConvTranspose", [(2, 6, 4, 3), (6, 2, 3, 2)])],
)
def test_a_sample_of_all_a_convolutions_terms_adds_up_to_its_result(monkeypatch, name, shapes):
    samples = []
    monkeypatch.setattr(drift, "_RUN", 1)
    monkeypatch.setattr(sums, "VERY_LONG", 1)
    monkeypatch.setattr(
        sums, "_as_it_drifts", lambda worst, call, found, peak: samples.extend(found["samples"]) or worst
    )
    attrs = {"group": 2, "strides": [2, 1], "dilations": [1, 2], "pads": [1, 0, 2, 1]}
    random = np.random.default_rng(0)
    value, _ = bounded(lambda x, w: getattr(op, name)(x, w, **attrs), *map(random.random, shapes))
    ((_, (images, weights)),) = samples
    np.testing.assert_allclose((images * weights).sum(-1).reshape(value.shape), value)


@pytest.mark.parametrize(
    "text",
    [
        "{op: ReduceSum, inputs: [{shape: [256, 200], uniform: [0, 1]}]}",
        "{op: ReduceSum, inputs: [{shape: [50000], normal: [0, 1], sorted: true}]}",
        "{op: ReduceSum, inputs: [{shape: [150, 2, 170], normal: [1, 1]}, {values: [2, 0], const: true}]}",
        "{op: ReduceSum, inputs: [[5, 2, 8000], {values: [0, 2], const: true}]}",
        "{op: ReduceSum, inputs: [{shape: [5, 2, 8000], normal: [0, 1], sorted: true},"
        " {values: [0, 2], const: true}]}",
        "{op: MatMul, inputs: [{shape: [2, 30000], uniform: [0, 1]}, {shape: [30000, 3], uniform: [0, 1]}]}",
        "{op: MatMul, inputs: [{shape: [30000], normal: [0, 1], sorted: true},"
        " {shape: [30000], values: [1]}]}",
    ],
)
def test_a_long_sums_bound_is_the_same_however_its_terms_are_cut(monkeypatch, text):
    (program,) = Drawn(case_of(text)).programs("forward")
    (whole,) = Solver().solve(program).tensors.values()
    monkeypatch.setattr(sizes, "WHOLE", 1000)
    for piece in (3000, 11000):
        monkeypatch.setattr(sizes, "PIECE", piece)
        answer = Solver().solve(program)
        assert any(stage.summed(goal) for stage in answer.sliced.stages for goal in stage.goals)
        np.testing.assert_allclose(answer.tensors[whole.name].bound, whole.bound, rtol=1e-4)


@pytest.mark.parametrize(
    "function",
    [lambda x: x @ np.ones((100, 3)), lambda x: op.Conv(x.reshape((-1, 25, 4)), np.ones((3, 25, 4)))],
    ids=["MatMul", "Conv"],
)
def test_a_products_bound_does_not_depend_on_the_signs_in_other_rows(function):
    rows = np.stack([after_a_huge_term(np.full(100, 5.9e-8)), np.resize([1, -1], 100)])
    (_, alone), (_, together) = bounded(function, rows[:1]), bounded(function, rows)
    np.testing.assert_allclose(together[:1], alone)


def test_a_scatters_bound_does_not_depend_on_the_length_of_other_rows_sums():
    def bound(indices):
        def scatter(x):
            return op.ScatterElements(np.zeros(x.shape), indices, x, axis=1, reduction="add")

        return bounded(scatter, np.full(indices.shape, 0.1))[1]

    indices = np.stack([np.arange(100) % 10, np.zeros(100, int)])
    np.testing.assert_allclose(bound(indices)[:1], bound(indices[:1]))


@pytest.mark.parametrize(
    ("dtype", "values", "is_looked_at"),
    [("float32", "uniform", True), ("float32", "normal", False), ("bfloat16", "uniform", False)],
)
def test_a_products_terms_are_looked_at_only_where_that_can_sharpen_it(
    monkeypatch, dtype, values, is_looked_at
):
    calls = []
    monkeypatch.setattr(sums, "drift", lambda *given: calls.append(given) or drift.drift(*given))
    a, b = (f"{{shape: {shape}, {values}: [0, 1]}}" for shape in ([4, 2**15], [2**15, 4]))
    (program,) = Drawn(case_of(f"{{op: MatMul, dtypes: [{dtype}], inputs: [{a}, {b}]}}")).programs("forward")
    Solver().solve(program)
    assert bool(calls) == is_looked_at
