"""What every tensor of a followed function holds, and whether its memory still agrees with that."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch.utils.weak import WeakIdKeyDictionary

from opconform import CannotFollow, Tensor, dtypes
from opconform_torch.arrays import array_of, as_real
from opconform_torch.following.memory import Contents
from opconform_torch.following.operation import real_dtype, users_line
from opconform_torch.windows import Window

# A loop over small parts of a large storage would take quadratic time if it checked the whole at each step.
_SMALL, _LARGE_SHARE = 1 << 14, 16  # bytes; one part in so many


@dataclass
class Record:
    contents: Contents
    line: str  # where it was last written, or its address was taken
    checksum: torch.Tensor | None = None
    varies: bool = False  # a gradient may pass through it
    is_constant: bool = False  # it depends on no input
    is_written: bool = False  # in place
    bytewise: Contents | None = None  # the same, for views in a smaller dtype


class Storages:
    def __init__(self, notebook: Any) -> None:
        self._notebook = notebook
        self._records = WeakIdKeyDictionary()

    def __contains__(self, tensor: torch.Tensor) -> bool:
        return tensor.untyped_storage() in self._records

    def __getitem__(self, tensor: torch.Tensor) -> Record:
        record: Record = self._records[tensor.untyped_storage()]
        return record

    def adopt(self, tensor: torch.Tensor) -> None:
        """A storage that the function did not make. What lies around its tensors is constant."""
        storage, dtype, notebook = tensor.untyped_storage(), real_dtype(tensor), self._notebook
        whole = torch.tensor([], dtype=tensor.dtype, device=tensor.device).set_(storage)
        self._start(tensor, lambda: notebook.constant(array_of(as_real(whole)).flatten(), dtype))

    def _start(self, tensor: torch.Tensor, whole: Callable[[], Tensor] | None = None) -> None:
        size, dtype = _size(tensor), real_dtype(tensor)
        contents = Contents(size, dtype, whole or functools.partial(self._unwritten, size, dtype))
        self._records[tensor.untyped_storage()] = Record(contents, "")

    def _unwritten(self, size: int, dtype: str) -> Tensor:
        anything: Tensor = self._notebook.unwritten(dtype).expand((size,))
        return anything

    def write(self, tensor: torch.Tensor, value: Tensor) -> Record:
        """Once torch has done so."""
        if tensor not in self:
            self._start(tensor)
        record, window = self._up_to_size(tensor), Window.of(tensor)
        if value.dtype == record.contents.dtype:
            record.contents.write(window, value)
        elif window.covers(_size(tensor)):
            record.contents = Contents(_size(tensor), value.dtype, lambda: value)
            record.contents.write(window, value)
        else:
            record.contents = contents = self._fine_enough(record, value.dtype)
            bits = self._notebook.reinterpreted(value.reshape((*value.shape, 1)), contents.dtype)
            contents.write(window.in_parts(bits.shape[-1]), bits)
        record.bytewise, record.line = None, users_line()
        record.checksum = _checksum(tensor.untyped_storage()) if _is_worth_checking(tensor) else None
        return record

    def read(self, tensor: torch.Tensor) -> Tensor:
        record, window, dtype = self._up_to_size(tensor), Window.of(tensor), real_dtype(tensor)
        if dtype == record.contents.dtype:
            return record.contents.read(window)
        contents = self._fine_enough(record, dtype)
        bits = contents.read(window.in_parts(_itemsize(dtype) // _itemsize(contents.dtype)))
        value: Tensor = bits if contents.dtype == dtype else self._notebook.reinterpreted(bits, dtype)
        return value.reshape(window.shape)

    def _fine_enough(self, record: Record, dtype: str) -> Contents:
        """Its contents, in elements no larger than those of `dtype`."""
        contents = record.contents
        if (count := _itemsize(contents.dtype) // _itemsize(dtype)) <= 1:
            return contents
        if not record.bytewise or record.bytewise.dtype != dtype:
            whole = contents.read(Window((contents.size, 1), (int(contents.size > 1), 0), 0))
            bits = self._notebook.reinterpreted(whole, dtype)
            record.bytewise = Contents(contents.size * count, dtype, lambda: bits)
        return record.bytewise

    def _up_to_size(self, tensor: torch.Tensor) -> Record:
        """`resize_` may have made it longer."""
        record = self[tensor]
        old, dtype = record.contents, record.contents.dtype
        if (size := tensor.untyped_storage().nbytes() // _itemsize(dtype)) > old.size:
            kept = Window((old.size,), (int(old.size > 1),), 0)
            record.contents = Contents(size, dtype, functools.partial(self._unwritten, size, dtype))
            record.contents.write(kept, old.read(kept))
            record.checksum = record.bytewise = None
        return record

    def exposed(self, tensor: torch.Tensor) -> None:
        """Its address has left torch."""
        record = self._up_to_size(tensor)
        record.line = users_line()
        if record.checksum is None:
            record.checksum = _checksum(tensor.untyped_storage())

    def verify(self, tensor: torch.Tensor, is_to_be_written: bool = False) -> None:
        if is_to_be_written or _is_worth_checking(tensor):
            _verify(tensor.untyped_storage(), self._up_to_size(tensor))

    def verify_all(self) -> None:
        for storage, record in self._records.items():
            if storage.nbytes() // _itemsize(record.contents.dtype) == record.contents.size:
                _verify(storage, record)


def _verify(storage: torch.UntypedStorage, record: Record) -> None:
    if record.checksum is not None and not torch.equal(record.checksum, _checksum(storage)):
        raise CannotFollow(
            f"{record.line}: from here on a tensor is written outside torch, as a Triton, C++ or NumPy "
            "kernel does through a pointer. Write the reference in torch's own operations"
        )


def _checksum(storage: torch.UntypedStorage) -> torch.Tensor:
    raw = torch.tensor([], dtype=torch.uint8, device=storage.device).set_(storage)
    whole_words = len(raw) // 8 * 8
    total = raw[:whole_words].view(torch.int64).sum()
    return total if whole_words == len(raw) else torch.cat([total[None], raw[whole_words:]])


def _is_worth_checking(tensor: torch.Tensor) -> bool:
    nbytes = tensor.untyped_storage().nbytes()
    return bool(nbytes <= max(_SMALL, _LARGE_SHARE * math.prod(tensor.shape) * tensor.element_size()))


def _itemsize(dtype: str) -> int:
    return int(dtypes.NUMPY[dtype].itemsize)


def _size(tensor: torch.Tensor) -> int:
    return int(tensor.untyped_storage().nbytes()) // _itemsize(real_dtype(tensor))
