"""The built-in cases pass right kernels for narrow types, and fail each of their usual mistakes."""

import numpy as np
import pytest

from opconform import Kernels, Unsupported, dtypes
from opconform.casefile.load import builtin_suite
from support.judging import result, results

E4M3, E2M1, E8M0 = (dtypes.NUMPY[name] for name in ("float8_e4m3fn", "float4_e2m1fn", "float8_e8m0fnu"))
TAKEN = ["float32", "bfloat16", "float8_e4m3fn", "float4_e2m1fn", "float8_e8m0fnu", "int4"]


def statuses(file, op, kernel):
    backend = Kernels("mine", thorough=False)
    backend.forward(op, dtypes=TAKEN)(kernel)
    found = results((builtin_suite() / file).read_text(), backend)
    return {each.status for each in found if each.tier != "invalid"} - {"unsupported"}


def to_e4m3(mistake):
    def cast(x, *, to, saturate):
        if to != dtypes.ONNX_CODES["float8_e4m3fn"]:
            raise Unsupported("only to float8_e4m3fn")
        x = x.astype(np.float32)
        if mistake == "rounds twice":
            x = x.astype(dtypes.NUMPY["bfloat16"]).astype(np.float32)
        if mistake == "ties go up":
            x = np.where(x == 0, x, np.nextafter(x, np.copysign(np.finfo(np.float32).max, x)))
        if mistake == "flushes subnormals":
            x = x * (np.abs(x) >= 2.0**-6)
        if mistake == "loses the sign of zero":
            x = x + 0
        if (saturate or mistake == "always saturates") and mistake != "never saturates":
            x = np.clip(x, -448, 448)
        return x.astype(E4M3)

    return cast


CAST_MISTAKES = ["rounds twice", "ties go up", "flushes subnormals", "loses the sign of zero"]


@pytest.mark.parametrize("mistake", [None, *CAST_MISTAKES, "always saturates", "never saturates"])
def test_cast(mistake):
    found = statuses("shared/narrow_casts.yaml", "Cast", to_e4m3(mistake))
    assert "fail" in found if mistake else found == {"pass"}


def mx(mistake):
    def quantise(x, *, to):
        kind = dtypes.NUMPY[dtypes.BY_ONNX_CODE[to]]
        largest, top = (448, 8) if kind == E4M3 else (6, 2)
        blocks = x.astype(np.float32).reshape(len(x), -1, 32)
        peaks = (blocks if mistake == "peak without abs" else np.abs(blocks)).max(-1, keepdims=True)
        powers = np.frexp(peaks)[1] - 1
        if mistake == "float32 logarithm":
            powers = np.floor(np.log2(np.maximum(peaks, 1e-38)))
        scales = 2.0 ** np.maximum(powers - top + (mistake == "scale one step up"), -127)
        quotients = blocks / scales
        if mistake != "no saturation":
            quotients = np.clip(quotients, -largest, largest)
        return quotients.astype(np.float32).astype(kind).reshape(x.shape), scales[..., 0].astype(E8M0)

    return quantise


@pytest.mark.parametrize(
    "mistake", [None, "peak without abs", "float32 logarithm", "scale one step up", "no saturation"]
)
def test_mx(mistake):
    """A scale that is one step too large hardly shows in a round trip."""
    found = statuses("QuantizeMX.yaml", "QuantizeMX", mx(mistake))
    assert "fail" in found if mistake else found == {"pass"}


def scaled_product(mistake):
    def product(a, b, a_scale, b_scale, *, output_dtype):
        if a_scale is None or a_scale.shape[1:] not in ((), (1,)):
            raise Unsupported("one scale for the whole, or for each line")
        a, b = a.astype(np.float32), b.astype(np.float32)
        total = np.zeros((len(a), b.shape[1]), np.float32)
        for start in range(0, len(b), 32):
            total = total + a[:, start : start + 32] @ b[start : start + 32]
            if mistake == "sums keep 14 bits":
                total = (total.view(np.uint32) >> 10 << 10).view(np.float32)
        scales = a_scale.flat[0] * b_scale if mistake == "the first row's scale" else a_scale * b_scale
        if mistake == "scales in bfloat16":
            scales = np.asarray(scales).astype(dtypes.NUMPY["bfloat16"])
        return dtypes.convert(total * scales, dtypes.BY_ONNX_CODE[output_dtype or 1])

    return product


@pytest.mark.parametrize(
    "mistake", [None, "sums keep 14 bits", "the first row's scale", "scales in bfloat16"]
)
def test_scaled_product(mistake):
    found = statuses("ScaledMatMul.yaml", "ScaledMatMul", scaled_product(mistake))
    assert "fail" in found if mistake else found == {"pass"}


def test_a_kernel_gets_a_narrow_type_only_if_it_names_it():
    backend = Kernels("mine")
    backend.forward("Cast")(lambda x, *, to: x)
    found = result("{op: Cast, attrs: {to: int4}, inputs: [[3]]}", backend)
    assert (
        found.status == "unsupported" and "no forward kernel for Cast in float32 with int4" in found.message
    )


def test_float4_is_packed_in_pairs_for_torch():
    torch = pytest.importorskip("torch")
    values = torch.tensor(dtypes.plain(dtypes.codes("float4_e2m1fn")))

    def status(order):
        def widen(x, *, to):
            pairs = x.view(torch.uint8).long()
            return values[torch.stack([pairs & 15, pairs >> 4][::order], -1).flatten(-2)]

        backend = Kernels("mine", arrays="torch")
        backend.forward("Cast", dtypes=["float4_e2m1fn"])(widen)
        return result(
            "{op: Cast, dtypes: [float4_e2m1fn], attrs: {to: float32}, inputs: [[3, 8]]}", backend
        ).status

    assert (status(1), status(-1)) == ("pass", "fail")
