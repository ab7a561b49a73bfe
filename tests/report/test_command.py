import pytest
from click.testing import CliRunner

from opconform.cli import main
from opconform.report.files import write_reports
from opconform.report.results_file import read_run
from support.results import result, run_of

PASSING, FAILING = run_of(result()), run_of(result(status="fail"))
BOTH_BACKENDS = run_of(result(), result(backend="other"))


@pytest.fixture
def report(tmp_path):
    def invoke(*arguments):
        """A run among the arguments is written to a folder, which takes its place."""
        texts = []
        for place, argument in enumerate(arguments):
            if not isinstance(argument, str):
                write_reports(argument, argument := tmp_path / str(place))
            texts.append(str(argument))
        return CliRunner().invoke(
            main, ["report", *texts, "--out", str(tmp_path / "out")], catch_exceptions=False
        )

    return invoke


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ([PASSING], 0),
        ([run_of(result(status="fail", known=True))], 0),
        ([FAILING, PASSING], 1),
        ([run_of(result(fixed=True))], 1),
        ([run_of(result(), complete=False)], 1),
        ([run_of()], 2),
        ([PASSING, run_of(result(status="unsupported", backend="idle"))], 2),
        ([FAILING, "--baseline", FAILING], 0),
        ([PASSING, "--baseline", FAILING], 0),
        ([FAILING, "--baseline", PASSING], 1),
        ([PASSING, "--baseline", BOTH_BACKENDS], 1),
        ([PASSING, "--baseline", BOTH_BACKENDS, "--ignore-missing"], 0),
        ([FAILING, "--baseline", BOTH_BACKENDS, "--ignore-missing"], 1),
    ],
)
def test_the_exit_status_and_the_summary_agree(report, tmp_path, arguments, status):
    assert report(*arguments).exit_code == status
    assert ("✅" in (tmp_path / "out/summary.md").read_text(encoding="utf-8")) == (status == 0)


def test_runs_become_one_report(report, tmp_path):
    report(PASSING, run_of(result(backend="other")))
    out = tmp_path / "out"
    assert {path.name for path in out.iterdir()} == {"results.json", "index.html", "junit.xml", "summary.md"}
    assert read_run(out) == BOTH_BACKENDS


def test_a_missing_shard_is_said(report):
    assert "mine has only shard 1/3, 2/3" in report(*(run_of(result(n), shard=f"{n}/3") for n in "12")).output


def test_a_bad_file_is_named_and_nothing_is_written(report, tmp_path):
    (tmp_path / "junit.xml").write_text("<testsuites/>")
    outcome = report(PASSING, str(tmp_path / "junit.xml"))
    assert (outcome.exit_code, (tmp_path / "out").exists()) == (2, False)
    assert "junit.xml:1: not a results file" in outcome.output
