"""Small unsigned codes, packed into words of 8 or 32 bits with the lowest bit first."""

from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import decided
from opconform.ops.core import checked_axis, limit_size, primitive, require
from opconform.ops.elementwise.cast import dtype_of_code


class _Grouping(NamedTuple):
    """Each `size` codes are the digits of one number in `radix`."""

    radix: int
    size: int

    @classmethod
    def of(cls, bits: int | None, radix: int | None, group_size: int | None) -> "_Grouping":
        if bits is not None:
            require(radix is None and group_size is None, "bits excludes radix and group_size")
            require(1 <= bits <= 8, f"bits must be 1 to 8, not {bits}")
            return cls(2**bits, 1)
        require(radix is not None and group_size is not None, "give bits, or both radix and group_size")
        assert radix is not None and group_size is not None
        require(2 <= radix <= 256, f"radix must be 2 to 256, not {radix}")
        require(0 < group_size < 63 and radix**group_size < 2**63, "a group must fit in int64")
        return cls(radix, group_size)

    @property
    def width(self) -> int:
        return int(self.radix**self.size - 1).bit_length()

    def groups(self, count: int) -> int:
        return -(-count // self.size)

    def words(self, count: int, word_bits: int) -> int:
        return -(-self.groups(count) * self.width // word_bits)


def _digits(numbers: Array, radix: int, count: int) -> Array:
    """Those of each row's numbers, end to end."""
    limit_size((*numbers.shape, count))
    digits = numbers[..., None].astype(np.int64) // radix ** np.arange(count) % radix
    return np.asarray(digits.reshape(*numbers.shape[:-1], numbers.shape[-1] * count))


def _numbers(digits: Array, radix: int, each: int, count: int) -> Array:
    """`count` numbers of `each` digits from every row, which is cut or filled with zeros to fit."""
    fitted = np.zeros((*digits.shape[:-1], count * each), np.int64)
    fitted[..., : digits.shape[-1]] = digits[..., : count * each]
    return np.asarray(fitted.reshape(*digits.shape[:-1], count, each) @ radix ** np.arange(each))


def _has_wrong_code(x: Array, *, bits: int | None, radix: int | None, group_size: int | None) -> bool:
    """A code that is too large for its bits or radix has no packed form, so any result or an error passes."""
    return int(x.max(initial=0)) >= _Grouping.of(bits, radix, group_size).radix


@primitive(
    "Pack",
    error=decided,
    undefined=_has_wrong_code,
    choices={"output_type": (dtypes.ONNX_CODES["uint8"], dtypes.ONNX_CODES["uint32"])},
    result_dtypes=lambda x, *, output_type: [dtype_of_code(output_type)],
    domain={"X": {"randint": [0, 2]}},
)
def pack(
    x: Array, *, axis: int, bits: int | None, radix: int | None, group_size: int | None, output_type: int
) -> Array:
    grouping, word_bits = _Grouping.of(bits, radix, group_size), dtypes.bits(dtype_of_code(output_type))
    rows = np.moveaxis(x, checked_axis(axis, x.ndim), -1)
    groups = _numbers(rows, grouping.radix, grouping.size, grouping.groups(rows.shape[-1]))
    words = _numbers(
        _digits(groups, 2, grouping.width), 2, word_bits, grouping.words(rows.shape[-1], word_bits)
    )
    return np.moveaxis(words, -1, axis)


def _groups_in(x: Array, count: Array, axis: int, grouping: _Grouping) -> Array:
    require(count.ndim == 0 and count >= 0, "count must be a scalar, and not negative")
    rows, word_bits = np.moveaxis(x, checked_axis(axis, x.ndim), -1), 8 * x.itemsize
    words = grouping.words(int(count), word_bits)
    require(rows.shape[-1] == words, f"{count} codes take {words} words, not {rows.shape[-1]}")
    return _numbers(_digits(rows, 2, word_bits), 2, grouping.width, grouping.groups(int(count)))


def _has_wrong_group(
    x: Array, count: Array, *, axis: int, bits: int | None, radix: int | None, group_size: int | None
) -> bool:
    grouping = _Grouping.of(bits, radix, group_size)
    return bool(_groups_in(x, count, axis, grouping).max(initial=0) >= grouping.radix**grouping.size)


@primitive("Unpack", error=decided, undefined=_has_wrong_group, domain={"X": {"randint": ["min", "max"]}})
def unpack(
    x: Array, count: Array, *, axis: int, bits: int | None, radix: int | None, group_size: int | None
) -> Array:
    grouping = _Grouping.of(bits, radix, group_size)
    codes = _digits(_groups_in(x, count, axis, grouping), grouping.radix, grouping.size)
    return np.moveaxis(codes[..., : int(count)], -1, axis)
