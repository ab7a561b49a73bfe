from pathlib import Path

import pytest

from opconform.casefile.case import BadFile
from opconform.check.target import Target
from opconform.common.backend_name import BackendName
from opconform.common.result import Result
from opconform.known.marking import KnownFailures
from opconform.known.reading import read_known
from support.running import BACKEND, CASES, neg, opconform, written

FAILURE = Result(
    "a/b/rows[n=4,shape=(2,3)] float16 gpu forward", "a/b.yaml", "rows", {"n": 4, "shape": [2, 3]},
    "Div+Mul", "float16", "gpu", "forward", "fail",
)  # fmt: skip


def entries(text):
    Path("known.yaml").write_text(text)
    return read_known([Path("known.yaml")])


def run(entry, *arguments, **options):
    Path("known.yaml").write_text(f"known:\n  - {{op: Neg, params: {{n: 2}}, reason: a bug, {entry}}}")
    return opconform(
        "run", "cases", "--in-process", "-b", neg(**options), "--known", "known.yaml", *arguments
    )


@pytest.mark.parametrize(
    ("selectors", "names"),
    [
        ("op: div+mul", True),
        ("op: Div", False),
        ("op: [Add, Div+Mul], dtype: [fp16, bf16], Direction: Forward", True),
        ("case: r*s", True),
        ("case: row", False),
        ("case: rows, file: a/b.yaml", True),
        ("case: rows, file: b.yaml", False),
        ("case: rows, dtype: float32", False),
        ("case: rows, direction: backward", False),
        ("case: rows, params: {n: [4, 5], shape: [2, 3]}", True),
        ("case: rows, params: {shape: [[1], [2, 3]]}", True),
        ("case: rows, params: {n: 5}", False),
        ("case: rows, params: {absent: null}", False),
        ("id: '*rows[n=4,*] float16 *'", True),
        ("id: '*row[s]*'", False),
        ("case: rows, backend: torch", True),
        ("case: rows, backend: gpu", True),
        ("case: rows, backend: 'torch:device=cuda'", True),
        ("case: rows, backend: 'torch:device=cpu'", False),
        ("checks: [{op: Add}, {case: rows}]", True),
        ("checks: [{op: Add}, {case: rows}], dtype: float32", False),
        ("op: Div+Mul, checks: [{dtype: float32}, {direction: backward}]", False),
        ("case: rows, status: crash", False),
        ("case: rows, status: [crash, fail]", True),
    ],
)
def test_what_an_entry_names(selectors, names):
    listed = entries(f"known: [{{{selectors}, reason: why, versions: '*'}}]")
    known = KnownFailures(listed, Target("gpu", BackendName.parse("torch:device=cuda"), version="1.0"))
    assert known.mark(FAILURE).known is names


def test_a_known_failure_keeps_its_status_and_passes_the_run():
    assert run("versions: [2.10]", on2="wrong").exit_code == 0
    result = written()["results"][1]
    assert (result["status"], result["known"], result["known_reason"]) == ("fail", True, "a bug")
    assert run("versions: [2.10]", "--no-known", on2="wrong").exit_code == 1
    assert run("versions: [2.10]", on2="wrong", on3="wrong").exit_code == 1


def test_an_entry_is_strict_on_its_versions():
    outcome = run("versions: [2.10]")
    assert (outcome.exit_code, "FIXED Neg/Neg[n=2]" in outcome.output) == (1, True)
    assert run("versions: '*'").exit_code == 1
    assert run("versions: '*', depends_on_processor: true").exit_code == 0
    assert run("versions: '*'", on2="unsupported").exit_code == 0


@pytest.mark.parametrize("options", [{}, {"on2": "wrong"}])
def test_on_another_version_neither_outcome_fails(options):
    outcome = run("versions: [2.1]", **options)
    assert outcome.exit_code == 0
    assert "do not list version '2.10+cpu'" in outcome.output


@pytest.mark.parametrize(("given", "exit_code"), [({}, 0), ({"mode": "fast"}, 0), ({"mode": "exact"}, 1)])
def test_an_option_left_at_its_default_takes_part(given, exit_code):
    Path("neg.py").write_text(BACKEND.replace("(self, **options)", "(self, mode='fast', **options)"))
    assert run("versions: '*', backend: 'neg:mode=fast'", on2="wrong", **given).exit_code == exit_code


def test_an_adapters_folder_bears_on_it_alone():
    Path("own/deeper").mkdir(parents=True)
    Path("own/deeper/neg.yml").write_text("known: [{op: Neg, reason: all wrong, versions: '*'}]")
    Path("neg.py").write_text(f"{BACKEND}    known_failures = pathlib.Path('own')\n")
    arguments = ("run", "cases", "--in-process", "-b", neg(always="wrong"), "-b", "numpy")
    assert (opconform(*arguments).exit_code, opconform(*arguments, "--no-known").exit_code) == (0, 1)


def test_every_mistake_comes_at_once_with_its_line():
    with pytest.raises(BadFile) as raised:
        entries(
            "known:\n"
            "  - op: Neg\n"
            "    reason: ' '\n"
            "    versions: '*'\n"
            "  - dtype: flot32\n"
            "    resaon: why\n"
            "    status: pass\n"
            "    case: []\n"
            "  - just text\n"
        )
    said = str(raised.value)
    for expected in (
        ":3: the entry has no reason",
        ":5: dtype cannot be flot32; did you mean float32?",
        ":5: the entry needs an op, a case or an id",
        ":5: the entry needs versions",
        ":6: unknown key resaon; did you mean reason?",
        ":7: status cannot be pass",
        ":8: case is an empty list",
        ":9: each item of known must be a mapping",
    ):
        assert expected in said


@pytest.mark.parametrize("text", ["format: 2\nknown: []", "- op: Neg", "known: {op: Neg}", "known: ["])
def test_a_file_of_another_form_is_refused(text):
    with pytest.raises(BadFile):
        entries(text)


@pytest.mark.parametrize(
    "before",
    [
        None,
        "",
        "known: []  # none yet\n",
        "\ufeff# ours\r\nknown:\r\n- op: Abs  # why not\r\n  reason: old\r\n  versions: [1.10]\r\nformat: 1",
    ],
)
def test_drafts_name_just_the_failures_and_need_reasons(before):
    Path("cases/Neg.yaml").write_text(f"{CASES}dtypes: [float32, float64]")
    known = Path("known.yaml")
    if before is not None:
        known.write_bytes(before.encode())
    arguments = ("run", "cases", "--in-process", "-b", neg(on2="wrong", on4="wrong"))
    assert opconform(*arguments, "--update-known", known).exit_code == 1
    text = known.read_text()
    assert text.count("- backend: neg") == 1
    assert "n: [2, 4]" in text
    assert all(comment.splitlines()[0] in text for comment in (before or "").split("#")[1:])
    assert opconform(*arguments, "--known", known).exit_code == 2
    known.write_text(text.replace("reason: ''", "reason: a bug"))
    assert opconform(*arguments, "--update-known", known).exit_code == 0
    assert known.read_text() == text.replace("reason: ''", "reason: a bug")


def test_a_draft_from_a_narrowed_run_claims_no_more_than_was_seen():
    arguments = ("run", "cases", "--in-process", "-b", neg(on2="wrong"), "--update-known", "known.yaml")
    opconform(*arguments, "-k", "n=2")
    Path("known.yaml").write_text(Path("known.yaml").read_text().replace("reason: ''", "reason: a bug"))
    assert opconform(*arguments).exit_code == 0
