"""NumPy's ufuncs and their methods on tensors, in the types that NumPy would compute them in."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from opconform_torch import gpus
from opconform_torch.arrays import without_autocast
from opconform_torch.engine import indexing
from opconform_torch.engine.tensors import NUMPY_TYPES, Lacking, axes_of, cast, tensor_of, torch_type


def _ldexp(x: Tensor, exponent: Tensor) -> Tensor:
    """In two steps, since the power itself may be out of range."""
    half = exponent.long().clamp(-2044, 2046) >> 1
    first, second = ((each + 1023 << 52).view(torch.float64) for each in (half, half + (exponent & 1)))
    return (x * first * second).to(x.dtype)


def _matmul(a: Tensor, b: Tensor) -> Tensor:
    """Whatever the user's own code has turned on."""
    with without_autocast():
        if a.dtype == torch.float32 and gpus.cuts_factors(a.device):
            return (a.double() @ b.double()).float()
        return a @ b


def _named(names: str) -> dict[str, Any]:
    """Each is torch's name too, or else comes with that after a colon."""
    return {name.partition(":")[0]: getattr(torch, name.rpartition(":")[2]) for name in names.split()}


_OF_ANY = _named(
    "add multiply maximum minimum equal:eq not_equal less less_equal greater greater_equal isnan isinf "
    "isfinite logical_and logical_or logical_xor logical_not bitwise_and bitwise_or bitwise_xor "
    "invert:bitwise_not"
)
_OF_NUMBERS = _OF_ANY | _named("subtract negative absolute square")
_OF_FLOATS = _OF_NUMBERS | _named(
    "divide reciprocal sqrt power:pow exp exp2 expm1 log log2 log1p sin cos tanh erf erfc floor ceil trunc "
    "rint:round hypot copysign signbit fmax fmin nextafter"
)
_WITHOUT_OUT = {
    "isnan": torch.isnan,
    "isinf": torch.isinf,
    "isfinite": torch.isfinite,
    "expit": torch.special.expit,
    "ndtr": lambda x: torch.special.erfc(x * -math.sqrt(0.5)) / 2,  # torch's own loses the left tail
    "frexp": lambda x: tuple(torch.frexp(x)),
    "ldexp": _ldexp,
    "matmul": _matmul,
    "sign": lambda x: torch.where(x.isnan(), x, x.sign()),
}
_BY_KIND = {"b": _OF_ANY, "i": _OF_NUMBERS, "u": _OF_NUMBERS, "f": _OF_FLOATS | _WITHOUT_OUT}


@functools.cache
def _loop(ufunc: np.ufunc, given: tuple[Any, ...], dtype: Any, casting: Any) -> tuple[Any, tuple[Any, ...]]:
    """torch's function, and the types of its operands and results."""
    fixed: Any = {"signature": (None,) * ufunc.nin + (dtype,) * ufunc.nout} if dtype else {}
    types = ufunc.resolve_dtypes((*given, *[None] * ufunc.nout), casting=casting, **fixed)
    function = _BY_KIND.get(types[0].kind, {}).get(ufunc.__name__)
    if function is None or types[0] == np.float16:
        raise Lacking
    return function, types


def _type_of(x: Any) -> Any:
    """Python's numbers take the other operand's type."""
    if isinstance(x, Tensor):
        return NUMPY_TYPES[x.dtype]
    return type(x) if type(x) in (int, float) else np.asarray(x).dtype


def call(
    device: torch.device,
    ufunc: np.ufunc,
    *inputs: Any,
    out: Any = (None,),
    where: Any = True,
    dtype: Any = None,
    casting: str = "same_kind",
) -> Any:
    function, types = _loop(ufunc, tuple(map(_type_of, inputs)), dtype, casting)
    operands, target = [tensor_of(x, device, each) for x, each in zip(inputs, types)], out[0]
    if target is None and where is True:
        return function(*operands)
    if not isinstance(target, Tensor) or not np.can_cast(types[-1], NUMPY_TYPES[target.dtype], casting):  # type: ignore[arg-type]
        raise Lacking
    fits = target.dtype == torch_type(types[-1]) and target.shape == _broadcast_shape(operands)
    if fits and where is True and ufunc.__name__ not in _WITHOUT_OUT:
        return function(*operands, out=target)
    found = cast(function(*operands), target.dtype)
    return target.copy_(found if where is True else torch.where(tensor_of(where, device), found, target))


def _broadcast_shape(operands: list[Tensor]) -> tuple[int, ...]:
    return np.broadcast_shapes(*(x.shape for x in operands))


def outer(device: torch.device, ufunc: np.ufunc, a: Any, b: Any) -> Any:
    a, b = tensor_of(a, device), tensor_of(b, device)
    return call(device, ufunc, a.reshape((*a.shape, *[1] * b.ndim)), b)


def _ignoring_nan(extreme: Callable[..., Tensor], never: float) -> Callable[..., Tensor]:
    def reduced(x: Tensor, axes: tuple[int, ...], keep: bool) -> Tensor:
        return extreme(x.nan_to_num(never, math.inf, -math.inf), axes, keep).masked_fill_(
            x.isnan().all(axes, keep), math.nan
        )

    return reduced


_REDUCTIONS: dict[str, Callable[..., Tensor]] = {
    **_named("add:sum maximum:amax minimum:amin logical_or:any logical_and:all"),
    "fmax": _ignoring_nan(torch.amax, -math.inf),
    "fmin": _ignoring_nan(torch.amin, math.inf),
}


def _to_be_reduced(ufunc: np.ufunc, x: Any, dtype: Any) -> Tensor:
    if ufunc.__name__ not in _REDUCTIONS or not isinstance(x, Tensor) or not x.numel() or x.itemsize == 2:
        raise Lacking
    return cast(x, torch_type(_reduced_type(ufunc, NUMPY_TYPES[x.dtype], dtype)))


@functools.cache
def _reduced_type(ufunc: np.ufunc, own: Any, dtype: Any) -> Any:
    return ufunc.reduce(np.zeros(1, own), dtype=dtype).dtype


def reduce(
    device: torch.device,
    ufunc: np.ufunc,
    x: Any,
    axis: Any = 0,
    dtype: Any = None,
    keepdims: bool = False,
    initial: Any = None,
) -> Tensor:
    x = _to_be_reduced(ufunc, x, dtype)
    axes = axes_of(axis, x.ndim)
    found = _REDUCTIONS[ufunc.__name__](x, axes, bool(keepdims)) if axes else x.clone()
    found = cast(found, x.dtype)
    return found if initial is None else call(device, ufunc, found, NUMPY_TYPES[x.dtype].type(initial))


def accumulate(device: torch.device, ufunc: np.ufunc, x: Any, axis: int = 0, dtype: Any = None) -> Tensor:
    """A running sum in float32 is there to show one accumulator's roundings, which torch's does not make."""
    x = _to_be_reduced(ufunc, x, dtype)
    if ufunc is not np.add or x.dtype == torch.float32:
        raise Lacking
    return x.cumsum(axis, dtype=x.dtype)


def reduceat(device: torch.device, ufunc: np.ufunc, x: Any, starts: Any, axis: int = 0) -> Tensor:
    """For runs of one length, as the pieces of a sum have."""
    x = _to_be_reduced(ufunc, x, None)
    (axis,) = axes_of(axis, x.ndim)
    if isinstance(starts, Tensor) or starts[0] or len({*np.diff(starts, append=x.shape[axis])}) > 1:
        raise Lacking
    return reduce(device, ufunc, x.unflatten(axis, (len(starts), -1)), axis + 1)


def at(device: torch.device, ufunc: np.ufunc, x: Any, places: Any, updates: Any) -> None:
    if ufunc is not np.add or not isinstance(x, Tensor) or x.dtype not in (torch.float32, torch.float64):
        raise Lacking
    x.index_put_(indexing.checked(device, x, places), tensor_of(updates, device), accumulate=True)


METHODS: dict[str, Callable[..., Any]] = {
    "__call__": call,
    "at": at,
    "outer": outer,
    "reduce": reduce,
    "accumulate": accumulate,
    "reduceat": reduceat,
}
