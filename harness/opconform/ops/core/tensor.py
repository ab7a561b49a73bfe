"""The values that composites and gradient rules are written on."""

from collections.abc import Callable, Iterable
from typing import Any, Protocol

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.core.catalogue import op


class Evaluation(Protocol):
    def constant(self, value: Any, dtype: str) -> "Tensor": ...

    def call(self, operator: Any, inputs: Any, attrs: Any, count: int) -> tuple["Tensor", ...]: ...

    def annotate(self, tensor: "Tensor", rule: Any, operands: Any, gradient_hint: Any) -> "Tensor": ...

    def entering_step(self, op: str, operands: Any) -> None: ...

    def rankings_to_follow(self) -> Any: ...


def _operation(name: str, swapped: bool = False) -> Callable[..., "Tensor"]:
    return lambda *operands: getattr(op, name)(*_alike(*operands)[:: -1 if swapped else 1])


def _alike(a: "Tensor", *others: Any) -> tuple[Any, ...]:
    """Python's operators promote where one operand is a float, as array libraries do. `op` never does."""
    if others and isinstance(b := others[0], Tensor) and a.dtype != b.dtype:
        floats = [x.dtype for x in (a, b) if dtypes.is_float(x.dtype)]
        return (a.to(dtypes.promoted(*floats)), b.to(dtypes.promoted(*floats))) if floats else (a, b)
    return a, *others


class Tensor:
    """A value in a running evaluation. Its shape and dtype are known; its elements are not to be read,
    since the same code must also yield a graph that is right for other elements.
    """

    __slots__ = ("array", "dtype", "error", "evaluator", "is_optional", "name")
    __array_ufunc__ = None  # so that `array * tensor` comes here
    __hash__ = object.__hash__

    def __init__(self, evaluator: Evaluation, array: Array, dtype: str, error: Any = None, name: str = ""):
        self.evaluator = evaluator
        self.array = array
        self.dtype = dtype
        self.error = error  # in the reference only
        self.name = name  # in a recording only
        self.is_optional = (
            False  # an input of a user's composite, for which `if bias:` asks whether it is there
        )

    @property
    def shape(self) -> tuple[int, ...]:
        return self.array.shape

    @property
    def ndim(self) -> int:
        return self.array.ndim

    @property
    def size(self) -> int:
        return self.array.size

    def alias(self) -> "Tensor":
        return Tensor(self.evaluator, self.array, self.dtype, self.error, self.name)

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

    def __bool__(self) -> bool:
        if not self.is_optional:
            raise TypeError("a tensor is neither true nor false; choose between elements with op.Where")
        return True

    def __iter__(self) -> Any:
        raise TypeError("a tensor cannot be unpacked; for two outputs of an operator, pass it outputs=2")

    def __eq__(self, other: Any) -> Any:
        return NotImplemented if other is None else op.Equal(*_alike(self, other))

    def __ne__(self, other: Any) -> Any:
        return NotImplemented if other is None else ~(self == other)

    __neg__, __abs__, __invert__ = _operation("Neg"), _operation("Abs"), _operation("Not")
    __add__, __radd__ = _operation("Add"), _operation("Add", swapped=True)
    __sub__, __rsub__ = _operation("Sub"), _operation("Sub", swapped=True)
    __mul__, __rmul__ = _operation("Mul"), _operation("Mul", swapped=True)
    __truediv__, __rtruediv__ = _operation("Div"), _operation("Div", swapped=True)
    __lt__, __le__ = _operation("Less"), _operation("LessOrEqual")
    __gt__, __ge__ = _operation("Greater"), _operation("GreaterOrEqual")
    __matmul__, __and__, __or__ = _operation("MatMul"), _operation("And"), _operation("Or")


def present(function: Callable[[Tensor], Any], tensors: Iterable[Tensor | None]) -> list[Any]:
    """`function` of each tensor, and None for each that is absent."""
    return [None if x is None else function(x) for x in tensors]


def detached(x: Tensor) -> Tensor:
    """The same value, through which no gradient flows."""
    return x.alias()


def full_like(x: Tensor, value: float) -> Tensor:
    return x.constant(value).expand(x.shape)


def zeros_like(x: Tensor) -> Tensor:
    return full_like(x, 0)


def zero_gradient(g: Tensor, y: Tensor, x: Tensor, *others: Tensor | None) -> Tensor:
    """The gradient rule of a function that is constant between its jumps."""
    return zeros_like(x)


def sum_to_shape(g: Tensor, shape: tuple[int, ...]) -> Tensor:
    """Undo broadcasting from `shape`."""
    if g.shape == shape:
        return g
    padded = (1,) * (g.ndim - len(shape)) + shape
    return g.sum(axis for axis, size in enumerate(padded) if size != g.shape[axis]).reshape(shape)
