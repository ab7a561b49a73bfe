"""Biases, and the fused gradient of a linear layer's parameters. All are beyond ONNX."""

import math

from opconform import dtypes
from opconform.ops.core import Tensor, checked_axis, composite, require

NUMBERS = dtypes.FLOATS + dtypes.INTEGERS
SUMMABLE = (*dtypes.FLOATS, "int32", "int64")


@composite("BiasAdd", outputs=("y",), port_dtypes=dict.fromkeys(("x", "bias", "y"), NUMBERS))
def bias_add(x: Tensor, bias: Tensor, *, axis: int = 1) -> Tensor:
    axis = checked_axis(axis, x.ndim)
    require(bias.shape == (x.shape[axis],), f"bias must have shape [{x.shape[axis]}], not {list(bias.shape)}")
    return x + bias.reshape(bias.shape + (1,) * (x.ndim - axis - 1))


@composite("BiasAddGrad", outputs=("dbias",), port_dtypes=dict.fromkeys(("dy", "dbias"), SUMMABLE))
def bias_add_grad(dy: Tensor, *, axis: int = 1) -> Tensor:
    axis = checked_axis(axis, dy.ndim)
    return dy.sum((other for other in range(dy.ndim) if other != axis), keepdims=False)


def _accumulator_dtypes(
    x: str, dy: str, dweight: str | None, dbias: str | None, *, multi_precision: bool
) -> list[str]:
    dtype = dtypes.working(x) if multi_precision else x
    require({dweight, dbias} <= {None, dtype}, f"dweight and dbias must be {dtype}")
    return [dtype, dtype]


@composite(
    "FusedLinearParamGradAdd",
    outputs=("dweight_out", "dbias_out"),
    port_dtypes=dict.fromkeys(("dweight", "dbias"), dtypes.FLOATS),
    result_dtypes=_accumulator_dtypes,
    default_outputs=lambda *, has_bias: ("dweight_out", "dbias_out") if has_bias else ("dweight_out",),
)
def fused_linear_param_grad_add(
    x: Tensor,
    dy: Tensor,
    dweight: Tensor | None = None,
    dbias: Tensor | None = None,
    *,
    has_bias: bool = True,
    multi_precision: bool = False,
) -> list[Tensor]:
    fits = x.ndim and dy.ndim and x.shape[:-1] == dy.shape[:-1]
    require(fits, f"x {list(x.shape)} and dy {list(dy.shape)} must agree in all but the last axis")
    dtype = dtypes.working(x.dtype) if multi_precision else x.dtype
    x, dy = (t.to(dtype).reshape((math.prod(t.shape[:-1]), t.shape[-1])) for t in (x, dy))

    def accumulated(name: str, total: Tensor | None, update: Tensor) -> Tensor:
        require(total is None or total.shape == update.shape, f"{name} must have shape {list(update.shape)}")
        return update if total is None else total + update

    results = [accumulated("dweight", dweight, x.mT @ dy)]
    return [*results, accumulated("dbias", dbias, dy.sum([0], keepdims=False))] if has_bias else results
