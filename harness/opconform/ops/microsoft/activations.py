"""The Gelus."""

from opconform.dtypes import FLOATS
from opconform.ops.core import Tensor, op, require
from opconform.ops.microsoft import vendors


def biased(x: Tensor, bias: Tensor | None) -> Tensor:
    if bias is None:
        return x
    require(x.ndim and bias.shape == x.shape[-1:], f"the bias must have shape {list(x.shape[-1:])}")
    return x + bias


@vendors("com.microsoft.Gelu", "Y", floats=FLOATS)
def gelu(X: Tensor) -> Tensor:
    return op.Gelu(X)


@vendors("com.microsoft.BiasGelu", "C", floats=FLOATS)
def bias_gelu(A: Tensor, B: Tensor) -> Tensor:
    return op.Gelu(biased(A, B))


@vendors("com.microsoft.FastGelu", "Y", floats=FLOATS)
def fast_gelu(X: Tensor, bias: Tensor | None = None) -> Tensor:
    return op.Gelu(biased(X, bias), approximate="tanh")


@vendors("com.microsoft.QuickGelu", "Y", floats=FLOATS)
def quick_gelu(X: Tensor, *, alpha: float = 1.7020000219345093) -> Tensor:
    return X * op.Sigmoid(alpha * X)
