import math

import jax.numpy as jnp
from jax import Array, lax, nn

from opconform import Kernel, Unsupported, dtypes
from opconform.conventions import chosen, composed, folded, namesakes, plain

_SELU = (1.6732632423543772, 1.0507009873554805)


def require_constants(name: str, x: Array, given: tuple[float, ...], fixed: tuple[float, ...]) -> None:
    """Attributes hold their values as float32, which float64 can tell from the real thing."""
    closeness = min(float(jnp.finfo(x.dtype).eps), 1e-7)
    if not all(math.isclose(a, b, rel_tol=closeness) for a, b in zip(given, fixed)):
        raise Unsupported(f"its {name} has the constants {', '.join(map(str, fixed))}")


def hard_sigmoid(x: Array, *, alpha: float, beta: float) -> Array:
    require_constants("hard_sigmoid", x, (alpha, beta), (1 / 6, 0.5))
    return nn.hard_sigmoid(x)


def selu(x: Array, *, alpha: float, gamma: float) -> Array:
    require_constants("selu", x, (alpha, gamma), _SELU)
    return nn.selu(x)


def converted(x: Array, dtype: str, saturate: int, round_mode: str) -> Array:
    if (saturate and dtype in (*dtypes.FLOAT8S, dtypes.EXPONENT)) or (
        dtype == dtypes.EXPONENT and round_mode != "nearest"
    ):
        raise Unsupported("JAX converts to a float8 by rounding to nearest, and never saturates")
    return x.astype(dtypes.NUMPY[dtype])


def divide(a: Array, b: Array) -> Array:
    """Only lax truncates integers as ONNX does, and it does not broadcast."""
    return a / b if jnp.issubdtype(a.dtype, jnp.floating) else lax.div(*jnp.broadcast_arrays(a, b))


def power(x: Array, exponent: Array) -> Array:
    if jnp.result_type(x, exponent) != x.dtype:
        raise Unsupported("it promotes the base to the exponent's type")
    return jnp.power(x, exponent)


def shrink(x: Array, *, lambd: float, bias: float) -> Array:
    """JAX has no function for this, and no parts to decompose it into: so as its users write it."""
    if not jnp.issubdtype(x.dtype, jnp.floating):
        raise Unsupported("it promotes integers that meet a float")
    return jnp.select([x < -lambd, x > lambd], [x + bias, x - bias])


def gelu(x: Array, *, approximate: str) -> Array:
    return nn.gelu(x, chosen({"none": False, "tanh": True}, approximate, "approximate"))


def is_inf(x: Array, *, detect_negative: int, detect_positive: int) -> Array:
    tests = {(1, 1): jnp.isinf, (1, 0): jnp.isneginf, (0, 1): jnp.isposinf}
    return chosen(tests, (detect_negative, detect_positive), "detecting")(x)


KERNELS: dict[str, Kernel] = {
    **namesakes(jnp, "Abs Acos Acosh Add Asin Asinh Atan Atanh Ceil Clip Cos Cosh Exp Expm1 Floor Log Log1p"),
    **namesakes(jnp, "Reciprocal Round Sign Sin Sinh Sqrt Tan Tanh Equal Greater Less IsNaN Where"),
    **namesakes(nn, "Mish Relu Sigmoid Softplus"),
    "And": plain(jnp.logical_and),
    "BitShift": lambda x, places, *, direction: chosen(
        {"LEFT": jnp.left_shift, "RIGHT": jnp.right_shift}, direction, "direction"
    )(x, places),
    "BitwiseAnd": plain(jnp.bitwise_and),
    "BitwiseNot": plain(jnp.bitwise_not),
    "BitwiseOr": plain(jnp.bitwise_or),
    "BitwiseXor": plain(jnp.bitwise_xor),
    "BitCast": lambda x, *, to: x.view(dtypes.NUMPY[dtypes.BY_ONNX_CODE[to]]),
    "Cast": lambda x, *, to, saturate, round_mode: converted(
        x, dtypes.BY_ONNX_CODE[to], saturate, round_mode
    ),
    "CastLike": lambda x, like, *, saturate, round_mode: converted(x, like.dtype.name, saturate, round_mode),
    "Celu": lambda x, *, alpha: nn.celu(x, alpha),
    "Div": divide,
    "Elu": lambda x, *, alpha: nn.elu(x, alpha),
    "Erf": plain(lax.erf),
    "Gelu": gelu,
    "GreaterOrEqual": plain(jnp.greater_equal),
    "HardSigmoid": hard_sigmoid,
    "HardSwish": plain(nn.hard_swish),
    "IsInf": is_inf,
    "LeakyRelu": lambda x, *, alpha: nn.leaky_relu(x, alpha),
    "LessOrEqual": plain(jnp.less_equal),
    "Max": folded(jnp.maximum),
    "Min": folded(jnp.minimum),
    "Mod": lambda a, b, *, fmod: chosen({0: jnp.remainder, 1: jnp.fmod}, fmod, "fmod")(a, b),
    "Mul": plain(jnp.multiply),
    "Neg": plain(jnp.negative),
    "Not": plain(jnp.logical_not),
    "Or": plain(jnp.logical_or),
    "Pow": power,
    "Selu": selu,
    "Shrink": composed(shrink),
    "Softsign": plain(nn.soft_sign),
    "Sub": plain(jnp.subtract),
    "Sum": folded(jnp.add),
    "Swish": lambda x, *, alpha: chosen({1: nn.silu}, alpha, "alpha")(x),
    "Xor": plain(jnp.logical_xor),
}
