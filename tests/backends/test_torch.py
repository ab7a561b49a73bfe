import pytest

from support.eager_frameworks import needs
from support.judging import result


@needs("torch")
@pytest.mark.parametrize(
    ("case", "via"),
    [
        ("op: Shrink, attrs: {bias: 0.5}, inputs: [[5]]", "native"),
        ("op: Shrink, attrs: {bias: 0.25}, inputs: [[5]]", "decomposed"),
        ("op: Max, inputs: [[5], [5]]", "native"),
        ("op: Max, inputs: [[5], [5], [5]]", "decomposed"),
        ("op: FusedLinearParamGradAdd, inputs: [[3, 4], [3, 5]]", "decomposed"),
    ],
)
def test_what_the_torch_adapter_computes_is_not_native(case, via):
    found = result(f"{{{case}}}", "torch")
    assert (found.status, found.via) == ("pass", via)
