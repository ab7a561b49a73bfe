import re
from pathlib import Path

from opconform.casefile.load import load
from opconform.common.graph import DIRECTIONS
from opconform.runner.discovery import bundled


def test_no_built_in_id_holds_a_word_that_selects_a_backend_or_a_direction():
    """Else `pytest -k torch` or `-k backward` would select other checks too."""
    words = re.compile("|".join([*bundled(), *DIRECTIONS]), re.IGNORECASE)
    assert [case.id for case in load([Path("builtin")]) if words.search(f"{case.id} {case.op}")] == []
