"""Through many steps, right kernels pass and a few roundings' worth of error does not."""

import numpy as np
import pytest

from opconform import Check, Precision, composite, dtypes, op
from opconform.casefile.load import load_mapping

torch = pytest.importorskip("torch")
HALVES = pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
DIRECTIONS = pytest.mark.parametrize("direction", ["forward", "backward"])


def normal(*shape, deviation=1):
    return {"shape": list(shape), "normal": [0, deviation]}


def check(mapping, dtype, direction="forward", **options):
    (case,) = load_mapping({**mapping, "dtypes": [dtype]}, "case.yaml")
    return Check(case, direction, **options)


def node(name, inputs, output, **attrs):
    return {"op": name, "in": inputs.split(), "out": output, "attrs": attrs}


def attention(keys=256, deviation=1, size=64, **attrs):
    scored = normal(1, 2, keys, size, deviation=deviation)
    inputs = {"q": scored, "k": scored, "v": normal(1, 2, keys, size)}
    return {"inputs": inputs, "graph": [node("Attention", "q k v", "y", **attrs)]}


def blocks(depth, activation="Gelu"):
    inputs, graph = {"x0": normal(32, 32), "s": {"shape": [32], "values": [1], "const": True}}, []
    for n in range(depth):
        inputs[f"w{n}"] = normal(32, 32, deviation=32**-0.5)
        graph += [
            node("LayerNormalization", f"x{n} s", f"n{n}"),
            node("MatMul", f"n{n} w{n}", f"h{n}"),
            node(activation, f"h{n}", f"a{n}"),
            node("Add", f"x{n} a{n}", "y" if n == depth - 1 else f"x{n + 1}"),
        ]
    return {"inputs": inputs, "graph": graph}


def eager_blocks(x, *weights, activation=torch.nn.functional.gelu):
    for w in weights:
        x = x + activation(torch.nn.functional.layer_norm(x, [32]) @ w)
    return x


def eager_attention(q, k, v, causal=False, scale=1.0):
    scores = q @ k.mT * (scale * q.shape[-1] ** -0.5)
    hidden = torch.ones(scores.shape[-2:], dtype=torch.bool).triu(1) & causal
    return scores.masked_fill(hidden, -torch.inf).softmax(-1) @ v


def fused_attention(q, k, v, causal=False):
    return torch.nn.functional.scaled_dot_product_attention(q, k, v, is_causal=causal)


def in_float32(kernel):
    return lambda *inputs, **options: kernel(*(x.float() for x in inputs), **options).to(inputs[0].dtype)


def computed(of, kernel, **options):
    dtype = of.case.dtype
    given = {
        name: torch.tensor(array.astype(np.float32), dtype=getattr(torch, dtype), requires_grad=True)
        for name, array in of.inputs.items()
        if name != "s"
    }
    upstream = given.pop("upstream(y)", None)
    found = {"y": kernel(*given.values(), **options)}
    if upstream is not None:
        gradients = torch.autograd.grad(found["y"], list(given.values()), upstream)
        found = {f"grad({name})": gradient for name, gradient in zip(given, gradients)}
    return {name: dtypes.convert(x.detach().float().numpy(), dtype) for name, x in found.items()}


def scaled(array, factor):
    return dtypes.convert(dtypes.widest(array) * factor, dtypes.name_of(array))


@HALVES
@DIRECTIONS
@pytest.mark.parametrize(
    ("mapping", "kernel"),
    [(attention(), eager_attention), (attention(), fused_attention), (blocks(12), eager_blocks)],
    ids=["eager attention", "fused attention", "12 blocks"],
)
def test_five_roundings_of_scale_fail_in_any_one_tensor(mapping, kernel, dtype, direction):
    of = check(mapping, dtype, direction)
    right, five = computed(of, kernel), 5 * dtypes.FORMATS[dtype].roundoff
    passed = of.judge(right)
    assert (passed.status, passed.weak, passed.open_elements) == ("pass", False, 0)
    assert passed.resolution < five
    for name, array in right.items():
        assert "too large overall" in of.judge({**right, name: scaled(array, 1 + five)}).reason
        assert "too small overall" in of.judge({**right, name: scaled(array, 1 - five)}).reason


@HALVES
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kernel", [eager_attention, fused_attention])
def test_peaked_causal_attention_passes_though_gradients_underflow_or_come_from_the_output(
    kernel, dtype, seed
):
    of = check(attention(130, deviation=3, is_causal=1), dtype, "backward", seed=seed)
    assert of.judge(computed(of, kernel, causal=True)).reason == ""


def test_a_softmax_scale_that_is_three_percent_off_fails():
    of = check(attention(512, size=128, is_causal=1), "bfloat16")
    assert of.judge(computed(of, in_float32(eager_attention), causal=True, scale=1.03)).status == "fail"


def test_rows_that_stand_out_are_named():
    of = check(attention(), "bfloat16")
    y = computed(of, fused_attention)["y"]
    y[0, 1, 200] = scaled(y[0, 1, 200], 1.055)
    assert "1 of 512 rows stands out" in (reason := of.judge({"y": y}).reason)
    assert "[0, 1, 200, :]" in reason


@pytest.mark.parametrize("wrong", [np.nan, np.inf, 0])
def test_one_ruined_element_fails_where_the_bound_alone_has_overflowed(wrong):
    of = check(blocks(12), "float16")
    y = computed(of, eager_blocks)["y"]
    y.flat[np.argmax(y)] = wrong
    assert "1 of 1,024 elements" in of.judge({"y": y}).reason


def test_float32_stays_sharp_at_depth():
    of = check(blocks(12), "float32", "backward")
    assert of.judge(computed(of, eager_blocks)).resolution < 1e-4


@HALVES
@pytest.mark.parametrize("seed", range(4))
def test_kinks_that_a_kernel_crosses_pass(dtype, seed):
    of = check(blocks(4, "Relu"), dtype, "backward", seed=seed)
    assert of.judge(computed(of, eager_blocks, activation=torch.relu)).reason == ""


def test_either_slope_passes_where_a_kink_is_met_exactly():
    graph = [node("MatMul", "x w", "h"), node("Relu", "h", "a"), node("MatMul", "a w", "y")]
    x = {"shape": [64, 32], "values": [0]}
    of = check({"inputs": {"x": x, "w": normal(32, 32)}, "graph": graph}, "bfloat16", "backward")
    for relu in (torch.relu, lambda h: torch.where(h >= 0, h, 0)):
        assert of.judge(computed(of, lambda x, w, relu=relu: relu(x @ w) @ w)).reason == ""


def test_twins_do_not_depend_on_what_was_solved_before():
    first = check(blocks(3), "bfloat16", "backward").bounds
    check(attention(32), "bfloat16")
    again = check(blocks(3), "bfloat16", "backward").bounds
    assert all(np.array_equal(first[name], again[name]) for name in first)


@composite("SmallRecurrence")
def recurrence(k, gate):
    state, states = k.constant(0), []
    for step in range(k.shape[0]):
        k_t, gate_t = (op.Slice(x, [step], [step + 1], [0]) for x in (k, gate))
        states.append(state := state * op.Exp(gate_t) + k_t)
    return op.Concat(*states, axis=0)


@pytest.mark.parametrize("dtype", ["bfloat16", "float32"])
def test_a_gradient_that_is_zero_may_be_a_difference_of_equal_sums(dtype):
    def at_once(k, gate):
        decay = gate.cumsum(0)
        return decay.exp() * (k * (-decay).exp()).cumsum(0)

    inputs = {"k": normal(24, 64), "gate": {"shape": [24, 64], "uniform": [-0.2, 0]}}
    of = check({"inputs": inputs, "graph": [node("SmallRecurrence", "k gate", "y")]}, dtype, "backward")
    found = computed(of, in_float32(at_once))
    assert found["grad(gate)"][0].any() and not of.reference["grad(gate)"][0].any()
    assert of.judge(found).reason == ""
    found["grad(gate)"][0] = found["grad(gate)"][1]
    assert of.judge(found).status == "fail"


@HALVES
@DIRECTIONS
def test_a_kernel_that_promises_float32_inside_is_held_to_it(dtype, direction):
    plain = check(attention(64), dtype, direction)
    promised = check(attention(64), dtype, direction, precision=Precision(intermediates="float32"))
    kept, eager = (computed(plain, kernel) for kernel in (in_float32(eager_attention), eager_attention))
    assert [of.judge(found).status for of in (plain, promised) for found in (kept, eager)] == [
        *("pass", "pass"),
        *("pass", "fail"),
    ]


@HALVES
@DIRECTIONS
@pytest.mark.parametrize("deviation", [1, 3])
def test_the_recipe_for_tensor_cores_takes_flash_attention(dtype, direction, deviation):
    precision = Precision(intermediates="float32", products=dtype)
    of = check(attention(130, deviation, is_causal=1), dtype, direction, precision=precision)
    assert of.judge(computed(of, fused_attention, causal=True)).reason == ""


@pytest.mark.parametrize("kind", ["Gemm", "MatMul and Add"])
def test_a_sum_may_start_from_a_far_larger_bias(kind):
    inputs = {"a": normal(4, 2048), "b": normal(2048, 8), "c": {"shape": [4, 8], "normal": [1e5, 10]}}
    graph = [node("MatMul", "a b", "p"), node("Add", "p c", "y")]
    of = check(
        {"inputs": inputs, "graph": [node("Gemm", "a b c", "y")] if kind == "Gemm" else graph}, "float32"
    )
    a, b, y = of.inputs.values()
    for column, row in zip(a.T, b):
        y = y + np.outer(column, row)
    assert (of.judge({"y": y}).status, of.judge({"y": y + np.float32(5)}).status) == ("pass", "fail")


def test_the_mean_of_one_negative_zero_may_have_either_sign():
    of = check({"op": "ReduceMean", "inputs": {"data": {"shape": [], "values": [-0.0]}}}, "float32")
    assert of.judge({"reduced": np.float32(0)}).status == "pass"


@pytest.mark.parametrize("dtype", ["bfloat16", "float32"])
def test_the_logarithm_of_what_underflows_stays_open(dtype):
    graph = [node("Softmax", "x", "p"), node("Log", "p", "y")]
    of = check({"inputs": {"x": {"values": [1, 500]}}, "graph": graph}, dtype)
    assert of.judge({"y": dtypes.convert([-np.inf, 0], dtype)}).status == "pass"


@HALVES
@pytest.mark.parametrize("exponent", [-100, -200, -300, -360, -370])
def test_values_far_below_the_dtypes_smallest_get_a_verdict(dtype, exponent):
    inputs = {"a": {"shape": [2, 1], "values": [1]}, "c": {"shape": [2, 1], "values": [455, exponent]}}
    inputs["b"] = {"shape": [1, 1], "values": [1]}
    of = check({"inputs": inputs, "graph": [node("Gemm", "a b c", "p"), node("Exp", "p", "y")]}, dtype)
    statuses = [of.judge({"y": dtypes.convert([[np.inf], [y]], dtype)}).status for y in (0, 1, 6e4)]
    assert statuses == ["pass", "fail", "fail"]
