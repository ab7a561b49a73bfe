import pytest

from support.eager_frameworks import CASES, by_case, needs, planted, statuses

pytestmark = needs("jax")


@pytest.fixture(scope="module")
def results():
    subnormal = "  - {name: subnormal, op: Mul, inputs: [{values: [tiny/4, 3]}, {values: [2, 2]}]}\n"
    return by_case(CASES + subnormal, "jax")


@pytest.mark.parametrize("case", ["graph", "cell", "invalid", "bfloat16", "subnormal"])
def test_it_passes(results, case):
    assert statuses(results)[case] == "pass"


@pytest.mark.parametrize("case", ["strided", "in_place", "view"])
def test_it_does_not_pretend_to_have_strides_or_views(results, case):
    assert statuses(results)[case] == "unsupported"


def test_what_it_lacks_is_not_called_native(results):
    assert {each.via for each in results["cell"]} == {"decomposed"}
    assert {each.via for each in results["graph"]} == {"native"}


def test_the_adapters_own_error_is_no_rejection(tmp_path):
    assert statuses(planted(tmp_path, "opconform_jax.JaxBackend", ""))["adapter_bug"] == "error"
