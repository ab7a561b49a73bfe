import math
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from opconform.casefile.case import BadFile
from opconform.casefile.text import yaml_reader
from opconform.casefile.text.yaml_writer import dump


@pytest.fixture(params=["libyaml if present", "pure Python"])
def read(request, monkeypatch):
    if request.param == "pure Python":
        monkeypatch.setattr(yaml_reader, "_PARSER", yaml.BaseLoader)
    return lambda text: yaml_reader.parse(text, Path("t.yaml"))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[(word, word) for word in ("y", "no", "on", "1:30", "2024-01-02", "1.2.3", "٣")],
        ("1e-5", 1e-5),
        ("1E3", 1000.0),
        ("-.5", -0.5),
        ("010", 10),
        ("0x10", 16),
        ("1_000", 1000),
        ("-0", -0.0),
        ("9007199254740993", 2**53 + 1),
        ("-.inf", -math.inf),
        (".NaN", math.nan),
        ("TRUE", True),
        ("~", None),
        ("", None),
        ("'12'", "12"),
        ("!!str 12", "12"),
    ],
)
def test_scalars(read, text, value):
    assert repr(read(f"key: {text}")["key"]) == repr(value)


def test_keys_and_entries_know_their_lines(read):
    document = read("\ufeff# comment\r\na: 1\r\nb:\r\n  - x\r\n\r\n  - y\r\n")
    assert document.lines == {"a": 2, "b": 3}
    assert document["b"].lines == [4, 6]


def test_own_keys_win_over_merged_ones_and_earlier_merges_over_later(read):
    document = read("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}")
    assert document["c"] == {"x": 3, "y": 1, "z": 2}


def test_document_markers_are_allowed(read):
    assert read("---\na: 1\n---\n") == {"a": 1}


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(12))
ALIAS_TOWER = "a0: &a0 []\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}]\n" for i in range(99))
BAD = {
    "duplicate key a, first on line 1": ("a: 1\nb: 2\na: 3", 3),
    "the tag !!python/object/apply:os.getcwd is not allowed": ("a: !!python/object/apply:os.getcwd []", 1),
    "indent with spaces": ("a:\n\tb: 1", 2),
    "that starts on line 1": ("a: [1, 2\nb: 3", 2),
    "not valid YAML": ("a: 1\nb: \x00", 2),
    "line 1 has a no-break space": ("a:\xa01\nb: 2", 2),
    "remove the Markdown fence": ("```yaml\na: 1\n```", 1),
    "contains itself": ("a: &a [*a]", 1),
    "has no &b": ("a: *b", 1),
    "a second document": ("a: 1\n---\nb: 2", 3),
    "a key must be text": ("[1]: 2", 1),
    "<< takes a mapping": ("a: 1\n<<: 3", 2),
    "nesting is past the limit": ("[" * 1_000_000, 1),
    "48 levels": (ALIAS_TOWER, 48),
    "aliases expanded": (ALIAS_BOMB, 7),
}


@pytest.mark.parametrize("message", BAD)
def test_bad_yaml_names_its_line_and_cause(read, message):
    text, line = BAD[message]
    with pytest.raises(BadFile) as caught:
        read(text)
    (problem,) = caught.value.problems
    assert message in problem.message
    assert problem.line == line


TEXT = st.text(max_size=8) | st.sampled_from(["1e-5", "null", "True", "a: b", "010", "$n*2", "x #y", ".inf"])
DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(DATA)
def test_what_is_written_reads_back_the_same(value):
    assert repr(yaml_reader.parse(dump({"key": value}), Path("t.yaml"))) == repr({"key": value})
