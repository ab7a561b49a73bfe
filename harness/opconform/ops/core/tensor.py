"""The values that composites and gradient rules are written on."""

from typing import Any, Protocol

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.core.catalogue import op


class Evaluation(Protocol):
    def constant(self, value: Any, dtype: str) -> "Tensor": ...

    def call(self, operator: Any, inputs: Any, attrs: Any, count: int) -> tuple["Tensor", ...]: ...

    def annotate(self, tensor: "Tensor", revise: Any, gradient_hint: Any = None) -> "Tensor": ...


class Tensor:
    """A value in a running evaluation. Its shape and dtype are known; its elements are not to be read,
    since the same code must also yield a graph that is right for other elements.
    """

    __slots__ = ("array", "dtype", "error", "evaluator", "name")
    __array_ufunc__ = None  # so that `array * tensor` comes here

    def __init__(self, evaluator: Evaluation, array: Array, dtype: str, error: Any = None, name: str = ""):
        self.evaluator = evaluator
        self.array = array
        self.dtype = dtype
        self.error = error  # in the reference only
        self.name = name  # in a recording only

    @property
    def shape(self) -> tuple[int, ...]:
        return self.array.shape

    @property
    def ndim(self) -> int:
        return self.array.ndim

    @property
    def size(self) -> int:
        return self.array.size

    def static(self) -> Any:
        """The elements as Python numbers, for an input that sets the graph's form: a shape, axes, a flag."""
        return self.array.tolist()

    def constant(self, value: Any, dtype: str | None = None) -> "Tensor":
        """`value` as a constant of the same evaluation, by default of the same dtype."""
        return self.evaluator.constant(value, dtype or self.dtype)

    def to(self, dtype: str) -> "Tensor":
        return self if dtype == self.dtype else op.Cast(self, to=dtypes.ONNX_CODES[dtype])

    def reshape(self, shape: Any) -> "Tensor":
        shape = tuple(shape)
        return self if shape == self.shape else op.Reshape(self, shape, allowzero=int(0 in shape))

    def transpose(self, *perm: int) -> "Tensor":
        return self if perm == tuple(range(self.ndim)) else op.Transpose(self, perm=list(perm))

    def expand(self, shape: Any) -> "Tensor":
        return self if tuple(shape) == self.shape else op.Expand(self, tuple(shape))

    def sum(self, axes: Any, keepdims: bool = True) -> "Tensor":
        """Over `axes`; over none if there are none."""
        axes = list(axes)
        return op.ReduceSum(self, axes, keepdims=int(keepdims)) if axes else self

    @property
    def mT(self) -> "Tensor":
        return self.transpose(*range(self.ndim - 2), self.ndim - 1, self.ndim - 2)

    def __neg__(self) -> "Tensor":
        return op.Neg(self)

    def __abs__(self) -> "Tensor":
        return op.Abs(self)

    def __invert__(self) -> "Tensor":
        return op.Not(self)

    def __add__(self, other: Any) -> "Tensor":
        return op.Add(self, other)

    def __radd__(self, other: Any) -> "Tensor":
        return op.Add(other, self)

    def __sub__(self, other: Any) -> "Tensor":
        return op.Sub(self, other)

    def __rsub__(self, other: Any) -> "Tensor":
        return op.Sub(other, self)

    def __mul__(self, other: Any) -> "Tensor":
        return op.Mul(self, other)

    def __rmul__(self, other: Any) -> "Tensor":
        return op.Mul(other, self)

    def __truediv__(self, other: Any) -> "Tensor":
        return op.Div(self, other)

    def __rtruediv__(self, other: Any) -> "Tensor":
        return op.Div(other, self)

    def __matmul__(self, other: Any) -> "Tensor":
        return op.MatMul(self, other)

    def __lt__(self, other: Any) -> "Tensor":
        return op.Less(self, other)

    def __le__(self, other: Any) -> "Tensor":
        return op.LessOrEqual(self, other)

    def __gt__(self, other: Any) -> "Tensor":
        return op.Greater(self, other)

    def __ge__(self, other: Any) -> "Tensor":
        return op.GreaterOrEqual(self, other)

    def __and__(self, other: Any) -> "Tensor":
        return op.And(self, other)

    def __or__(self, other: Any) -> "Tensor":
        return op.Or(self, other)


def detached(x: Tensor) -> Tensor:
    """The same value, through which no gradient flows."""
    return Tensor(x.evaluator, x.array, x.dtype, x.error, x.name)


def full_like(x: Tensor, value: float) -> Tensor:
    return x.constant(value).expand(x.shape)


def zeros_like(x: Tensor) -> Tensor:
    return full_like(x, 0)


def flat(g: Tensor, y: Tensor, x: Tensor, *others: Tensor | None) -> Tensor:
    """The gradient rule of a function that is constant between its jumps."""
    return zeros_like(x)


def sum_to_shape(g: Tensor, shape: tuple[int, ...]) -> Tensor:
    """Undo broadcasting from `shape`."""
    if g.shape == shape:
        return g
    padded = (1,) * (g.ndim - len(shape)) + shape
    return g.sum(axis for axis, size in enumerate(padded) if size != g.shape[axis]).reshape(shape)
