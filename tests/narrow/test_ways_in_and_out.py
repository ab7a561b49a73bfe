"""Narrow types in case files, assertions, corpora and scripts."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

import opconform
from opconform import assert_conforms, dtypes
from opconform.cli import main
from support.case_text import case_of, problems_of

CASE = """
op: Cast
matrix: {to: [float8_e4m3fn, int4]}
attrs: {to: $to}
inputs: [{shape: [7], randint: [1, 7]}]
"""


@pytest.mark.parametrize("spelling", ["float8_e4m3fn", "FLOAT8E4M3FN", "torch.float8_e4m3fn"])
def test_spellings(spelling):
    assert case_of(f"{{op: Identity, dtypes: [{spelling}], inputs: [[3]]}}").dtype == "float8_e4m3fn"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("op: ImageDecoder", "ImageDecoder decodes images"),
        ("op: sequenceat", "SequenceAt works on sequences"),
        ("op: Upsample", "use Resize"),
        ("op: Neg, dtypes: [complex64]", "no complex dtypes"),
        ("op: Identity, dtypes: [string]", "no tensors of strings"),
        ("op: Exp, dtypes: [float8_e4m3fn]", "float8_e4m3fn"),
    ],
)
def test_what_is_left_out_is_said_without_a_guess(text, message):
    ((_, found),) = problems_of(f"{{{text}, inputs: [[3]]}}")
    assert message in found and "did you mean" not in found


def test_a_value_that_the_type_lacks():
    ((_, found),) = problems_of("{op: Identity, dtypes: [float4_e2m1fn], inputs: [{values: [inf]}]}")
    assert "float4_e2m1fn has no inf" in found


def test_a_quantiser_against_its_torch_reference():
    torch = pytest.importorskip("torch")

    def reference(x):
        scale = x.abs().amax(-1, keepdim=True) / 448
        return (x / scale).clamp(-448, 448).to(torch.float8_e4m3fn), scale

    def by_reciprocal(x, through=torch.float32):
        peak = x.abs().amax(-1, keepdim=True)
        return (x * (448 / peak)).to(through).clamp(-448, 448).to(torch.float8_e4m3fn), peak / 448

    x = torch.randn(64, 512, generator=torch.manual_seed(0))
    assert_conforms(by_reciprocal, reference, (x,))
    with pytest.raises(AssertionError, match="elements"):
        assert_conforms(lambda x: by_reciprocal(x, torch.bfloat16), reference, (x,))


def test_a_scaled_product_against_torchs_own():
    torch = pytest.importorskip("torch")
    torch.manual_seed(0)
    a, b = (torch.randn(32, 64).to(torch.float8_e4m3fn) for _ in range(2))
    args = a, b.T, torch.tensor(0.3), torch.tensor(1.7)

    def reference(a, b, a_scale, b_scale):
        return torch._scaled_mm(a, b, a_scale, b_scale, out_dtype=torch.float32)

    assert_conforms(lambda a, b, s, t: a.float() @ b.float() * (s * t), reference, args)
    with pytest.raises(AssertionError, match="outside their bound"):
        assert_conforms(lambda a, b, s, t: (a.half() @ b.half()).float() * (s * t), reference, args)


@pytest.mark.parametrize(("change", "status"), [(0, "pass"), (1, "fail")])
def test_an_archive_holds_a_code_in_each_byte(tmp_path, change, status):
    (tmp_path / "c.yaml").write_text(CASE)
    corpus, back, out = (tmp_path / name for name in ("corpus", "back", "out"))
    assert (
        CliRunner().invoke(main, ["export", f"{tmp_path}/c.yaml", "--out", str(corpus), "--npz"]).exit_code
        == 0
    )
    for archive in corpus.glob("*/data.npz"):
        (folder := back / archive.parent.name).mkdir(parents=True)
        dtype = dtypes.NUMPY["int4" if "int4" in folder.name else "float8_e4m3fn"]
        np.savez(
            folder / "outputs.npz", output_0=np.load(archive)["input_0"].astype(dtype).view(np.uint8) ^ change
        )
    done = CliRunner().invoke(main, ["judge", str(corpus), str(back), "--out", str(out)])
    assert done.exit_code == change, done.output
    assert [each["status"] for each in json.loads((out / "results.json").read_text())["results"]] == [
        status
    ] * 2


@pytest.mark.parametrize("check", ["c[to=float8_e4m3fn] float32 torch", "c[to=int4] float32 onnxruntime"])
def test_a_script_for_a_bug_report(tmp_path, check):
    pytest.importorskip(check.split()[-1])
    (tmp_path / "c.yaml").write_text(CASE)
    done = CliRunner().invoke(
        main, ["repro", f"c/{check} forward", f"{tmp_path}/c.yaml", "--out", f"{tmp_path}/bug.py"]
    )
    assert "exits 0" in done.output


def test_autograd_is_not_blamed_for_passing_through_a_scale():
    pytest.importorskip("torch")
    text = """
    inputs: {x: [4, 8]}
    graph:
      - {op: QuantizeAbsMax, in: x, out: [codes, scale]}
      - {op: Div, in: [x, scale], out: y}
    outputs: [y]
    """
    found = opconform.run([case_of(text)], "torch")
    assert [each.status for each in found] == ["pass", "unsupported"]
