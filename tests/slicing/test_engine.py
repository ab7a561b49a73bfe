"""The torch engine gives NumPy's verdicts, and keeps large arrays on its device."""

import numpy as np
import pytest

import opconform
from opconform import assert_conforms, dtypes
from opconform.adapter.engines import engine_named, engines
from opconform.check.programs import Drawn
from opconform.reference.engines import NUMPY
from support.solving import result_of, solved

torch = pytest.importorskip("torch")
array = pytest.importorskip("opconform_torch.engine.array")
functional = torch.nn.functional

X = np.random.default_rng(0).normal(size=(3, 4, 5))
X.flat[:6] = np.nan, np.inf, -np.inf, -0.0, 1e-310, 1e300
CALLS = {
    "a Python number keeps the dtype": lambda x: x.astype(np.float32) * 0.1 + 1,
    "integers divide in float64": lambda x: (x > 0).astype(np.int32) / 3,
    "one rounding to float16": lambda x: (np.ones_like(x) + 2.0**-11 + 2.0**-40).astype(np.float16),
    "sign": np.sign,
    "maximum": lambda x: np.maximum(x, 0),
    "fmax": lambda x: np.fmax.reduce(x, 1),
    "ldexp": lambda x: np.ldexp(x, 1030),
    "frexp": lambda x: np.frexp(x[1:])[1],
    "nan_to_num": lambda x: np.nan_to_num(x, posinf=0),
    "a count": lambda x: (x > 0).sum((0, 2), keepdims=True),
    "no axes": lambda x: x.sum(()),
    "einsum": lambda x: np.einsum("ijk,jk->ij", x[1:], x[1]),
    "indices apart": lambda x: x[1, :, np.array([0, 2])],
    "a mask": lambda x: x[x > 1],
    "where": lambda x: np.where(x > 0, x, 0).swapaxes(0, 2).reshape(5, -1),
}
ON_THE_HOST = {
    "one float32 accumulator": lambda x: np.cumsum(np.full_like(x, 0.1, np.float32)),
    "a reversed slice": lambda x: x[::-1],
    "a huge step": lambda x: x[:: 2**63 - 1],
    "what it lacks": np.arctan,
}


@pytest.mark.parametrize("name", [*CALLS, *ON_THE_HOST])
def test_its_arrays_mean_what_numpys_do(name):
    call = {**CALLS, **ON_THE_HOST}[name]
    with np.errstate(all="ignore"):
        got, expected = call(engine_named("torch").holding(X)), call(X)
    assert isinstance(got, array.DeviceArray) == (name in CALLS)
    np.testing.assert_allclose(np.asarray(got), expected, rtol=1e-14, strict=True)


@pytest.mark.parametrize("name", [name for name in CALLS if name not in ("a mask", "indices apart")])
def test_no_step_needs_the_values_or_a_tensor_on_the_host(name):
    """The `meta` device has no values, and does not mix with another."""
    with np.errstate(all="ignore"):
        got, expected = CALLS[name](engine_named("torch:device=meta").holding(X)), CALLS[name](X)
    assert (got.tensor.device.type, got.shape, got.dtype) == ("meta", expected.shape, expected.dtype)


def test_an_index_out_of_range_is_numpys_error_and_no_device_side_assert():
    with pytest.raises(IndexError, match="out of bounds for axis 0"):
        engine_named("torch").holding(X)[np.array([3])]


def verdict(program, values, engine):
    return result_of(solved(program, engine=engines(engine, ())), values)


@pytest.mark.parametrize("part", range(2))
def test_cases_from_all_over_the_suite_get_numpys_verdict(in_pieces, part):
    """Every other one is cut into pieces."""
    suite = [case for case in opconform.load_cases() if case.raises is None]
    for number, case in enumerate(suite[part * 7 :: 199]):
        program = Drawn(case).programs(case.directions[-1])[0]
        largest = max((x.size for x in program.inputs.values()), default=0)
        if not 4 <= largest <= 20_000:
            continue
        values = opconform.evaluate(program, program.inputs)
        expected = verdict(program, values, "numpy")
        if number % 2:
            with in_pieces(max(largest // 8, 1)):
                got = verdict(program, values, "torch")
        else:
            got = verdict(program, values, "torch")
        assert (got.status, got.weak) == (expected.status, expected.weak), case.id
        assert (got.resolution or 0) == pytest.approx(expected.resolution or 0, rel=0.2), case.id


def block(x, scale, qkv, up, down):
    q, k, v = (functional.rms_norm(x, [64], scale) @ qkv).unflatten(-1, (3, 2, 32)).permute(2, 0, 3, 1, 4)
    x = x + functional.scaled_dot_product_attention(q, k, v, is_causal=True).transpose(1, 2).flatten(2)
    return x + functional.gelu(functional.layer_norm(x, [64]) @ up) @ down


def arguments(tokens):
    random = torch.Generator().manual_seed(0)
    shapes = {(2, tokens, 64): 1, (64,): 1, (64, 192): 1 / 8, (64, 256): 1 / 8, (256, 64): 1 / 16}
    return [(torch.randn(s, generator=random) * k).bfloat16().requires_grad_() for s, k in shapes.items()]


def test_a_transformer_block_needs_the_host_for_no_large_array(in_pieces, monkeypatch):
    """Only a fixed sample of each result goes there, which is made small here."""
    for module in ("answer.sampling", "answer.finishing", "verdict.tally"):
        monkeypatch.setattr(f"opconform.{module}.SAMPLE", 512)
    fetched, array_of = [], array.array_of
    monkeypatch.setattr(array, "array_of", lambda x: fetched.append(x.numel()) or array_of(x))
    args = arguments(157)
    with in_pieces(1 << 15):
        forward, backward = assert_conforms(block, block, args, engine="torch")
    assert not (forward.weak or backward.weak)
    assert 0 < max(fetched) < args[0].numel()


def test_it_finds_a_quiet_fault_whatever_torch_is_set_to(in_pieces):
    def kernel(*args):
        return block(*args) * torch.where(torch.arange(2) == 1, 1.1, 1)[:, None, None].bfloat16()

    args = [x.detach() for x in arguments(48)]
    with in_pieces(2048), torch.inference_mode(), torch.autocast("cpu"):
        assert_conforms(block, block, args, engine="torch")
        with pytest.raises(AssertionError, match=r"(?s)outside their bound.* worst at \[1, "):
            assert_conforms(kernel, block, args, engine="torch")


def test_numpy_takes_over_when_the_device_is_full(in_pieces, monkeypatch):
    def full(self, values):
        raise MemoryError

    monkeypatch.setattr(type(engine_named("torch")), "holding", full)
    with in_pieces(256):
        (result,) = assert_conforms(torch.tanh, "Tanh", (torch.randn(64, 64),), engine="torch")
        assert result.resolution < 100 * dtypes.FORMATS["float32"].roundoff


def test_by_default_only_a_large_check_goes_to_a_device_that_has_float64():
    offered = engines(None, [None, "torch:device=meta"])
    assert offered(False) is NUMPY and offered(True).device.type == "meta"
    assert engines(None, ["torch:device=ipu"])(True) is NUMPY
    with pytest.raises(ValueError, match="the engine must be numpy, torch or like"):
        engine_named("jax")
