"""A tensor that NumPy's own functions take. Whatever torch lacks is done by NumPy, on a copy."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor

from opconform.dtypes import Array
from opconform_torch.arrays import array_of
from opconform_torch.engine import indexing, ufuncs
from opconform_torch.engine.functions import FUNCTIONS
from opconform_torch.engine.tensors import NUMPY_TYPES, Lacking, tensor_of, torch_type

# NumPy gives a number for their result if that has no axes.
_TO_NUMBERS = {np.sum, np.max, np.min, np.any, np.all, np.mean, np.count_nonzero, np.einsum, np.vdot, np.take}
_WRITE_TO_THE_FIRST = {np.copyto, np.put, np.put_along_axis, np.place, np.putmask, np.fill_diagonal}


def _method(function: Any) -> Callable[..., Any]:
    return lambda self, *args, **kwargs: function(self, *args, **kwargs)


class DeviceArray(np.lib.mixins.NDArrayOperatorsMixin):
    __slots__ = ("dtype", "ndim", "shape", "size", "tensor")

    def __init__(self, tensor: Tensor) -> None:
        self.tensor, self.dtype = tensor, NUMPY_TYPES[tensor.dtype]
        self.shape, self.ndim, self.size = tuple(tensor.shape), tensor.ndim, tensor.numel()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        """The only way to the host. An axis that is broadcast goes once."""
        compact = self.tensor[tuple(slice(None if step else 1) for step in self.tensor.stride())]
        array = array_of(compact.to("cpu", copy=True))
        return np.asarray(
            array if array.shape == self.shape else np.broadcast_to(array, self.shape),
            dtype,
            copy=copy or None,
        )

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
        if any(getattr(x, "__array_ufunc__", True) is None for x in inputs):
            return NotImplemented
        written = inputs[:1] if method == "at" else kwargs.get("out", ())
        try:
            found = self._on_the_device(ufuncs.METHODS.get(method), (ufunc, *inputs), kwargs)
        except Lacking:
            return _on_the_host(getattr(ufunc, method), inputs, kwargs, written)
        return kwargs["out"][0] if "out" in kwargs else _wrapped(found, as_number=True)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        try:
            found = self._on_the_device(FUNCTIONS.get(function), args, kwargs)
        except Lacking:
            written = args[:1] if function in _WRITE_TO_THE_FIRST or kwargs.get("copy") is False else ()
            written = () if function is np.astype else written
            return _on_the_host(function, args, kwargs, (*written, kwargs.get("out")))
        return self if found is self.tensor else _wrapped(found, function in _TO_NUMBERS)

    def __getitem__(self, key: Any) -> Any:
        try:
            found = self._on_the_device(indexing.taken, (self, key), {})
        except Lacking:
            return _on_the_host(np.ndarray.__getitem__, (self, key), {}, ())
        return _wrapped(found, not any(each is ... for each in (key if isinstance(key, tuple) else (key,))))

    def __setitem__(self, key: Any, value: Any) -> None:
        try:
            self._on_the_device(indexing.put, (self, key, value), {})
        except Lacking:
            _on_the_host(np.ndarray.__setitem__, (self, key, value), {}, (self,))

    def _on_the_device(self, function: Callable[..., Any] | None, args: Any, kwargs: dict[str, Any]) -> Any:
        """What torch objects to goes to NumPy too, which has the error that the definitions expect."""
        if function is None:
            raise Lacking
        try:
            return function(
                self.tensor.device,
                *_replaced(args, _tensor),
                **{k: _replaced(x, _tensor) for k, x in kwargs.items()},
            )
        except torch.OutOfMemoryError as error:
            raise MemoryError(str(error)) from None
        except (RuntimeError, TypeError, ValueError, IndexError, OverflowError) as error:
            raise Lacking from error

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(_read_only(self), name)

    def view(self, dtype: Any) -> Any:
        if np.dtype(dtype).itemsize == self.dtype.itemsize and np.dtype(dtype) in NUMPY_TYPES.values():
            return DeviceArray(self.tensor.view(torch_type(dtype)))
        return _read_only(self).view(dtype)

    def reshape(self, *shape: Any) -> Any:
        return np.reshape(self, shape[0] if len(shape) == 1 else shape)

    def transpose(self, *axes: Any) -> Any:
        return np.transpose(self, axes[0] if len(axes) == 1 else axes or None)

    def flatten(self) -> Any:
        return self.copy().ravel()

    def __len__(self) -> int:
        return len(self.tensor)

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self))) if self.ndim > 1 else iter(np.asarray(self))

    def __bool__(self) -> bool:
        return bool(np.asarray(self))

    def __float__(self) -> float:
        return float(np.asarray(self))

    def __int__(self) -> int:
        return int(np.asarray(self))

    def __index__(self) -> int:
        if self.ndim:
            raise TypeError("only an array with no axes can be an index")
        return np.asarray(self).__index__()

    sum, max, min, any, all, mean = map(_method, (np.sum, np.max, np.min, np.any, np.all, np.mean))
    astype, copy, cumsum = map(_method, (np.astype, np.copy, np.cumsum))
    ravel, squeeze, swapaxes, take = map(_method, (np.ravel, np.squeeze, np.swapaxes, np.take))

    def clip(self, min: Any = None, max: Any = None) -> Any:
        """The function has these keywords only from NumPy 2.1 on."""
        return np.clip(self, min, max)

    T, mT = property(transpose), property(lambda self: self.swapaxes(-1, -2))


def _tensor(x: DeviceArray) -> Tensor:
    return x.tensor


def _read_only(x: DeviceArray) -> Array:
    """A write to the copy would be lost, so it is an error."""
    array = np.asarray(x)
    array.flags.writeable = False
    return array


def _replaced(value: Any, replace: Callable[[DeviceArray], Any]) -> Any:
    if type(value) in (tuple, list):
        return type(value)(_replaced(each, replace) for each in value)
    return replace(value) if type(value) is DeviceArray else value


def _wrapped(found: Any, as_number: bool) -> Any:
    if isinstance(found, Tensor):
        return np.asarray(DeviceArray(found))[()] if as_number and not found.ndim else DeviceArray(found)
    return type(found)(_wrapped(x, as_number) for x in found) if type(found) in (tuple, list) else found


def _on_the_host(function: Any, args: Any, kwargs: dict[str, Any], written: Any) -> Any:
    """What is `written` goes back to the device."""
    copies = {id(x): (x, np.array(x)) for x in written if isinstance(x, DeviceArray)}

    def fetched(x: DeviceArray) -> Array:
        return copies[id(x)][1] if id(x) in copies else _read_only(x)

    found = function(*_replaced(args, fetched), **{k: _replaced(x, fetched) for k, x in kwargs.items()})
    for x, copy in copies.values():
        x.tensor.copy_(tensor_of(copy, x.tensor.device))
        found = x if found is copy else found
    return found
