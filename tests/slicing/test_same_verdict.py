"""A verdict that is reached in pieces is the one that is reached on the whole tensors."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import opconform
from opconform import dtypes
from opconform.check.programs import Drawn
from support.case_text import case_of
from support.solving import result_of, solved

GRAPHS = {
    "softmax": "{op: Softmax, inputs: [[B, R, C]]}",
    "rms_norm": "{op: RMSNormalization, inputs: [[B, R, C], [C]]}",
    "layer_norm": "{op: LayerNormalization, inputs: [[B, R, C], [C], [C]]}",
    "matmul": "{op: MatMul, inputs: [[B, R, C], [C, 24]]}",
    "attention": "{op: Attention, attrs: {is_causal: 1}, inputs: [[B, 4, R, 8], [B, 2, R, 8], [B, 2, R, 8]]}",
    "loss": "{op: SoftmaxCrossEntropyLoss, inputs: [[R, C], {shape: [R], randint: [0, C]}]}",
    "self_attention": """{inputs: {x: [R, C], w: {shape: [C, C], normal: [0, 0.1]}}, graph: [
        {op: MatMul, in: [x, w], out: q}, {op: Transpose, in: x, out: k}, {op: MatMul, in: [q, k], out: s},
        {op: Softmax, in: s, out: p}, {op: MatMul, in: [p, x], out: y}]}""",
    "reshaped": """{inputs: {x: [B, R, C], s: {values: [-1, C]}, b: [C]}, graph: [
        {op: Tanh, in: x, out: t}, {op: Reshape, in: [t, s], out: r}, {op: Mul, in: [r, b], out: y}]}""",
}


def program_of(graph, dtype, direction, **sizes):
    text = GRAPHS[graph].replace("{", f"{{dtypes: [{dtype}], ", 1)
    for letter, size in sizes.items():
        text = text.replace(f"{letter},", f"{size},").replace(f"{letter}]", f"{size}]")
    return Drawn(case_of(text)).programs(direction)[0]


def spoilt(array, fault, place):
    flat = dtypes.widest(array).flatten()
    if fault == "scale":
        flat *= 1.25
    elif fault:
        flat[place % flat.size] = {"nan": np.nan, "outlier": 100 * (1 + np.abs(flat).max())}[fault]
    return dtypes.convert(flat.reshape(array.shape), dtypes.name_of(array))


@settings(max_examples=120, derandomize=True, database=None, deadline=None)
@given(
    graph=st.sampled_from(sorted(GRAPHS)),
    dtype=st.sampled_from(["float32", "float16", "bfloat16"]),
    direction=st.sampled_from(["forward", "backward"]),
    shape=st.tuples(st.integers(1, 3), st.integers(9, 40), st.integers(17, 70)),
    pieces=st.integers(2, 12),
    fault=st.sampled_from(["", "", "scale", "nan", "outlier"]),
    place=st.integers(0, 10**6),
)
def test_right_and_wrong_kernels_fare_alike(in_pieces, graph, dtype, direction, shape, pieces, fault, place):
    program = program_of(graph, dtype, direction, **dict(zip("BRC", shape)))
    values = opconform.evaluate(program, program.inputs)
    values[program.results[-1]] = spoilt(values[program.results[-1]], fault, place)
    whole = result_of(solved(program), values)
    with in_pieces(math.prod(shape[1:]) // pieces):
        sliced = result_of(solved(program), values)
    assert whole.status == ("fail" if fault else "pass")
    assert (sliced.status, sliced.weak, sliced.open_elements) == (
        whole.status,
        whole.weak,
        whole.open_elements,
    )
    if not fault:
        for figure in ("used", "resolution", "local_resolution"):  # which have three digits
            assert (getattr(sliced, figure) or 0) == pytest.approx(getattr(whole, figure) or 0, rel=0.02), (
                figure
            )
    elif fault == "scale":
        assert sliced.reason.splitlines()[0] == whole.reason.splitlines()[0]
    else:
        (ours,), (theirs,) = sliced.tensors, whole.tensors
        assert [ours[key] for key in ("name", "wrong", "map")] == [
            theirs[key] for key in ("name", "wrong", "map")
        ]
        assert (ours["worst"][0]["index"], sliced.symptom) == (theirs["worst"][0]["index"], whole.symptom)


@pytest.mark.parametrize("graph", GRAPHS)
def test_every_graph_is_really_cut_and_threads_change_nothing(in_pieces, graph):
    program = program_of(graph, "bfloat16", "backward", B=2, R=256, C=32)
    values = opconform.evaluate(program, program.inputs)
    with in_pieces(512):
        answer = solved(program)
        largest = max(math.prod(kind.shape) for kind in program.types.values())
        assert max(stage.largest_piece for stage in answer.sliced.stages) <= largest / 2
        assert result_of(answer, values) == result_of(solved(program, threads=3), values)


def test_the_message_about_many_pieces_is_that_about_the_whole(in_pieces):
    program = program_of("softmax", "float32", "forward", B=3, R=40, C=50)
    (name,) = program.results
    values = opconform.evaluate(program, program.inputs)
    values[name][1:, :, -2:] = 0
    whole = result_of(solved(program), values)
    with in_pieces(200):
        assert replace(result_of(solved(program), values), tensors=()) == replace(whole, tensors=())
    assert "all 160 are in the last 2 columns\nall 160 are zero" in whole.reason


def test_twins_find_a_small_scale_error_and_a_bad_column_across_pieces(in_pieces):
    text = "{op: Attention, dtypes: [bfloat16], inputs: [[1, 4, 256, 8], [1, 4, 256, 8], [1, 4, 256, 64]]}"
    (program,) = Drawn(case_of(text)).programs("forward")
    (name,) = program.results
    right = dtypes.widest(opconform.evaluate(program, program.inputs)[name])
    signs = np.random.default_rng(0).choice([-1, 1], right.shape) * (np.arange(64) == 5)
    with in_pieces(4096):
        answer = solved(program)
        noise = 0.6 * answer.tensors[name].limits() * signs
        for words, wrong in {"too large overall": right * 1.02, "stands out": right + noise}.items():
            assert words in result_of(answer, {name: dtypes.convert(wrong, "bfloat16")}).reason


SUITE = [case for case in opconform.load_cases() if case.raises is None]


@pytest.mark.parametrize("part", range(4))
def test_cases_from_all_over_the_suite_have_the_same_values_and_pass(in_pieces, part):
    """Every operator's axes and hints meet slicing here. A slip in either changes a value or a shape."""
    for case in SUITE[part * 5 :: 97]:
        program = Drawn(case).programs(case.directions[-1])[0]
        largest = max(math.prod(kind.shape) for kind in program.types.values())
        if not program.inputs or not 4 <= largest <= 20_000:
            continue
        values, whole = opconform.evaluate(program, program.inputs), solved(program)
        with in_pieces(max(largest // 6, 1)):
            sliced = solved(program)
            assert result_of(sliced, values).status == result_of(whole, values).status, case.id
            for name, expected in whole.tensors.items():
                with np.errstate(all="ignore"):
                    gap = np.abs(sliced.tensors[name].value * 1.0 - expected.value)
                assert not (gap > expected.limits()).any(), case.id


def test_a_piece_of_exact_zeros_does_not_sharpen_the_resolution(in_pieces):
    text = (
        "{op: ReduceProd, inputs: {data: {values: [[0, 4, 0, 2], [1.5, -2, 3, 0.5]]}, axes: {values: [1]}}}"
    )
    (program,) = Drawn(case_of(text)).programs("backward")
    values = opconform.evaluate(program, program.inputs)
    whole = result_of(solved(program), values)
    with in_pieces(4):
        assert result_of(solved(program), values).resolution == whole.resolution
