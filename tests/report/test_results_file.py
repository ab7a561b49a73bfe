import json
import math
from pathlib import Path

import pytest

from opconform.casefile.case import BadFile
from opconform.report.files import write_reports
from opconform.report.ownership import write_atomically
from opconform.report.results_file import read_run, results_text
from support.results import WRONG_TENSOR, result, run_of

LEAST = {
    **{"id": "x", "file": "Shrink.yaml", "case": "soft", "params": {}, "op": "Shrink", "dtype": "float32"},
    **{"backend": "torch", "direction": "backward", "via": "native", "status": "pass", "reason": ""},
    **{"known": False, "weak": False},
}


def document(**changes):
    return json.dumps({"format": 1, "backends": {"torch": {"version": "2"}}, "results": [LEAST | changes]})


def test_the_stored_format_1_file_still_opens(tmp_path):
    run = read_run(Path(__file__).with_name("format_1.json"))
    weak, known, fixed = run.results
    assert (run.seed, run.complete, run.selection, run.shard) == (7, False, ("--op Shrink",), "1/2")
    assert (weak.weak, weak.used, weak.open_elements, weak.remarks) == (
        True,
        0.25,
        3,
        ("computed in float32",),
    )
    assert (known.known, known.used, known.tensors) == (True, math.inf, (WRONG_TENSOR,))
    assert fixed.fixed
    write_reports(run, tmp_path)
    assert read_run(tmp_path / "results.json") == run


def test_a_plain_result_has_the_promised_fields_and_no_other():
    assert json.loads(results_text(run_of(result())))["results"][0].keys() == LEAST.keys()


@pytest.mark.parametrize("count", [0, 1, 100, 201])
def test_each_result_has_a_line(count):
    run = run_of(*(result(f"c{n}", reason='}, {"id": "\n') for n in range(count)))
    lines = [line for line in results_text(run).splitlines() if line.startswith('{"id"')]
    assert [json.loads(line.rstrip(","))["reason"] for line in lines] == ['}, {"id": "\n'] * count
    assert len(json.loads(results_text(run))["results"]) == count


def test_numbers_that_json_lacks_become_text():
    text = results_text(run_of(result(used=math.nan, params={"fill": [-math.inf, 1.5]})))
    entry = json.loads(text, parse_constant=pytest.fail)["results"][0]
    assert (entry["used"], entry["params"]) == ("nan", {"fill": ["-inf", 1.5]})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_least_file_opens_with_unknown_fields_and_a_bom(tmp_path, encoding):
    path = tmp_path / "least.json"
    path.write_text(document(energy=3, note=None), encoding=encoding)
    run = read_run(path)
    assert (run.results[0].id, run.results[0].note, run.complete) == ("x", "", True)
    write_reports(run, tmp_path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not JSON"),
        ('{"format": 1,\n"results": [\n', ":3: not a results file"),
        (b"\x89PNG\xff", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", 'no "format"'),
        ('{"name": "a package"}', 'no "format"'),
        ('{"format": 2}', "format 2.*upgrade opconform"),
        ('{"format": 1, "backends": {}}', 'lacks "results"'),
        ('{"format": 1, "backends": {"torch": "2"}, "results": []}', "backend torch is not"),
        ('{"format": 1, "backends": {}, "results": [3]}', "result 1 is not"),
        (document(id=None), 'result 1 lacks "id"'),
        (document(status="ok"), 'status "ok"'),
        (document(known="false"), 'wrong type of value for "known"'),
        (document(remarks=[[]]), 'wrong type of value for "remarks"'),
        (document(used="most"), "not made of numbers"),
        (document(tensors=[{"map": [["x"]]}]), "not made of numbers"),
    ],
    ids=lambda value: repr(value)[-24:],
)
def test_anything_else_is_refused_by_name(tmp_path, content, message):
    path = tmp_path / "other.json"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(BadFile, match=f"other.json.*{message}"):
        read_run(path)


def test_a_missing_file_is_refused_by_name(tmp_path):
    with pytest.raises(BadFile, match=r"absent.json.*cannot be read"):
        read_run(tmp_path / "absent.json")


def test_a_reader_of_the_old_file_never_sees_the_new_one(tmp_path):
    path = tmp_path / "new folder" / "results.json"
    write_atomically(path, "old")
    (tmp_path / "held").hardlink_to(path)
    write_atomically(path, "new")
    assert ((tmp_path / "held").read_text(), path.read_text()) == ("old", "new")


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "index.html").mkdir()
    with pytest.raises(OSError):
        write_atomically(tmp_path / "index.html", "text")
    assert [path.name for path in tmp_path.iterdir()] == ["index.html"]
