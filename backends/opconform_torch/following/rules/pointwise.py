"""Operations on each element."""

import math
import operator
from collections.abc import Callable
from typing import Any

from opconform import Tensor, dtypes, op
from opconform_torch.arrays import array_of, saturates

Shape = tuple[int, ...]


def cast(x: Any, dtype: str) -> Any:
    """A Python number stays one, and takes the dtype of the tensor that it meets."""
    if not isinstance(x, Tensor) or dtype not in dtypes.NARROW or dtype == x.dtype:
        return x.to(dtype) if isinstance(x, Tensor) else x
    if dtype == dtypes.EXPONENT:
        return op.Cast(x, to=dtype, round_mode="nearest")
    return op.Cast(x, to=dtype, saturate=int(saturates(dtype)))


def as_tensor(x: Any, dtype: str, beside: Tensor) -> Tensor:
    return cast(x, dtype) if isinstance(x, Tensor) else beside.constant(x, dtype)


def wide(x: Tensor, dtype: str) -> Tensor:
    """For an operation that is one step to torch, and several here."""
    return x.to(dtypes.working(dtype))


def is_number(x: Any) -> bool:
    """A Python number, or the Tensor that stands for one which was read from a tensor."""
    return not isinstance(x, Tensor) or (x.dtype == "float64" and not x.ndim)


def _holding(dtype: str, *operands: Any) -> str:
    """torch applies a Python number to 16-bit floats in float32, which matters outside their range."""
    if dtype != "float16":
        return dtype
    form = dtypes.FORMATS[dtype]
    sizes = [abs(x.static() if isinstance(x, Tensor) else x) for x in operands if is_number(x)]
    fit = all(form.smallest_normal <= size <= form.largest or size in (0, math.inf) for size in sizes)
    return dtype if fit else "float32"


def _unary(name: str) -> Callable[..., Tensor]:
    return lambda x, *, to: getattr(op, name)(x.to(to))


def _binary(name: str) -> Callable[..., Tensor]:
    def rule(x: Any, other: Any, *, to: str) -> Tensor:
        to = _holding(to, x, other)
        return getattr(op, name)(cast(x, to), cast(other, to))

    return rule


_add, _sub, _mul, _div = map(_binary, ("Add", "Sub", "Mul", "Div"))


def scaled(x: Any, factor: Any, to: str) -> Any:
    if not isinstance(factor, Tensor) and factor == 1:
        return x if is_number(x) else cast(x, to)
    return x * factor if is_number(x) and is_number(factor) else _mul(x, factor, to=to)


def scaled_and_spread(x: Any, factor: Any, to: str, shape: Shape, notebook: Any) -> Any:
    """A term of a sum of that shape. torch scales and rounds its gradient before it undoes the broadcast."""
    term = scaled(x, factor, to)
    if is_number(x) or x.shape == shape or (not isinstance(factor, Tensor) and factor == 1):
        return term
    return notebook.in_place_of(scaled(x.expand(shape), factor, to), term.expand(shape))


def _with_alpha(combine: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def rule(x: Any, other: Any, alpha: Any = 1, *, to: str, shape: Shape, notebook: Any) -> Tensor:
        return combine(x, scaled_and_spread(other, alpha, to, shape, notebook), to=to)

    return rule


def _subtracted_from(
    x: Tensor, other: Any, alpha: Any = 1, *, to: str, shape: Shape, notebook: Any
) -> Tensor:
    return _sub(other, scaled_and_spread(x, alpha, to, shape, notebook), to=to)


def _comparison(name: str) -> Callable[..., Tensor]:
    def rule(x: Any, other: Any, *, common: str, results: Any, notebook: Any) -> Tensor:
        if isinstance(x, Tensor) and not isinstance(other, Tensor) and notebook.is_uniform(x):
            coin: Tensor = notebook.as_coin(x, other, name in ("lt", "le"), array_of(results[0]).copy())
            return coin
        found: Tensor = getattr(operator, name)(cast(x, common), cast(other, common))
        return found

    return rule


def _equal(x: Any, other: Any, *, common: str) -> Tensor:
    """`x == x` is a test for NaN, whose answer no error of `x` changes."""
    if x is other and dtypes.is_float(x.dtype):
        return ~op.IsNaN(x)
    return cast(x, common) == cast(other, common)


def _is_finite(x: Tensor) -> Tensor | None:
    return ~(op.IsNaN(x) | op.IsInf(x)) if dtypes.is_float(x.dtype) else None


def _logical(name: str) -> Callable[..., Tensor]:
    return lambda x, other: getattr(op, name)(x.to("bool"), other.to("bool"))


def _bitwise(name: str) -> Callable[..., Tensor]:
    return lambda x, other, *, to: _binary(name if to == "bool" else f"Bitwise{name}")(x, other, to=to)


def _shift(direction: str) -> Callable[..., Tensor]:
    return lambda x, other, *, to: op.BitShift(cast(x, to), cast(other, to), direction=direction)


def _divide(x: Any, other: Any, rounding_mode: str | None = None, *, to: str) -> Tensor | None:
    if rounding_mode is None:
        return _div(x, other, to=to)
    if not dtypes.is_float(to):
        return None
    to, beside = _holding(to, x, other), x if isinstance(x, Tensor) else other
    x, other = as_tensor(x, to, beside), as_tensor(other, to, beside)
    quotient, left_over = x / other, op.Mod(x, other, fmod=1)
    whole = (op.Floor if rounding_mode == "floor" else _truncated)(quotient)
    # Where nothing is left over, the quotient's rounding cannot take it to the whole number below.
    whole = op.Where(left_over == 0, op.Round(quotient), whole)
    if rounding_mode == "trunc":
        return whole
    # As in Python: -1 // inf is -1, and inf // 2 is NaN.
    is_just_below_zero = ((x < 0) & (other == math.inf)) | ((x > 0) & (other == -math.inf))
    return op.Where(op.IsInf(x) & (other != 0), math.nan, op.Where(is_just_below_zero, -1, whole))


def _remainder(fmod: int) -> Callable[..., Tensor]:
    return lambda x, other, *, to: op.Mod(cast(x, to), cast(other, to), fmod=fmod)


def _truncated(x: Tensor) -> Tensor:
    return op.Where(x < 0, op.Ceil(x), op.Floor(x))


def _rounded(x: Tensor, decimals: int = 0) -> Tensor:
    if not decimals:
        return op.Round(x)
    x, shift = wide(x, x.dtype), 10.0 ** abs(decimals)
    return op.Round(x * shift) / shift if decimals > 0 else op.Round(x / shift) * shift


def _nan_to_num(x: Tensor, nan: Any = None, posinf: Any = None, neginf: Any = None) -> Tensor:
    if not dtypes.is_float(x.dtype):
        return x
    largest = dtypes.FORMATS[x.dtype].largest
    y = op.Where(op.IsNaN(x), cast(0 if nan is None else nan, x.dtype), x)
    y = op.Where(op.IsInf(x, detect_negative=0), cast(largest if posinf is None else posinf, x.dtype), y)
    return op.Where(op.IsInf(x, detect_positive=0), cast(-largest if neginf is None else neginf, x.dtype), y)


def _power(x: Any, exponent: Any, *, to: str) -> Tensor | None:
    if not isinstance(exponent, Tensor) and exponent in (2, 0.5, -0.5):
        x = x.to(to)
        return x * x if exponent == 2 else op.Sqrt(x) if exponent > 0 else rsqrt(x, to=to)
    if not dtypes.is_float(to):
        return None
    if not is_number(x) and not is_number(exponent):
        return op.Pow(x.to(to), exponent.to(to))
    # An exponent is not rounded to 16 bits, where 1/3 would be far off.
    beside, within = x if isinstance(x, Tensor) else exponent, dtypes.working(to)
    return op.Pow(as_tensor(cast(x, to), within, beside), as_tensor(exponent, within, beside))


def _ldexp(x: Tensor, other: Tensor, *, to: str) -> Tensor:
    """A whole power of two is applied in one step, and so may lie outside the result's range."""
    within = to if dtypes.is_float(other.dtype) else "float64"
    return _mul(x, _power(2, other, to=within), to=within)


def rsqrt(x: Tensor, *, to: str) -> Tensor:
    return op.Reciprocal(op.Sqrt(wide(x, to)))


def _logit(x: Tensor, eps: float | None = None, *, to: str) -> Tensor | None:
    if eps is not None and not 0 <= eps < 0.5:
        return None
    x = x.to(to) if eps is None else op.Clip(x.to(to), eps, 1 - eps)
    return op.Log(x / (1 - x))


def _clamp(x: Tensor, min: Any = None, max: Any = None, *, to: str) -> Tensor:
    x = x.to(to)
    if not any(isinstance(limit, Tensor) for limit in (min, max)):
        return op.Clip(x, min, max)
    x = x if min is None else op.Max(x, cast(min, to))
    return x if max is None else op.Min(x, cast(max, to))


def _where(condition: Tensor, self: Any, other: Any, *, to: str) -> Tensor:
    return op.Where(condition.to("bool"), as_tensor(self, to, condition), as_tensor(other, to, condition))


def _softplus(x: Tensor, beta: float = 1, threshold: float = 20, *, to: str) -> Tensor:
    x = wide(x, to)
    smooth = op.Softplus(x) if beta == 1 else op.Softplus(x * beta) / beta
    # Past the usual threshold the two differ by less than float32 shows.
    return smooth if threshold >= 20 and to != "float64" else op.Where(x * beta > threshold, x, smooth)


def _elu(x: Tensor, alpha: float = 1, scale: float = 1, *, to: str) -> Tensor:
    return op.Elu(x, alpha=alpha) if scale == 1 else op.Selu(x, alpha=alpha, gamma=scale)


def _glu(x: Tensor, dim: int = -1) -> Tensor:
    value, gate = op.Split(x, [x.shape[dim] // 2] * 2, axis=dim, outputs=2)
    return value * op.Sigmoid(gate)


def _lerp(x: Tensor, end: Tensor, weight: Any, *, to: str, shape: Shape) -> Tensor:
    """Past halfway torch starts from the other end, so the errors of both ends count."""
    within = dtypes.working(to) if is_number(weight) else to  # its gradient is rounded on the way
    x, end, weight = x.expand(shape).to(within), end.expand(shape).to(within), cast(weight, within)
    return x * (1 - weight) + end * weight


def _added_to(combine: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def rule(x: Tensor, tensor1: Tensor, tensor2: Tensor, value: Any = 1, *, to: str, shape: Shape) -> Tensor:
        term = combine(tensor1.expand(shape), tensor2.expand(shape), to=to)
        return _add(x, scaled(term, value, to), to=to)

    return rule


_SAME_NAME = (
    "Abs Neg Exp Expm1 Log Log1p Sqrt Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Erf "
    "Sigmoid Relu Floor Ceil Sign Reciprocal Mish HardSwish"
)
RULES = {
    **{name.lower(): _unary(name) for name in _SAME_NAME.split()},
    "add": _with_alpha(_add),
    "sub": _with_alpha(_sub),
    "rsub": _subtracted_from,
    "mul": _mul,
    "div": _divide,
    "floor_divide": lambda x, other, *, to: _divide(x, other, "floor", to=to),
    "remainder": _remainder(fmod=0),
    "fmod": _remainder(fmod=1),
    "maximum": _binary("Max"),
    "minimum": _binary("Min"),
    "pow": _power,
    "rsqrt": lambda x, *, to: op.Reciprocal(op.Sqrt(x.to(to))),  # its gradient cubes the stored result
    "trunc": _truncated,
    "round": _rounded,
    "frac": lambda x: op.Mod(x, 1, fmod=1),
    "ldexp": _ldexp,
    "exp2": lambda x, *, to: _power(2, x, to=to),
    "log2": lambda x, *, to: op.Log(wide(x, to)) / math.log(2),
    "log10": lambda x, *, to: op.Log(wide(x, to)) / math.log(10),
    "logit": _logit,
    "lerp": _lerp,
    "addcmul": _added_to(_mul),
    "addcdiv": _added_to(_div),
    "clamp": _clamp,
    "clamp_min": lambda x, min, *, to: _clamp(x, min, to=to),
    "clamp_max": lambda x, max, *, to: _clamp(x, None, max, to=to),
    "hardtanh": lambda x, min_val=-1, max_val=1, *, to: _clamp(x, min_val, max_val, to=to),
    "silu": _unary("Swish"),
    "gelu": lambda x, approximate="none": op.Gelu(x, approximate=approximate),
    "hardsigmoid": lambda x: op.HardSigmoid(x, alpha=1 / 6, beta=0.5),
    "leaky_relu": lambda x, negative_slope=0.01: op.LeakyRelu(x, alpha=negative_slope),
    "log_sigmoid": lambda x: -op.Softplus(-x),
    "softplus": _softplus,
    "elu": _elu,
    "celu": lambda x, alpha=1: op.Celu(x, alpha=float(alpha)),
    "_prelu_kernel": lambda x, weight: op.PRelu(x, weight),
    "glu": _glu,
    "where": _where,
    "masked_fill": lambda x, mask, value, *, to: _where(mask, value, x, to=to),
    **{name: _comparison(name) for name in ("lt", "le", "gt", "ge")},
    "eq": _equal,
    "ne": lambda x, other, *, common: ~_equal(x, other, common=common),
    **{f"logical_{name.lower()}": _logical(name) for name in ("And", "Or", "Xor")},
    **{f"bitwise_{name.lower()}": _bitwise(name) for name in ("And", "Or", "Xor")},
    **dict.fromkeys(("__lshift__", "__ilshift__", "bitwise_left_shift"), _shift("LEFT")),
    **dict.fromkeys(("__rshift__", "__irshift__", "bitwise_right_shift"), _shift("RIGHT")),
    "logical_not": lambda x: ~x.to("bool"),
    "bitwise_not": lambda x: ~x if x.dtype == "bool" else op.BitwiseNot(x),
    "isnan": lambda x: op.IsNaN(x),
    "isinf": lambda x: op.IsInf(x),
    "isposinf": lambda x: op.IsInf(x, detect_negative=0),
    "isneginf": lambda x: op.IsInf(x, detect_positive=0),
    "isfinite": _is_finite,
    "nan_to_num": _nan_to_num,
}
