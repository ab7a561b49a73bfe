import re
from collections import Counter
from pathlib import Path

import opconform


def test_no_name_stands_for_two_classes():
    sources = (path.read_text("utf-8") for path in Path(opconform.__file__).parent.rglob("*.py"))
    names = Counter(name for source in sources for name in re.findall(r"^class ([A-Z]\w*)", source, re.M))
    assert names["Result"] == 1
    assert [name for name, count in names.items() if count > 1] == []
