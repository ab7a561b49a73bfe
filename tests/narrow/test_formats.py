"""The reference's narrow formats against libraries that were written apart from it."""

import gfloat
import gguf
import numpy as np
import pytest
from gfloat import formats

from opconform import Check, dtypes
from opconform.casefile.keys.every import every_value
from opconform.ops.elementwise.narrowing import narrowed
from opconform.ops.packing.gguf_blocks import GGUF
from support.case_text import case_of


def without_negative_zero(digits, bias):
    return gfloat.FormatInfo(
        "fnuz", 8, digits, bias=bias, is_signed=True, domain=gfloat.Domain.Finite, has_nz=False,
        num_high_nans=0, has_subnormals=True, is_twos_complement=False,
    )  # fmt: skip


THEIRS = {
    "float8_e4m3fn": formats.format_info_ocp_e4m3,
    "float8_e5m2": formats.format_info_ocp_e5m2,
    "float8_e4m3fnuz": without_negative_zero(4, 8),
    "float8_e5m2fnuz": without_negative_zero(3, 16),
    "float6_e2m3fn": formats.format_info_ocp_e2m3,
    "float6_e3m2fn": formats.format_info_ocp_e3m2,
    "float4_e2m1fn": formats.format_info_ocp_e2m1,
    "float8_e8m0fnu": formats.format_info_ocp_e8m0,
}
SIGNED = [dtype for dtype in dtypes.NARROW_FLOATS if dtype != dtypes.EXPONENT]


def texts(values):
    """In which NaN equals NaN, and the two zeros differ."""
    return [repr(float(value)) for value in values]


@pytest.mark.parametrize("dtype", dtypes.NARROW_FLOATS)
def test_every_code_and_the_description_of_its_format(dtype):
    theirs, ours = THEIRS[dtype], dtypes.FORMATS[dtype]
    decoded = [gfloat.decode_float(theirs, code).fval for code in range(2**theirs.k)]
    assert texts(dtypes.widest(dtypes.codes(dtype))) == texts(decoded)
    assert (ours.digits, ours.largest, ours.smallest) == (theirs.precision, theirs.max, theirs.smallest)
    specials = bool(theirs.num_infs), bool(theirs.num_nans), theirs.has_nz
    assert (ours.has_infinity, ours.has_nan, ours.has_signed_zero) == specials


@pytest.mark.parametrize("source", dtypes.FLOATS)
@pytest.mark.parametrize(
    ("dtype", "saturate"), [*((dtype, 1) for dtype in SIGNED), *((dtype, 0) for dtype in dtypes.FLOAT8S)]
)
def test_rounding_on_both_sides_of_every_tie(dtype, saturate, source):
    values = np.array([x for x in every_value(dtype, source) if np.isfinite(x)])
    theirs = [gfloat.round_float(THEIRS[dtype], x, sat=bool(saturate)) for x in values]
    assert texts(narrowed(values, dtype, saturate)) == texts(theirs)


@pytest.mark.parametrize(
    ("mode", "rounding"), [("up", "TowardPositive"), ("down", "TowardZero"), ("nearest", "TiesToAway")]
)
def test_rounding_to_a_power_of_two(mode, rounding):
    values = np.array([x for x in every_value(dtypes.EXPONENT, "float64") if 2.0**-127 <= x <= 2.0**127])
    theirs = [gfloat.round_float(THEIRS[dtypes.EXPONENT], x, gfloat.RoundMode[rounding]) for x in values]
    assert texts(narrowed(values, dtypes.EXPONENT, 1, mode)) == texts(theirs)


@pytest.mark.parametrize(
    ("dtype", "name"),
    [
        ("float8_e4m3fn", "mxfp8_e4m3"),
        ("float8_e5m2", "mxfp8_e5m2"),
        ("float6_e2m3fn", "mxfp6_e2m3"),
        ("float6_e3m2fn", "mxfp6_e3m2"),
        ("float4_e2m1fn", "mxfp4_e2m1"),
    ],
)
def test_mx_blocks(dtype, name):
    check = Check(case_of(f"{{op: QuantizeMX, attrs: {{to: {dtype}}}, inputs: {{x: [16, 32]}}}}"))
    form = getattr(formats, f"format_info_{name}")
    blocks = check.inputs["x"].astype(np.float64)
    theirs = [gfloat.quantize_block(form, block, gfloat.compute_scale_amax) for block in blocks]
    np.testing.assert_array_equal(check.reference["codes"] * check.reference["scales"], theirs)


@pytest.mark.parametrize("name", [name for name in GGUF if name not in ("q8_1", "q8_k", "q1_0", "q2_0")])
def test_gguf_blocks(name):
    """The package decodes all but four, which ONNX's node tests cover."""
    form = GGUF[name]
    attrs = f"{{format: 'gguf:{name}', shape: [{40 * form.elements}]}}"
    check = Check(
        case_of(f"{{op: DequantizePacked, attrs: {attrs}, inputs: [[{40 * form.fields.itemsize}]]}}")
    )
    with np.errstate(all="ignore"):
        theirs = gguf.dequantize(check.inputs["x"], gguf.GGMLQuantizationType[name.upper()])
    is_finite = np.isfinite(theirs)
    assert is_finite.mean() > 0.7
    np.testing.assert_array_equal(check.reference["y"][is_finite], theirs[is_finite])
