"""Loading cases from text."""

import textwrap
from pathlib import Path

import pytest

from opconform.casefile.case import BadFile
from opconform.casefile.load import load_text


def cases_of(text, path=Path("t.yaml")):
    return load_text(textwrap.dedent(text).lstrip("\n"), path, "t.yaml")


def case_of(text, path=Path("t.yaml")):
    (case,) = cases_of(text, path)
    return case


def problems_of(text, path=Path("t.yaml")):
    """Each problem as (line, message)."""
    with pytest.raises(BadFile) as caught:
        cases_of(text, path)
    return [(problem.line, problem.message) for problem in caught.value.problems]
