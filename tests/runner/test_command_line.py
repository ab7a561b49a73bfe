import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from opconform.casefile.load import load
from opconform.runner.keywords import keyword_test
from support.running import CASES, neg, opconform, statuses, written

GRID = """
dtypes: [float16, float32, float64]
matrix: {n: [1, 2]}
cases:
  - {name: negated, op: Neg, inputs: [[$n]]}
  - {name: sum, op: Add, inputs: [[$n], [$n]]}
  - {name: biased, op: BiasAdd, inputs: [[2, $n], [$n]]}
"""


def run(*arguments, **options):
    return opconform("run", "cases", "--in-process", "-b", neg(**options), *arguments)


def selected(*arguments):
    Path("Grid.yaml").write_text(GRID)
    outcome = opconform("run", "Grid.yaml", "--in-process", "-b", "numpy", *arguments)
    assert outcome.exit_code == 0, outcome.output
    return written()["results"]


def test_a_run_writes_every_report():
    outcome = run()
    assert outcome.exit_code == 0
    assert "neg 2.10+cpu: 4 pass" in outcome.output
    assert {path.name for path in Path("reports").iterdir()} >= {"results.json", "index.html", "junit.xml"}
    assert written()["backends"]["neg"]["version"] == "2.10+cpu"


def test_op_is_exact_and_k_is_not():
    assert {result["op"] for result in selected("--op", "add")} == {"Add"}
    assert {result["op"] for result in selected("-k", "add")} == {"Add", "BiasAdd"}


def test_selectors_narrow_each_other():
    results = selected("--op", "Neg,Add", "--dtype", "half", "--direction", "Backward", "-k", "not n=1")
    assert [result["id"] for result in results] == [
        "Grid/negated[n=2] float16 numpy backward",
        "Grid/sum[n=2] float16 numpy backward",
    ]


def test_an_id_may_name_a_case():
    assert [result["direction"] for result in selected("--id", "Grid/sum[n=2] float64")] == [
        "forward",
        "backward",
    ]


def test_an_id_finds_its_file_in_the_built_in_suite():
    case = load([Path("builtin")], ops=["Neg"])[0]
    assert (
        opconform("run", "--in-process", "-b", "numpy", "--id", case.check_id("numpy", "forward")).exit_code
        == 0
    )
    assert statuses() == ["pass"]


def test_a_sample_is_spread_and_repeatable():
    sample = selected("--sample", "3")
    assert set(Counter((result["op"], result["dtype"]) for result in sample).values()) == {1}
    assert len(sample) == 9
    assert len({(result["op"], result["direction"]) for result in sample}) == 6
    assert selected("--sample", "3", "--op", "Add") == [result for result in sample if result["op"] == "Add"]


def test_set_takes_lists_as_values():
    Path("cases/Neg.yaml").write_text("op: Neg\nbackward: false\nmatrix: {shape: [[1]]}\ninputs: [$shape]")
    run("--set", "shape=[2, 3],[4]")
    assert [result["params"]["shape"] for result in written()["results"]] == [[2, 3], [4]]


@pytest.mark.parametrize(
    ("expression", "matches"),
    [
        ("SOFTMAX and backward", True),
        ("forward or gemm", False),
        ("gemm and forward or softmax", True),
        ("gemm and (forward or softmax)", False),
        ("not gemm and not(forward)", True),
        ("rows[shape=(2,3)]", True),
        ("", True),
    ],
)
def test_keyword_expressions(expression, matches):
    assert keyword_test(expression)("Softmax/rows[shape=(2,3)] float32 numpy backward") is matches


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--op", "Sofmax"], "did you mean Softmax?"),
        (["--op", ""], "unknown operator"),
        (["--op", "Softmax"], "no check matches --op Softmax"),
        (["--dtype", "flaot32"], "did you mean float32?"),
        (["--id", "Neg/nothing"], "no selected check has the id"),
        (["-k", "a and"], "expected a word"),
        (["-k", "a b"], "expected `and` or `or`"),
        (["-k", "(a"], "closing parenthesis"),
        (["--shard", "3/2"], "is not I/N"),
        (["--set", "n"], "is not NAME=V1,V2"),
        (["--set", "m=1"], "no selected case has a matrix variable m"),
        (["--require", "Neg:sideways"], "unknown direction"),
        (["-b", "nunpy"], "did you mean numpy?"),
        (["-b", "numpy:speed=high"], "no option 'speed'"),
        (["-b", "numpy:fast"], "is not NAME=VALUE"),
        (["-b", "numpy:label=neg"], "two backends are called neg"),
        (["-b", "absent.py"], "there is no file absent.py"),
        (["--out", "neg.py/reports"], "Not a directory"),
        (["absent.yaml"], "absent.yaml"),
    ],
)
def test_bad_usage_is_explained(arguments, said):
    outcome = run(*arguments)
    assert outcome.exit_code == 2
    assert said in outcome.output


def test_an_absent_python_is_explained():
    outcome = opconform("run", "cases", "-b", "numpy:python=absent/python")
    assert (outcome.exit_code, "cannot run absent/python" in outcome.output) == (2, True)


def test_shapes_that_do_not_fit_give_file_line_and_cause():
    Path("cases/Bad.yaml").write_text("cases:\n  - name: unfit\n    op: MatMul\n    inputs: [[2, 3], [4, 5]]")
    for outcome in (run(), opconform("check", "cases")):
        assert outcome.exit_code == 2
        assert outcome.stderr.count("cases/Bad.yaml:4: ") == 1
    assert statuses() == ["error"] * 2 + ["pass"] * 4


def test_check_accepts_good_files():
    outcome = opconform("check", "cases")
    assert (outcome.exit_code, outcome.output) == (0, "valid: 4 cases in 1 file\n")


def test_one_backend_that_ran_nothing_is_enough_for_2():
    outcome = run("-b", "numpy", always="unsupported")
    assert outcome.exit_code == 2
    assert "no check ran on neg" in outcome.output
    assert "4 unsupported: not this size" in outcome.output


def test_require_wants_a_check_that_ran():
    Path("cases/Neg.yaml").write_text(CASES.replace("backward: false", ""))
    assert run("--require", "neg:forward").exit_code == 0
    assert run("--require", "Neg:backward").exit_code == 1
    assert run("--require", "Abs").exit_code == 1


@pytest.mark.parametrize(
    ("arguments", "options", "status"),
    [
        ([], {}, 0),
        ([], {"on2": "wrong"}, 1),
        ([], {"always": "unsupported"}, 125),
        (["--require", "Abs"], {}, 125),
        (["-b", "absent.py"], {}, 125),
        (["--nonsense"], {}, 125),
    ],
)
def test_bisect(arguments, options, status):
    assert run("--bisect", *arguments, **options).exit_code == status


def test_strict_wants_weak_passes_explained():
    case = "op: Neg\nbackward: false\ninputs: [[4]]\ntolerance: {rtol: 0.2}\n"
    Path("cases/Neg.yaml").write_text(case)
    assert (run().exit_code, run("--strict").exit_code) == (0, 1)
    Path("cases/Neg.yaml").write_text(f"{case}weak: only the shape matters")
    assert run("--strict").exit_code == 0


@pytest.mark.parametrize(("path", "hint"), [("neg.py", "-b neg.py"), ("softmax", "--op Softmax")])
def test_a_path_that_was_meant_as_an_option_says_so(path, hint):
    outcome = run(path)
    assert outcome.exit_code == 2
    assert hint in outcome.output


def test_a_baseline_forgives_only_what_it_holds():
    run("--out", "before", on2="wrong")
    assert run("--baseline", "before/results.json", on2="wrong").exit_code == 0
    worse = run("--baseline", "before/results.json", on2="wrong", on3="wrong")
    assert worse.exit_code == 1
    assert "Neg/Neg[n=3] float32 neg forward: pass -> fail" in worse.output
    assert run("--baseline", "before/results.json", on3="unsupported").exit_code == 1
    assert run("--baseline", "before/results.json", "-k", "n=1").exit_code == 0


def test_a_baselines_other_backends_are_lost_unless_ignored():
    run("--out", "before", "-b", "numpy")
    assert run("--baseline", "before").exit_code == 1
    assert run("--baseline", "before", "--ignore-missing").exit_code == 0
    assert run("--baseline", "before", "--ignore-missing", on2="wrong").exit_code == 1


def test_the_summary_stays_short_and_shows_rare_failures():
    Path("cases/Rare.yaml").write_text("op: Abs\nbackward: false\ninputs: [{shape: [2], values: [-1, -2]}]")
    output = run("--set", f"n={','.join(map(str, range(1, 300)))}", always="wrong").output
    assert len(output.splitlines()) < 100
    assert "FAIL Rare/Rare" in output
    assert "300 unexpected failures" in output


def test_list_as_json():
    rows = {row["op"]: row for row in json.loads(opconform("list", "--json").output)}
    assert (rows["Softmax"]["differentiable"], rows["Less"]["differentiable"]) == (True, False)
    assert "bfloat16" in rows["Softmax"]["dtypes"]


def test_backends_shows_versions_and_how_to_install():
    Path("needy.py").write_text("raise ModuleNotFoundError(name='torch')")
    first, second = opconform("backends", "neg.py", "needy.py").output.splitlines()
    assert "2.10+cpu on cpu: forward" in first
    assert 'pip install ".[torch]"' in second


def test_help_imports_not_even_numpy():
    script = (
        "import sys, opconform.cli\n"
        "for words in (['--help'], ['run', '--help']): opconform.cli.main(words, standalone_mode=False)\n"
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_max_resolution_is_a_gate():
    Path("cases/Neg.yaml").write_text("op: Neg\nbackward: false\ninputs: [[4]]\ntolerance: {rtol: 0.05}\n")
    assert [run("--max-resolution", share).exit_code for share in ("6%", "0.06", "2 %")] == [0, 0, 1]
    assert "a scale error of up to 5.0% would pass too" in run("--max-resolution", "2%").output


@pytest.mark.parametrize(("share", "cause"), [("2", "ambiguous"), ("two", "such as 2%"), ("nan", "above 0")])
def test_max_resolution_must_be_a_share(share, cause):
    outcome = run("--max-resolution", share)
    assert (outcome.exit_code, cause in outcome.output) == (2, True)
