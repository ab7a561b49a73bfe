"""The built-in suite catches the faults that hand-written kernels have, with no case written for them."""

import functools
import itertools
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from opconform import Kernels, Saved, ops
from opconform.casefile.load import builtin_suite, load
from opconform.runner.runner import Runner
from opconform.runner.selection import Selection
from opconform.runner.settings import Settings
from support import field_kernels as field
from support.judging import results

ROW_OPERATORS = ["Softmax", "RMSNormalization", "Tanh"]


@functools.cache
def cases_of(op):
    own = [
        c
        for c in load([Path("builtin")], ops=[op])
        if c.op == op and c.dtype == "float32" and c.raises is None
    ]
    return sorted(own, key=lambda case: not case.file.startswith("shared/"))


def failures(op, backend):
    with Runner([backend], Settings(in_process=True, use_known=False)) as runner:
        for check in Selection().checks(cases_of(op), list(runner.backends)):
            yield from (result for result in runner.run([check]) if result.unexpected)


@pytest.mark.parametrize("op", field.RIGHT)
def test_the_right_kernels_pass(op):
    found = failures(op, field.backend(op, promises=["deterministic", "large_offsets"]))
    assert [result.message for result in found] == []


@pytest.mark.parametrize("op", ROW_OPERATORS)
@pytest.mark.parametrize("where", ["read", "read_upstream"])
@pytest.mark.parametrize(
    ("slip", "variants", "words"),
    [
        (lambda: field.rows_without_gaps, ["padded"], "has gaps between its rows"),
        (lambda: field.aligned_loads, ["unaligned"], "past an aligned address"),
        (lambda: field.stride_0_as_1, ["broadcast", "broadcast_columns"], "a stride of 0"),
        (lambda: field.rows_by_the_last_stride_but_one, ["odd_strides", "channels_last"], "and fails when"),
        (field.cached_by_address, ["reused"], "held other values"),
        (field.strides_cached_by_shape, ["transposed", "strided"], "passes with a contiguous"),
        (lambda: field.tail_times_zero, ["guarded"], "with NaN around"),
    ],
)
def test_a_fault_of_layout_state_or_reach_is_named(op, where, slip, variants, words):
    first = next(failures(op, field.backend(op, **{where: slip()})))
    assert first.variant in variants and words in first.reason
    if where == "read_upstream" and "contiguous" in first.reason:
        assert "it passes with a contiguous upstream(" in first.reason


@pytest.mark.parametrize("op", [*ROW_OPERATORS, "Attention"])
@pytest.mark.parametrize(
    "slip",
    [
        {"write": field.fast_path_for_whole_tiles},
        {"write": field.last_block_of_rows_lost},
        {"read": field.index_of_16_bits(0)},
    ],
)
def test_a_fault_of_size_is_caught(op, slip):
    assert next(failures(op, field.backend(op, thorough=False, **slip))).file.startswith("shared/")


@pytest.mark.parametrize("op", ROW_OPERATORS)
def test_a_row_past_16_bits_is_caught(op):
    assert "6553" in str(next(failures(op, field.backend(op, read=field.index_of_16_bits(-1)))).shapes)


def test_whole_tiles_that_lose_the_causal_mask_are_caught():
    def forward(q, k, v, *, is_causal):
        return field.attention(q, k, v, is_causal=is_causal and q.shape[-2] % 64)

    assert "n=64" in next(failures("Attention", field.backend("Attention", forward=forward))).id


@pytest.mark.parametrize("slip", [field.online_without_a_guard, field.from_a_finite_maximum])
@pytest.mark.parametrize("op", ["Softmax", "Attention"])
def test_a_fault_of_extreme_values_is_caught(op, slip):
    forward = {
        "Softmax": lambda x, *, axis: slip(x, axis),
        "Attention": lambda q, k, v, mask, *, is_causal: field.attention(
            q, k, v, mask, is_causal=is_causal, normalised=slip
        ),
    }
    assert next(failures(op, field.backend(op, forward=forward[op]))).file == "shared/masks.yaml"


def test_a_maximum_that_skips_nan_still_shows_a_read_past_the_end():
    backend = Kernels("mine", requires="contiguous")
    backend.forward("ReduceMax")(
        lambda x: np.fmax.reduce(field.peek(x, np.arange(x.size + 2)), keepdims=True)
    )
    (found,) = results("{op: ReduceMax, inputs: [[30]], backward: false}", backend)
    assert found.variant == "guarded_huge"


@pytest.mark.parametrize(("op", "slope"), [("Exp", np.exp), ("Sin", np.cos), ("Sinh", np.cosh)])
def test_a_backward_pass_that_uses_up_what_was_saved_is_caught(op, slope):
    def spending(**options):
        backend = Kernels("mine", **options)
        backend.forward(op)(lambda x: Saved(getattr(np, op.lower())(x), np.array(slope(x))))
        backend.backward(op)(lambda grad, x, *, saved: np.multiply(grad, saved, out=saved))
        return backend

    assert "in a second backward pass" in next(failures(op, spending())).reason
    assert {r.status for r in results(f"{{op: {op}, inputs: [[9]]}}", spending(requires="one_backward"))} == {
        "pass"
    }


def test_the_same_through_autograd():
    torch = pytest.importorskip("torch")

    class Exp(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.slope = x.exp()
            return x.exp()

        @staticmethod
        def backward(ctx, grad):
            return ctx.slope.mul_(grad).clone()

    backend = Kernels("mine", arrays="torch")
    backend.forward("Exp", autograd=True)(Exp)
    assert [r.variant for r in results("{op: Exp, inputs: [[9]]}", backend)] == ["", "backward_twice"]


@pytest.mark.parametrize(
    ("slip", "requires"),
    [
        (field.rows_without_gaps, "contiguous"),
        (field.aligned_loads, "Aligned"),
        (field.stride_0_as_1, ["contiguous_rows"]),
    ],
)
def test_what_a_kernel_requires_is_declared_once(slip, requires):
    text = """{op: Softmax, matrix: {layout: [null, padded, unaligned, broadcast]},
        inputs: [{shape: [4, 9], layout: $layout}]}"""
    assert {r.status for r in results(text, field.backend("Softmax", read=slip, requires=requires))} == {
        "pass",
        "unsupported",
    }
    with pytest.raises(ValueError, match="did you mean contiguous"):
        Kernels("mine", requires="contigous")


def test_a_view_from_one_kernel_reaches_the_next_as_that_requires():
    def dense_only(x):
        assert x.flags.c_contiguous
        return -x

    text = """{inputs: {x: [3, 4]}, backward: false,
        graph: [{op: Transpose, in: x, out: t}, {op: Neg, in: t, out: y}]}"""
    for requires, status in (("contiguous", "pass"), ((), "fail")):
        backend = Kernels("mine")
        backend.forward("Transpose")(lambda x: x.T)
        backend.forward("Neg", requires=requires)(dense_only)
        assert [result.status for result in results(text, backend)] == [status]


def test_a_refusal_of_a_layout_says_which():
    def refusing(x):
        assert x.flags.c_contiguous, "no strides"
        return x

    (found, _) = results("{op: Tanh, inputs: [[4, 9]]}", field.backend("Tanh", read=refusing))
    assert found.symptom == "rejected" and "passes with a contiguous input" in found.reason


@pytest.mark.parametrize("upstream", ["{layout: strided}", "{input: dy}"])
def test_an_upstream_gradient_gets_its_layout(upstream):
    dy = ", dy: {shape: [4, 8], layout: strided}" * ("dy" in upstream)
    text = f"{{op: Tanh, inputs: {{input: [4, 8]{dy}}}, backward: {{upstream: {upstream}}}}}"
    dense = field.backend("Tanh", read_upstream=lambda g: field.with_strides(g, [8, 1]), thorough=False)
    assert [result.status for result in results(text, dense)] == ["pass", "fail"]


def test_a_read_whose_value_is_discarded_crashes_on_a_protected_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    op = "Softmax"
    Path("mine.py").write_text(
        f"import sys; sys.path.append({str(Path(__file__).parents[1])!r})\n"
        f"from support import field_kernels as field\n"
        f"backend = field.backend({op!r}, read=field.tail_discarded)"
    )
    Path("case.yaml").write_text(f"{{op: {op}, matrix: {{n: [8, 9]}}, inputs: [[3, $n]], backward: false}}")
    plain, guarded = (
        subprocess.run(
            [sys.executable, "-m", "opconform", "run", "case.yaml", "-b", name],
            capture_output=True,
            text=True,
        )
        for name in ("mine.py", "mine.py:protect=true")
    )
    assert plain.returncode == 0, plain.stdout
    assert "while running with a protected page after each tensor" in guarded.stdout
    assert "1 pass" in guarded.stdout and "1 crash" in guarded.stdout


@pytest.mark.parametrize("op", ROW_OPERATORS)
def test_a_promise_is_held_to_only_if_it_is_made(op):
    calls = itertools.count()

    def unsteady(y):
        return np.nextafter(y, np.float32(9)) if next(calls) % 7 == 6 else y

    text = f"{{op: {op}, inputs: [[5, 9]{', [9]' * (op == 'RMSNormalization')}], backward: false}}"
    for promise, slip in (
        ("deterministic", {"write": unsteady}),
        ("large_offsets", {"read": field.offsets_of_32_bits}),
    ):
        assert [r.status for r in results(text, field.backend(op, **slip))] == ["pass"]
        assert [r.variant for r in results(text, field.backend(op, promises=promise, **slip))] == [promise]


@pytest.mark.parametrize("selects", [False, True])
def test_nan_in_the_unused_part_of_a_cache(selects):
    def forward(q, k, v, mask, past_key, past_value, lengths):
        used = np.arange(k.shape[2]) < lengths.reshape(-1, 1, 1, 1)
        weights = field.softmax_of(np.where(used, q @ k.swapaxes(-1, -2) / np.float32(2), -np.inf), -1)
        return weights @ (np.where(used.swapaxes(-1, -2), v, 0) if selects else v)

    text = """{op: Attention, opset: 24, backward: false,
        inputs: {Q: [2, 1, 2, 4], K: [2, 1, 5, 4], V: [2, 1, 5, 4], nonpad_kv_seqlen: {values: [2, 5]}}}"""
    for promises, passes in (((), True), ("unused_cache", selects)):
        backend = Kernels("mine", promises=promises)
        backend.forward("Attention")(forward)
        (found,) = results(text, backend)
        assert found.status == ("pass" if passes else "fail"), found.message


def test_a_copy_for_a_device_keeps_strides_alignment_and_guards():
    torch = pytest.importorskip("torch")
    from opconform.common.layouts import LAYOUTS, fitted
    from opconform.common.placement import placed
    from opconform_torch.arrays import moved

    for layout in LAYOUTS:
        x = placed(fitted(np.arange(6, dtype=np.float32).reshape(2, 1, 3), layout), layout)
        there = moved(x, torch.device("cpu"))
        assert there.tolist() == x.tolist() and list(there.stride()) == field.steps(x)
        assert there.data_ptr() != x.ctypes.data and there.data_ptr() % 16 == x.ctypes.data % 16
        assert there.as_strided((1,), (1,), there.storage_offset() - 1).isnan()


# These have no tensor whose size matters, or would take the reference too long at that size.
WITHOUT_A_LONG_AXIS = {
    *("RandomNormal", "RandomUniform"),  # their shape is an attribute
    "AffineGrid",
    "Constant",
    "DeformConv",
    "GridSample",
    "MaxUnpool",
    "RoiAlign",
    "Shape",
    "Size",
}


def test_every_operator_meets_an_axis_past_16_bits():
    def longest(case):
        stated = [n for x in case.inputs.values() if x.values.kind == "values" for n in x.values.arguments]
        return max([0, *stated, *(size for shape in case.shapes.values() for size in shape)])

    reached = {case.op for case in load([builtin_suite() / "shared"]) if longest(case) > 65536}
    others = (
        each for each in map(ops.lookup, ops.names()) if each.is_users or each.vendor or each.body_inputs
    )
    assert set(ops.names()) - {each.name for each in others} - reached == WITHOUT_A_LONG_AXIS


def test_a_kernel_that_keeps_its_first_input_is_caught():
    kept = {}

    def captured(x):
        return np.tanh(kept.setdefault(x.shape, x))

    backend = Kernels("mine")
    backend.forward("Tanh")(captured)
    (found,) = results("{op: Tanh, inputs: [[4, 9]], backward: false}", backend)
    assert found.variant == "new_buffers" and "on other values in new buffers" in found.reason


@pytest.mark.parametrize(("requires", "status"), [((), "fail"), ("one_backward", "pass")])
def test_an_error_in_a_second_backward_pass_names_the_word_that_rules_it_out(requires, status):
    backend = Kernels("mine", requires=requires)
    backend.forward("Neg")(lambda x: Saved(-x, [-1]))
    backend.backward("Neg")(lambda grad, x, *, saved: grad * saved.pop())
    _, found = results("{op: Neg, inputs: [[9]]}", backend)
    assert found.status == status and ('add "one_backward"' in found.reason) == (status == "fail")
