"""Symptoms, ceilings, witnesses and devices."""

import textwrap
import zlib
from pathlib import Path

import numpy as np
import pytest

from opconform.casefile.case import BadFile
from opconform.known.reading import check_witnesses, read_known
from support.fuzzing import planted
from support.judging import kernels, result
from support.running import BACKEND, neg, opconform, written

CASE = "{op: Neg, backward: false, inputs: [{values: [1, 2, 3, 4]}]}"
WITNESS = "witness: {op: Neg, backward: false, inputs: [{values: [5, 6]}]}"


def overwrite(x):
    x *= -1
    return x


def fail(x):
    raise ValueError("no")


@pytest.mark.parametrize(
    ("kernel", "symptom", "others"),
    [
        (lambda x: -x, "", ()),
        (fail, "rejected", ()),
        (lambda x: -x[1:], "shape", ()),
        (lambda x: -x.astype(np.float64), "dtype", ()),
        (overwrite, "memory", ()),
        (lambda x: np.where(x > 3, np.nan, -x), "non-finite", ()),
        (lambda x: np.where(x > 3, np.inf, x), "non-finite", ("wrong",)),
        (lambda x: -1.02 * x, "wrong", ()),
        (lambda x: -1.001 * x, "imprecise", ()),
    ],
)
def test_symptoms(kernel, symptom, others):
    found = result(CASE, kernels("Neg", kernel))
    assert (found.symptom, found.other_symptoms) == (symptom, others)


def test_a_tiny_value_that_comes_out_as_zero_is_wrong_and_a_rounding_near_zero_is_not():
    case = "{op: Neg, backward: false, inputs: [{values: [1, 2, 3, 1e-9]}]}"
    assert result(case, kernels("Neg", lambda x: np.where(x < 0.5, 0, -x))).symptom == "wrong"
    assert result(case, kernels("Neg", lambda x: -x + np.float32(1e-8))).symptom == "imprecise"


def test_accepting_invalid_input_is_a_symptom():
    found = result("{op: Add, inputs: [[2], [3]], raises: true}", kernels("Add", lambda a, b: a))
    assert found.symptom == "accepted"


def run(entry, formula, *arguments):
    Path("known.yaml").write_text(f"known:\n  - {{op: Neg, reason: a bug, versions: '*', {entry}}}")
    backend = Path(f"kernels_{zlib.crc32(formula.encode())}.py")  # a module is imported only once
    backend.write_text(
        "import numpy as np, opconform\nbackend = opconform.Kernels('mine')\n"
        f"backend.forward('Neg')(lambda x: {formula})"
    )
    return opconform("run", "cases", "--in-process", "-b", backend, "--known", "known.yaml", *arguments)


@pytest.mark.parametrize(
    ("entry", "formula", "exit_code"),
    [
        ("symptom: imprecise", "-x * 1.001", 0),
        ("symptom: imprecise", "-x", 0),
        ("symptom: imprecise", "-x * 3", 1),
        ("symptom: imprecise", "x * np.nan", 1),
        ("symptom: [wrong, Non_Finite]", "x * np.nan", 0),
        ("symptom: wrong", "-x[1:]", 1),
        ("symptom: wrong, tensor: Y", "x", 0),
        ("symptom: wrong, tensor: grad(X)", "x", 1),
        ("symptom: wrong, max_error: 50%", "-x * 1.2", 0),
        ("symptom: wrong, max_error: 5e-1", "-x * 3", 1),
        ("symptom: wrong, max_share: 0.5", "x", 1),
        ("symptom: wrong, checks: [{params: {n: 1}}, {params: {n: [2, 3, 4]}, symptom: shape}]", "x", 1),
        ("symptom: wrong, checks: [{params: {n: 1}}, {params: {n: [2, 3, 4]}, max_error: 3}]", "x", 0),
    ],
)
def test_a_failure_that_differs_is_unexpected(entry, formula, exit_code):
    outcome = run(entry, formula)
    assert outcome.exit_code == exit_code
    assert ("not the known failure of this check" in outcome.output) == bool(exit_code)


def test_failures_under_an_entry_with_no_symptom_are_counted():
    assert "4 known failures under entries with no symptom" in run("kind: fault", "x").output
    assert "no symptom" not in run("symptom: wrong", "x").output


def test_the_witness_alone_decides_that_a_cause_is_fixed():
    entry = f"symptom: wrong, {WITNESS}"
    assert run(entry, "np.where(x > 4.5, x, -x)").exit_code == 0  # no check shows it
    assert [each["status"] for each in written()["results"]] == ["pass"] * 4
    gone = run(entry, "-x")
    assert (gone.exit_code, "FIXED" in gone.output) == (1, True)
    assert run(f"{entry}, depends_on_processor: true", "-x").exit_code == 0


def test_an_entry_whose_witness_passes_explains_no_failure():
    outcome = run(f"symptom: wrong, {WITNESS}", "np.where(x > 4.5, -x, x)")
    assert (outcome.exit_code, "its witness passes" in outcome.output) == (1, True)


def test_a_witness_that_gives_something_else_voids_its_entry():
    entry = f"symptom: wrong, {WITNESS}, gives: [5, 6]"
    assert run(entry, "x").exit_code == 0
    outcome = run(entry, "3 * x")
    assert (outcome.exit_code, "its witness now fails in another way" in outcome.output) == (1, True)


def test_a_witness_that_crashes_is_heard_in_a_worker():
    Path("known.yaml").write_text(
        "known: [{op: Neg, symptom: crash, reason: a bug, versions: '*', "
        "witness: {op: Neg, backward: false, inputs: [[7]]}}]"
    )
    arguments = ("run", "cases", "--known", "known.yaml", "-b")
    assert opconform(*arguments, neg(on7="segv", on2="segv")).exit_code == 0
    assert opconform(*arguments, neg(on2="segv")).exit_code == 1


@pytest.mark.parametrize(
    ("entry", "own", "device", "applies"),
    [
        ("symptom: wrong", True, "cpu", True),
        ("symptom: wrong", True, "NVIDIA H100", False),
        ("symptom: wrong", False, "NVIDIA H100", True),
        ("symptom: wrong, device: 'nvidia *'", True, "NVIDIA H100", True),
        ("symptom: wrong, device: cuda", True, "NVIDIA H100", True),
        ("symptom: wrong, device: cuda", False, "cpu", False),
        ("status: fail", True, "NVIDIA H100", False),
        ("status: fail, device: '*'", True, "NVIDIA H100", True),
    ],
)
def test_devices(entry, own, device, applies):
    Path("own.yaml").write_text(f"known: [{{op: Neg, reason: a bug, versions: '*', {entry}}}]")
    declared = "    known_failures = pathlib.Path('own.yaml')\n" * own
    Path("neg.py").write_text(f"{BACKEND}    device = {device!r}\n{declared}")
    backend = neg(always="wrong", device="cpu" if device == "cpu" else "cuda:0")
    outcome = opconform("run", "cases", "--in-process", "-b", backend, *["--known", "own.yaml"] * (not own))
    assert outcome.exit_code == int(not applies)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("symptom: wrnog", ":5: symptom cannot be wrnog; did you mean wrong?"),
        ("kind: [fault, undecided]", ":5: kind takes one value"),
        ("max_error: small", ":5: max_error must be a number"),
        ("max_share: 2", ":5: max_share must be one number from 0 to 1"),
        ("gives: 1", ":5: gives is what the backend gives for the witness"),
        ("witness: Neg/small", ":5: witness must be one case"),
        ("witness:\n  op: Neg\n  inputs: [[2]]\n  atrs: {}", ":8: unknown key atrs"),
        ("witness: {op: Neg, inputs: [[2]], dtypes: floats}", ":5: a witness is one case in one dtype"),
    ],
)
def test_mistakes_have_their_lines(lines, message):
    head = "known:\n  - op: Neg\n    reason: a bug\n    versions: '*'\n"
    Path("known.yaml").write_text(head + textwrap.indent(lines, "    "))
    with pytest.raises(BadFile) as raised:
        check_witnesses(read_known([Path("known.yaml")]))
    assert message in str(raised.value)


def test_a_draft_holds_on_other_seeds_and_hides_nothing_else():
    backend = planted("backend.forward('Neg')(lambda x: np.where(x > 0.8, x, -x))")
    Path("cases/Neg.yaml").write_text("{op: Neg, backward: false, matrix: {n: [1, 2, 3, 9]}, inputs: [[$n]]}")
    arguments = ("run", "cases", "--in-process", "-b", backend)
    assert opconform(*arguments, "--update-known", "known.yaml").exit_code == 1
    known = Path("known.yaml")
    known.write_text(known.read_text().replace("reason: ''", "reason: a bug"))
    (entry,) = read_known([known])
    assert (entry.kind, entry.symptoms, entry.gives) == ("fault", ("wrong",), (1,))
    assert [spec.values.arguments for spec in entry.witness().inputs.values()] == [(1,)]
    assert {opconform(*arguments, "--known", known, "--seed", n).exit_code for n in range(10, 16)} == {0}
    Path("worse.py").write_text(Path(backend).read_text().replace("x, -x", "x * np.nan, -x"))
    assert opconform(*arguments[:-1], "worse.py", "--known", known).exit_code == 1
