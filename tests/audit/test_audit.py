import json

import pytest
from click.testing import CliRunner

from opconform.cli import main


def audit(tmp_path, text, *options):
    (tmp_path / "cases.yaml").write_text(text)
    return CliRunner().invoke(main, ["audit", str(tmp_path / "cases.yaml"), *options])


def fates(tmp_path, text):
    return {
        (one["direction"], one["fault"]): one["caught"]
        for one in json.loads(audit(tmp_path, text, "--json").output)
    }


@pytest.mark.parametrize(
    ("fault", "blind", "seeing"),
    [
        (
            ("forward", "attribute ignored: alpha"),
            "{op: LeakyRelu, inputs: [[9]]}",
            "{op: LeakyRelu, attrs: {alpha: 0.2}, inputs: [[9]]}",
        ),
        (
            ("forward", "attribute ignored: alpha"),
            "{op: LeakyRelu, attrs: {alpha: 0.2}, inputs: [{shape: [9], uniform: [1, 2]}]}",
            "{op: LeakyRelu, attrs: {alpha: 0.2}, inputs: [[9]]}",
        ),
        (
            ("forward", "no max subtraction"),
            "{op: Softmax, inputs: [[9]]}",
            "{op: Softmax, inputs: [{shape: [9], normal: [500, 1]}]}",
        ),
        (
            ("forward", "16-bit accumulator"),
            "{op: ReduceSum, dtypes: [float16], inputs: [[2]]}",
            "{op: ReduceSum, dtypes: [float16], inputs: [[3000]]}",
        ),
        (
            ("forward", "term dropped"),
            "{op: MatMul, inputs: [{shape: [2, 2], values: [1, 0]}, [2, 2]]}",
            "{op: MatMul, inputs: [[2, 2], [2, 2]]}",
        ),
        (
            ("forward", "zeros: output"),
            "{op: Tanh, inputs: [[9]], tolerance: {rtol: 0, atol: 1}}",
            "{op: Tanh, inputs: [[9]]}",
        ),
        (
            ("forward", "truncation"),
            "{op: Add, dtypes: [float16], inputs: [{values: [1]}, {values: [2]}]}",
            "{op: Add, dtypes: [float16], inputs: [[99], [99]]}",
        ),
        (
            ("backward", "not summed over a broadcast axis"),
            "{op: Add, inputs: [[3, 4], [3, 4]]}",
            "{op: Add, inputs: [[3, 4], [4]]}",
        ),
        (
            ("backward", "not accumulated over repeated indices"),
            "{op: Gather, inputs: [[4], {values: [0, 2]}]}",
            "{op: Gather, inputs: [[4], {values: [2, 2]}]}",
        ),
        (
            ("backward", "upstream gradient ignored"),
            "{op: Exp, inputs: [[9]], backward: {upstream: {values: [1]}}}",
            "{op: Exp, inputs: [[9]]}",
        ),
        (
            ("backward", "mask missing: number 1"),
            "{op: Relu, inputs: [{shape: [9], uniform: [1, 2]}]}",
            "{op: Relu, inputs: [[9]]}",
        ),
    ],
)
def test_a_fault_survives_a_case_that_cannot_show_it_and_is_caught_by_one_that_can(
    tmp_path, fault, blind, seeing
):
    assert (fates(tmp_path, blind)[fault], fates(tmp_path, seeing)[fault]) == (False, True)


def test_a_fault_that_no_input_could_show_is_not_counted(tmp_path):
    found = fates(tmp_path, "{op: Floor, dtypes: [float16], inputs: [[99]]}")
    assert ("forward", "zeros: Y") in found
    assert ("forward", "truncation") not in found
    assert ("backward", "zeros: grad(X)") not in found


@pytest.mark.parametrize(("least", "status"), [("50", 0), ("99%", 1), ("0.99", 1), ("lots", 2)])
def test_min_caught_sets_the_exit_status(tmp_path, least, status):
    done = audit(tmp_path, "{op: LeakyRelu, inputs: [[99]]}", "--min-caught", least)
    assert done.exit_code == status
    assert status == 2 or "SURVIVED attribute ignored: alpha (no case reaches it)" in done.output
