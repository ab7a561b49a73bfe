"""`pytest -k` leaves case files unparsed, and must still select what it would have."""

import re

import pytest

from opconform.casefile.load import builtin_suite, case_files, load
from opconform.frontends.pytest_session.collection import _item_name
from opconform.frontends.pytest_session.foresight import Foresight
from opconform.runner.selection import Selection


def test_no_word_of_any_items_name_rules_its_file_out():
    names = {}
    for check in Selection().checks(load([builtin_suite()]), ["mine"]):
        names.setdefault((check.case.file, check.case.path), set()).update(
            re.findall("[A-Za-z_]+", _item_name(check))
        )
    for (file, path), words in names.items():
        text = path.read_text()
        assert [word for word in words if not Foresight(word, ["mine"]).is_wanted(file, text)] == []


@pytest.mark.parametrize(
    ("expression", "is_wanted"),
    [
        ("Softmax", False),
        ("not Softmax", True),
        ("Softmax or (neg and not float16)", True),
        ("Neg and Softmax", False),
        ("not Neg", True),
        ("n=4096", True),
        ("Softmax and (", True),
    ],
)
def test_a_file_is_left_out_only_if_no_item_of_it_could_match(expression, is_wanted):
    assert Foresight(expression, []).is_wanted("a.yaml", "{op: Neg, inputs: [[3]]}") == is_wanted


def test_one_operators_name_leaves_most_of_the_suite_unread():
    files, foresight = case_files(builtin_suite()), Foresight("Softmax", [])
    assert sum(foresight.is_wanted(file.name, file.read_text()) for file in files) < len(files) / 10
