"""What every operator in the catalogue must have."""

import pytest

from opconform import ops
from opconform.ops.core.signature import keywords
from support.catalogue import MEANINGS, cases_of, label

# These only concern floats narrower than 16 bits.
WITHOUT_EFFECT = {"saturate", "round_mode"}


@pytest.mark.parametrize("operator", MEANINGS, ids=label)
def test_every_attribute_is_read(operator):
    readers = [keywords(f) for f in (operator.function, operator.fill, operator.result_dtypes) if f]
    if None not in readers:
        assert set(operator.signature().attributes) - set().union(*readers) <= WITHOUT_EFFECT


@pytest.mark.parametrize("name", sorted({operator.name for operator in MEANINGS}))
def test_meanings_cover_every_opset_from_13_without_overlap(name):
    from onnx import defs

    covered = [opset for operator in ops.meanings(name) for opset in operator.opsets]
    assert covered == list(range(covered[0], 30))
    assert (
        covered[0] <= 13
        or not defs.has(name, covered[0] - 1)
        or defs.get_schema(name, covered[0] - 1).deprecated
    )


@pytest.mark.parametrize("operator", MEANINGS, ids=label)
def test_it_has_cases_in_every_dtype(operator):
    tested = {case.dtype for case in cases_of(operator)}
    assert tested >= set(operator.dtypes) if operator is ops.lookup(operator.name) else tested
