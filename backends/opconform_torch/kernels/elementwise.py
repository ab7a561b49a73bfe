import torch

from opconform import Kernel, Unsupported, dtypes
from opconform.conventions import folded
from opconform_torch import arrays


def torch_dtype(onnx_code: int) -> torch.dtype:
    return arrays.torch_dtype(dtypes.BY_ONNX_CODE[onnx_code])


def converted(x: torch.Tensor, dtype: torch.dtype, saturate: int, round_mode: str) -> torch.Tensor:
    name = dtypes.named(dtype)
    if name in dtypes.NARROW_FLOATS and bool(saturate) != arrays.saturates(name):
        raise Unsupported(f"torch {'never' if saturate else 'always'} saturates when it converts to {name}")
    if name == dtypes.EXPONENT and round_mode != "nearest":
        raise Unsupported(f"torch always rounds to the nearest {name}")
    return x.to(dtype)


def mod(a: torch.Tensor, b: torch.Tensor, *, fmod: int) -> torch.Tensor:
    if fmod not in (0, 1):
        raise Unsupported("torch has a function for each kind of remainder, and no attribute")
    return torch.fmod(a, b) if fmod else torch.remainder(a, b)


def power(x: torch.Tensor, exponent: torch.Tensor) -> torch.Tensor:
    if torch.result_type(x, exponent) != x.dtype:
        raise Unsupported("torch promotes the base to the exponent's type")
    return torch.pow(x, exponent)


KERNELS: dict[str, Kernel] = {
    "Abs": torch.abs,
    "Acos": torch.acos,
    "Acosh": torch.acosh,
    "Add": torch.add,
    "Asin": torch.asin,
    "Asinh": torch.asinh,
    "Atan": torch.atan,
    "Atanh": torch.atanh,
    "BitCast": lambda x, *, to: x.view(torch_dtype(to)),
    "Cast": lambda x, *, to, saturate, round_mode: converted(x, torch_dtype(to), saturate, round_mode),
    "CastLike": lambda x, like, *, saturate, round_mode: converted(x, like.dtype, saturate, round_mode),
    "Ceil": torch.ceil,
    "Cos": torch.cos,
    "Cosh": torch.cosh,
    "Div": lambda a, b: torch.div(a, b, rounding_mode=None if a.is_floating_point() else "trunc"),
    "Erf": torch.erf,
    "Exp": torch.exp,
    "Expm1": torch.expm1,
    "Floor": torch.floor,
    "Log": torch.log,
    "Log1p": torch.log1p,
    "Max": folded(torch.maximum),
    "Min": folded(torch.minimum),
    "Mod": mod,
    "Mul": torch.mul,
    "Neg": torch.neg,
    "Pow": power,
    "Reciprocal": torch.reciprocal,
    "Round": torch.round,
    "Sign": torch.sign,
    "Sin": torch.sin,
    "Sinh": torch.sinh,
    "Sqrt": torch.sqrt,
    "Sub": torch.sub,
    "Sum": folded(torch.add),
    "Tan": torch.tan,
}

IN_PLACE: dict[str, Kernel] = {
    "Add": lambda a, b, *, into: torch.add(a, b, out=(a, b)[into[0]]),
    "Mul": lambda a, b, *, into: torch.mul(a, b, out=(a, b)[into[0]]),
    "Sub": lambda a, b, *, into: torch.sub(a, b, out=(a, b)[into[0]]),
}
