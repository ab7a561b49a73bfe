"""The command around the search: its limits, its exit status, and what it does with known failures."""

import signal
import time
from pathlib import Path

import pytest

from opconform.tools.shrink import shrinker
from support.fuzzing import findings, planted
from support.running import eventually, neg, opconform, opconform_process, populate

WRONG_AT_NAN = """
    @backend.forward("Neg", dtypes=["float16", "float32", "float64"])
    def kernel(x):
        if x.ndim == 3 and SHAPE_TOO:
            return -x.ravel()
        return np.where(np.isnan(x), np.zeros_like(x), -x)
    SHAPE_TOO = {}
"""
KNOWN = """
known:
  - {reason: NaN becomes 0., versions: ["*"], op: Neg, case: with_nan}
"""


def fuzz(backend, *arguments):
    return opconform("fuzz", "-b", backend, "--op", "Neg", "--invalid", 0, *arguments)


def test_a_right_backend_has_no_findings():
    result = opconform("fuzz", "-b", "numpy", "--in-process", "--op", "Add,Transpose", "--cases", 60)
    assert (result.exit_code, findings()) == (0, {})
    assert "60 cases" in result.output


def test_one_finding_for_each_cause_and_the_same_for_one_seed():
    backend = planted(WRONG_AT_NAN.format(True))
    for out in ("first", "second"):
        assert fuzz(backend, "--in-process", "--cases", 150, "--seed", 5, "--out", out).exit_code == 1
    assert list(findings("first")) == ["Neg_NaN_or_infinity.yaml", "Neg_wrong_shape.yaml"]
    assert str(findings("first")) == str(findings("second"))
    assert opconform("run", "first", "-b", backend, "--in-process").exit_code == 1


def test_a_known_failure_hides_its_own_cause_and_no_other():
    Path("known.yaml").write_text(KNOWN)
    Path("with_nan.yaml").write_text(
        "op: Neg\ndtypes: [float16, float32, float64]\ninputs: {X: {values: [1, nan]}}"
    )
    arguments = planted(WRONG_AT_NAN.format(True)), "--in-process", "--cases", 150, "--known", "known.yaml"
    assert "skipped as known: 1" in fuzz(*arguments, "with_nan.yaml").output
    assert list(findings()) == ["Neg_wrong_shape.yaml"]
    fuzz(*arguments, "with_nan.yaml", "--no-known", "--out", "all")
    assert len(findings("all")) == 2


def test_an_entry_whose_cases_are_not_at_hand_covers_its_operator():
    Path("known.yaml").write_text(KNOWN)
    result = fuzz(
        planted(WRONG_AT_NAN.format(False)), "--in-process", "--cases", 100, "--known", "known.yaml"
    )
    assert (result.exit_code, findings()) == (0, {})
    assert "skipped as known: 1" in result.output


def test_an_operator_with_no_case_is_seeded_from_its_signature():
    backend = planted("""
        from opconform import composite

        @composite("FuzzedScale", outputs=("y",))
        def scale(x, *, factor=2.0):
            return x * factor

        @backend.forward("FuzzedScale", dtypes=["float32"])
        def kernel(x, *, factor):
            return x * np.float32(2)
    """)
    result = opconform_process("fuzz", "-b", backend, "--op", "FuzzedScale", "--cases", "60", "--in-process")
    assert result.wait() == 1, result.stdout.read()
    result.stdout.close()
    assert all("factor" in found["attrs"] for found in findings().values())


def test_a_crash_is_a_finding_and_the_search_goes_on(tmp_path, monkeypatch):
    monkeypatch.setitem(shrinker.COSTS, "crash", shrinker.ATTEMPTS)  # each takes a new worker
    populate(tmp_path)
    result = fuzz(neg(always="segv"), "--dtype", "float32", "--cases", 2)
    assert "2 checks, 2 crash" in result.output
    assert "SIGSEGV" in findings()["Neg_crash.yaml"]["note"]


def test_a_hang_does_not_outlast_the_time_box(tmp_path):
    populate(tmp_path)
    began = time.monotonic()
    result = fuzz(neg(always="hang"), "--seconds", 0.5, "--timeout", 600)
    assert time.monotonic() - began < 55  # the kernel sleeps for 60
    assert (result.exit_code, "no check ran" in result.output) == (2, True)


def test_an_interruption_keeps_the_findings():
    backend = planted(WRONG_AT_NAN.format(False))
    with opconform_process("fuzz", "-b", backend, "--op", "Neg", "--seconds", "600") as process:
        assert eventually(findings, seconds=120)
        process.send_signal(signal.SIGTERM)
        output, _ = process.communicate()
    assert process.returncode == 128 + signal.SIGTERM
    assert "findings: 1" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--op", "Sofmax"), "Softmax"),
        (("--op", "And", "--dtype", "float32"), "takes any of these dtypes"),
        (("-b", "torch"), "one backend at a time"),
        (("missing.yaml",), "missing.yaml"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    result = opconform("fuzz", "-b", "numpy", "--in-process", *arguments)
    assert (result.exit_code, message in result.output) == (2, True)
