import mindspore
from mindspore import Tensor, ops

from opconform import Kernel, Unsupported, dtypes
from opconform.conventions import chosen, folded, namesakes, plain, shrink


def cast(x: Tensor, *, to: int) -> Tensor:
    return ops.cast(x, getattr(mindspore, dtypes.BY_ONNX_CODE[to]))


def divide(a: Tensor, b: Tensor) -> Tensor:
    return ops.div(a, b) if a.is_floating_point() else ops.truncate_div(a, b)


def add_in_place(a: Tensor, b: Tensor, *, into: dict[int, int]) -> Tensor:
    """On the CPU, `Tensor.add_` returns a new tensor."""
    return ops.assign_add(b, a) if into[0] else ops.assign_add(a, b)


def power(x: Tensor, exponent: Tensor) -> Tensor:
    if exponent.dtype == x.dtype:
        return ops.pow(x, exponent)
    raise Unsupported("it promotes the base and the exponent to one type")


KERNELS: dict[str, Kernel] = {
    **namesakes(ops, "Abs Acos Acosh Add Asin Asinh Atan Atanh Ceil Cos Cosh Erf Exp Expm1 Floor Log Log1p"),
    **namesakes(ops, "Mul Neg Reciprocal Round Sign Sin Sinh Sqrt Sub Tan Tanh"),
    **namesakes(ops, "HardSwish Mish Relu Sigmoid Softsign Equal Greater IsInf IsNaN Less Where"),
    "And": plain(ops.logical_and),
    "Cast": cast,
    "Celu": lambda x, *, alpha: ops.celu(x, alpha),
    "Clip": lambda x, low, high: x if low is None and high is None else ops.clip_by_value(x, low, high),
    "Div": divide,
    "Elu": lambda x, *, alpha: chosen({1: ops.elu}, alpha, "alpha")(x),
    "Gelu": lambda x, *, approximate: ops.gelu(x, approximate),
    "GreaterOrEqual": plain(ops.greater_equal),
    "LessOrEqual": plain(ops.less_equal),
    "Max": folded(ops.maximum),
    "Min": folded(ops.minimum),
    "Not": plain(ops.logical_not),
    "Or": plain(ops.logical_or),
    "Pow": power,
    "Shrink": shrink(ops.hardshrink, ops.softshrink),
    "Softplus": plain(ops.Softplus()),
    "Sum": folded(ops.add),
    "Xor": plain(ops.logical_xor),
}

IN_PLACE: dict[str, Kernel] = {"Add": add_in_place}
