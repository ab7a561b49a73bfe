"""What every operator in the catalogue must have."""

import onnx
import pytest

from opconform import dtypes, ops
from opconform.casefile.load import builtin_suite, load
from opconform.ops.core.newest_opset import NEWEST_OPSET, signature_at
from opconform.ops.core.signature import keywords, onnx_signature
from support.catalogue import MEANINGS, cases_of, label


@pytest.mark.parametrize("operator", MEANINGS, ids=label)
def test_every_attribute_is_read(operator):
    readers = [keywords(f) for f in (operator.function, operator.fill, operator.result_dtypes) if f]
    if None not in readers:
        assert set(operator.signature().attributes) - set().union(*readers) == set()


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
    wanted = set(operator.dtypes) - set(dtypes.NARROW)
    assert tested >= wanted if operator is ops.lookup(operator.name) else tested


def test_each_that_takes_narrow_types_has_a_case_in_one():
    takers = {operator.name for operator in MEANINGS if set(operator.dtypes) & set(dtypes.NARROW)}
    own = [case for name in takers for case in cases_of(ops.lookup(name))]
    cases = own + load(sorted(builtin_suite().glob("shared/narrow_*.yaml")))
    assert takers - {case.op for case in cases if case.dtype in dtypes.NARROW} == set()


@pytest.mark.skipif(onnx.defs.onnx_opset_version() < NEWEST_OPSET, reason="this onnx lacks the newest opset")
def test_the_newest_opsets_signatures_are_onnxs():
    for name in {schema.name for schema in onnx.defs.get_all_schemas() if not schema.domain} & {*ops.names()}:
        assert signature_at(name, NEWEST_OPSET) == onnx_signature(name, NEWEST_OPSET), name
