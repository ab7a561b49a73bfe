"""Finding, naming and selecting files."""

from pathlib import Path

import numpy as np
import pytest

from opconform.casefile import files
from opconform.casefile.case import BadFile
from opconform.casefile.limits import MAX_BYTES
from opconform.casefile.load import load, load_mapping

NEG = "op: Neg\nmatrix: {n: [1]}\ninputs: {x: [$n]}\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, content=NEG):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def names(*paths, **selection):
    return [case.file for case in load([Path(path) for path in paths], **selection)]


def test_a_folder_is_read_in_order_without_hidden_files(write):
    for name in ("b.YML", "a/z.yaml", ".git/c.yaml", "._b.yaml", "notes.txt"):
        write(f"suite/{name}")
    assert names("suite") == names("suite", "suite/a/../b.YML") == ["a/z.yaml", "b.YML"]
    assert names("suite/a/z.yaml") == ["z.yaml"]


def test_only_names_that_clash_get_their_folder(write):
    for name in ("one/a.yaml", "one/b.yaml", "two/a.yml"):
        write(name)
    assert names("one", "two") == ["one/a.yaml", "b.yaml", "two/a.yml"]


def test_a_built_in_file_has_one_name_however_it_is_reached(write, monkeypatch):
    monkeypatch.setattr(files, "builtin_suite", lambda: Path("shipped").resolve())
    file = write("shipped/family/Neg.yaml")
    assert names("builtin") == names(file) == names(file.parent) == names(".") == ["family/Neg.yaml"]


def test_the_problems_of_every_file_come_together(write):
    write("a/empty.yaml", "")
    write("a/huge.yaml", b"#" * (MAX_BYTES + 1))
    write("a/latin.yaml", b"op: Neg\nnote: caf\xe9")
    write("b/notes.txt")
    with pytest.raises(BadFile) as caught:
        names("a", "b", "missing.yaml")
    assert [line[:36] for line in str(caught.value).splitlines()] == [
        "a/empty.yaml:1: expected a case: a m",
        "a/huge.yaml:1: the file is past the ",
        "a/latin.yaml:2: this is not UTF-8 te",
        "b: there is no .yaml or .yml file in",
        "missing.yaml: cannot be read: No suc",
    ]


def test_a_file_saved_on_windows_and_typed_loosely_means_the_same(write):
    (clean,) = load([write("one/t.yaml")])
    (loose,) = load(
        [write("two/t.yaml", "\ufeffOp: NEG \r\nMatrix: {n: 1}\r\nnote:\r\nInputs: {X: ['$N',]}")]
    )
    assert (loose.id, loose.nodes, loose.inputs) == (clean.id, clean.nodes, clean.inputs)


def test_ops_selects_by_node_and_does_not_parse_other_files(write):
    write("s/broken.yaml", "op: [Tanh")
    write("s/mentions.yaml", "op: Tanh\nnote: not Neg\ninputs: [[2]]")
    write("s/graph.yaml", "inputs: {x: [2]}\ngraph: [{op: Tanh, in: x, out: t}, {op: neg, in: t, out: y}]")
    write("s/matrix.yaml", "op: $op\nmatrix: {op: [Tanh, Neg]}\ninputs: [[2]]")
    assert [case.op for case in load([Path("s")], ops=["Neg"])] == ["Tanh+Neg", "Neg"]


def test_overrides_replace_a_variables_values(write):
    rows = write(
        "rows.yaml", "op: Neg\nmatrix: [{n: 1, k: 2}, {n: 2, k: 2}, {n: 1, k: 3}]\ninputs: [[$n, $k]]"
    )
    cases = load([rows, write("grid.yaml")], overrides={"n": ["7", "1e1"]})
    assert [case.inputs["X"].shape for case in cases] == [(7, 2), (10, 2), (7, 3), (10, 3), (7,), (10,)]
    with pytest.raises(BadFile, match="no selected case has a matrix variable size"):
        load([rows], overrides={"size": ["1"]})


def test_a_document_in_memory_may_hold_arrays_and_tuples():
    values = np.array([[0.1, -np.inf]], np.float32)
    (case,) = load_mapping(
        {"op": "Neg", "inputs": ({"shape": (1, np.int64(2)), "values": values},)}, "m.yaml"
    )
    assert case.inputs["X"].values.arguments == (float(values[0, 0]), -np.inf)
