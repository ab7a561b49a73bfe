from typing import Any

import paddle
from paddle import Tensor
from paddle.nn import functional

from opconform import Kernel, Unsupported, dtypes
from opconform.conventions import channel_slopes, chosen, folded, namesakes, plain, shrink


def number(tensor: Tensor | None) -> Any:
    """For an argument that Paddle takes as a number."""
    if tensor is not None and not tensor.stop_gradient:
        raise Unsupported("it takes this input as a number, which has no gradient")
    return None if tensor is None else tensor.item()


def cast(x: Tensor, *, to: int) -> Tensor:
    if dtypes.BY_ONNX_CODE[to] in ("uint16", "uint32", "uint64"):
        raise Unsupported("it casts to no unsigned type but uint8")
    return x.astype(dtypes.BY_ONNX_CODE[to])


def power(x: Tensor, exponent: Tensor) -> Tensor:
    if x.dtype != exponent.dtype:
        raise Unsupported("it promotes the base and the exponent to one type")
    return paddle.pow(x, exponent)


def selu(x: Tensor, *, alpha: float, gamma: float) -> Tensor:
    if gamma <= 1 or alpha < 0:
        raise Unsupported("its selu takes a scale above 1 and no negative alpha")
    return functional.selu(x, gamma, alpha)


def bit_shift(x: Tensor, places: Tensor, *, direction: str) -> Tensor:
    shifts = {"LEFT": paddle.bitwise_left_shift, "RIGHT": paddle.bitwise_right_shift}
    return chosen(shifts, direction, "direction")(x, places)


def onto_first(method: str) -> Kernel:
    def kernel(a: Tensor, b: Tensor, *, into: dict[int, int]) -> Tensor:
        return chosen({0: getattr(a, method)}, into[0], "writing onto input")(b)

    return kernel


KERNELS: dict[str, Kernel] = {
    **namesakes(paddle, "Abs Acos Acosh Add Asin Asinh Atan Atanh Ceil Cos Cosh Erf Exp Expm1 Floor Log Neg"),
    **namesakes(paddle, "Log1p Reciprocal Round Sign Sin Sinh Sqrt Tan Tanh Equal IsInf IsNaN Where"),
    **namesakes(functional, "HardSwish Mish Relu Sigmoid Softsign"),
    "And": plain(paddle.logical_and),
    "BitShift": bit_shift,
    "BitwiseAnd": plain(paddle.bitwise_and),
    "BitwiseNot": plain(paddle.bitwise_not),
    "BitwiseOr": plain(paddle.bitwise_or),
    "BitwiseXor": plain(paddle.bitwise_xor),
    "Cast": cast,
    "Celu": lambda x, *, alpha: functional.celu(x, alpha),
    "Clip": lambda x, low, high: paddle.clip(x, number(low), number(high)),
    "Div": lambda a, b: paddle.divide(a, b, rounding_mode=None if a.is_floating_point() else "trunc"),
    "Elu": lambda x, *, alpha: functional.elu(x, alpha),
    "Gelu": lambda x, *, approximate: functional.gelu(x, approximate),
    "Greater": plain(paddle.greater_than),
    "GreaterOrEqual": plain(paddle.greater_equal),
    "HardSigmoid": lambda x, *, alpha, beta: functional.hardsigmoid(x, alpha, beta),
    "LeakyRelu": lambda x, *, alpha: functional.leaky_relu(x, alpha),
    "Less": plain(paddle.less_than),
    "LessOrEqual": plain(paddle.less_equal),
    "Max": folded(paddle.maximum),
    "Min": folded(paddle.minimum),
    "Mod": plain(paddle.remainder),
    "Mul": plain(paddle.multiply),
    "Not": plain(paddle.logical_not),
    "Or": plain(paddle.logical_or),
    "PRelu": lambda x, slope: functional.prelu(x, channel_slopes(x, slope)),
    "Pow": power,
    "Selu": selu,
    "Shrink": shrink(functional.hardshrink, functional.softshrink),
    # It returns x past a threshold, which ONNX lacks. From 40 on the two agree in every dtype.
    "Softplus": lambda x: functional.softplus(x, threshold=40),
    "Sub": plain(paddle.subtract),
    "Sum": folded(paddle.add),
    "Swish": lambda x, *, alpha: chosen({1: functional.swish}, alpha, "alpha")(x),
    "ThresholdedRelu": lambda x, *, alpha: functional.thresholded_relu(x, alpha),
    "Xor": plain(paddle.logical_xor),
}

IN_PLACE: dict[str, Kernel] = {
    "Add": onto_first("add_"),
    "Mul": onto_first("multiply_"),
    "Relu": plain(functional.relu_),
    "Sigmoid": plain(Tensor.sigmoid_),
    "Sub": onto_first("subtract_"),
    "Tanh": plain(paddle.tanh_),
}
