import numpy as np
import pytest

from opconform import Unsupported, conventions

X = np.arange(15).reshape(3, 1, 5)


def ints(*values):
    return np.array(values, np.int64)


def test_shapes():
    assert conventions.expanded(X, ints(2, 1, 4, 1)) == (2, 3, 4, 5)
    assert conventions.reshaped(X, ints(0, -1), allowzero=0) == (3, -1)
    assert conventions.reshaped(X, ints(0, 7), allowzero=1) == (0, 7)
    assert [conventions.flattened(X, axis) for axis in (0, -1, 3)] == [(1, 15), (3, 5), (15, 1)]
    assert conventions.new_axes(X, ints(-1, 0)) == [0, 4]
    assert conventions.split_sizes(X, None, -1, 3) == [2, 2, 1]
    assert conventions.pad_widths(X, ints(1, 2, 3, 4), ints(-1, 0)) == [(2, 4), (0, 0), (1, 3)]


def test_a_backward_slice_from_before_the_start_takes_the_first_element():
    assert X[conventions.slices(X, ints(-99), ints(-99), ints(2), ints(-1))].ravel().tolist() == [0, 5, 10]


def test_no_axes_are_all_or_none():
    total = conventions.reduction(lambda x, axes, keep: x.sum(axes, keepdims=keep))
    assert total(X, ints(), keepdims=0, noop_with_empty_axes=0) == 105
    assert np.array_equal(total(X, None, keepdims=0, noop_with_empty_axes=1), X)


def test_invalid_input_is_passed_on_or_unsupported_but_never_rejected():
    assert conventions.expanded(X, ints(2, 1, 5)) == (2, 1, 5)
    with pytest.raises(Unsupported):
        conventions.reshaped(X, ints(1, 1, 1, 0), allowzero=0)


def test_memory_range_follows_strides_of_either_sign():
    assert conventions.memory_range(100, (2, 3), (-6, 2), 4) == (76, 120)
