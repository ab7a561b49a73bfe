import pytest

from opconform import Precision, assert_conforms
from support.with_a_gpu import what_is_missing


@pytest.fixture(autouse=True)
def on_the_gpu():
    if missing := what_is_missing():
        pytest.skip(missing)
    import torch

    torch.manual_seed(0)
    with torch.device("cuda"):
        yield


@pytest.fixture
def passes_and_fails():
    """The kernel passes with no weak mark, and its faulty copy fails under the same declaration."""

    def check(kernel, faulty, reference, args, **declared):
        assert len(declared) <= 1
        results = assert_conforms(kernel, reference, args, precision=Precision(**declared))
        assert not any(result.weak for result in results)
        with pytest.raises(AssertionError, match=r"^FAIL"):
            assert_conforms(faulty, reference, args, precision=Precision(**declared))

    return check
