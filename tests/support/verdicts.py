import pytest

from opconform import assert_conforms


def passes(kernel, reference, args, **options):
    results = assert_conforms(kernel, reference, args, **options)
    assert [result.weak_reason for result in results if result.weak] == []
    return results


def fails(kernel, reference, args, message=None, **options):
    """Outright, and not as inconclusive."""
    with pytest.raises(AssertionError, match=message) as raised:
        assert_conforms(kernel, reference, args, **options)
    assert raised.type is AssertionError, raised.value
    return str(raised.value)
