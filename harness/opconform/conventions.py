"""ONNX's ways of writing arguments, read into those that array libraries share. For adapters.

Tensors here are any framework's, with `shape`, `ndim` and `tolist`. Nothing here validates: invalid input
goes on to the framework, whose job it is to reject it, or is unsupported if it cannot be put to it.
"""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from opconform.adapter.backend import Unsupported

Function = Callable[..., Any]
Ints = Sequence[int]
Choice = TypeVar("Choice")


def plain(function: Function) -> Function:
    """A kernel that passes on the inputs alone, whatever else `function`'s signature offers."""
    return lambda *inputs: function(*inputs)


def namesakes(module: Any, operators: str) -> dict[str, Function]:
    """Kernels for the operators, separated by spaces, that `module` has under their names in lower case."""
    return {name: plain(getattr(module, name.lower())) for name in operators.split()}


def composed(kernel: Function, when: Function = lambda *inputs: True) -> Function:
    """Marks a kernel that computes its result from several of the framework's calls: it is `decomposed`.

    `when` is given the names of the node's inputs, and the attributes that it declares as keyword-only.
    """
    kernel.composed_when = when  # type: ignore[attr-defined]
    return kernel


def folded(combine: Function) -> Function:
    """A kernel for any number of inputs, from a function of two."""
    return composed(lambda *terms: functools.reduce(combine, terms), lambda *terms: len(terms) != 2)


def chosen(offered: Mapping[Any, Choice], key: Any, what: str) -> Choice:
    """For an attribute whose values a framework has separate functions or names for."""
    if key not in offered:
        raise Unsupported(f"it has nothing for {what} {key}")
    return offered[key]


def for_rank(module: Any, pattern: str, x: Any) -> Function:
    """`module`'s function for as many spatial axes as `x` has; `pattern` is such as `conv{}d`."""
    function = getattr(module, pattern.format(x.ndim - 2), None)
    if function is None:
        raise Unsupported(f"it has no such operator for {x.ndim - 2} spatial axes")
    return function


def from_front(axis: int, rank: int) -> int:
    """An axis that the adapter itself must index by."""
    if not -rank <= axis < rank:
        raise Unsupported("this invalid axis cannot be put to an operator of its own")
    return axis % rank


def reduction(reduce: Callable[[Any, tuple[int, ...], bool], Any]) -> Function:
    """A kernel for a Reduce operator, from `reduce(x, axes, keepdims)`."""

    def kernel(x: Any, axes: Any, *, keepdims: int, noop_with_empty_axes: int) -> Any:
        named = () if axes is None else tuple(axes.tolist())
        # Some libraries read no axes as all, so these get one of size 1.
        if not named and noop_with_empty_axes:
            return reduce(x[None], (0,), False)
        return reduce(x, named or tuple(range(x.ndim)), bool(keepdims))

    return kernel


def with_relu6(cell: Function) -> Function:
    """Marks a kernel for RNNCell that makes relu6 by clipping a relu cell's result."""
    return composed(cell, lambda *inputs, activation: activation == "relu6")


def shrink(hard: Function, soft: Function) -> Function:
    """A kernel for Shrink, from the usual two functions of `(x, threshold)`."""

    def kernel(x: Any, *, lambd: float, bias: float) -> Any:
        if bias not in (0, lambd):
            raise Unsupported("it shrinks by nothing or by the threshold")
        return (soft if bias else hard)(x, lambd)

    return kernel


def expanded(x: Any, shape: Any) -> tuple[int, ...]:
    """Expand's whole result shape: a missing size or a 1 in the target keeps the input's."""
    sizes = [1] * (x.ndim - len(shape)) + shape.tolist()
    own = [1] * (len(sizes) - x.ndim) + list(x.shape)
    if min(sizes, default=0) < 0:
        raise Unsupported("it gives a negative size a meaning of its own")
    return tuple(old if size == 1 else size for size, old in zip(sizes, own))


def reshaped(x: Any, shape: Any, allowzero: int) -> tuple[int, ...]:
    """Reshape's target, with the zeros that stand for the input's sizes filled in."""
    sizes = enumerate(shape.tolist())
    return tuple(size if size or allowzero else x.shape[from_front(axis, x.ndim)] for axis, size in sizes)


def flattened(x: Any, axis: int) -> tuple[int, int]:
    axis = axis if axis == x.ndim else from_front(axis, x.ndim)
    return math.prod(x.shape[:axis]), math.prod(x.shape[axis:])


def squeezed_axes(axes: Any) -> tuple[int, ...] | None:
    """For a framework that reads an empty list as every axis of size 1, where ONNX reads it as none."""
    if axes is not None and not axes.tolist():
        raise Unsupported("it reads an empty list of axes as all")
    return None if axes is None else tuple(axes.tolist())


def new_axes(x: Any, axes: Any) -> list[int]:
    """Unsqueeze's axes, in an order in which they can be inserted one by one."""
    return sorted(axis + x.ndim + len(axes) if axis < 0 else axis for axis in axes.tolist())


def split_sizes(x: Any, sizes: Any, axis: int, outputs: int) -> list[int]:
    """Those given; else equal parts, the last ones shorter if the axis runs out."""
    if sizes is not None:
        return sizes.tolist()
    length = x.shape[from_front(axis, x.ndim)]
    part = -(-length // outputs)
    return [max(min(part, length - index * part), 0) for index in range(outputs)]


def slices(x: Any, starts: Any, ends: Any, axes: Any, steps: Any) -> tuple[slice, ...]:
    """Slice's inputs as an index."""
    count = len(starts)
    named = range(count) if axes is None else [from_front(axis, x.ndim) for axis in axes.tolist()]
    strides = [1] * count if steps is None else steps.tolist()
    if not len(set(named)) == len(ends) == len(strides) == count <= x.ndim:
        raise Unsupported("this invalid slice cannot be written as an index")
    index = [slice(None)] * x.ndim
    for axis, start, end, step in zip(named, starts.tolist(), ends.tolist(), strides):
        # Going backward from before the first element, ONNX starts at the first and Python takes nothing.
        index[axis] = slice(max(start, -x.shape[axis]), end, step)
    return tuple(index)


def pad_widths(x: Any, pads: Any, axes: Any) -> list[tuple[int, int]]:
    """Before and after, for every axis."""
    named = range(x.ndim) if axes is None else [from_front(axis, x.ndim) for axis in axes.tolist()]
    if len(pads) != 2 * len(set(named)):
        raise Unsupported("these invalid pads cannot be paired with axes")
    widths = dict(zip(named, pad_pairs(pads.tolist())))
    return [widths.get(axis, (0, 0)) for axis in range(x.ndim)]


def pad_pairs(pads: Ints) -> list[tuple[int, int]]:
    """ONNX lists all the beginnings, then all the ends."""
    half = len(pads) // 2
    return list(zip(pads[:half], pads[half:]))


def both_ends(pads: Ints) -> list[int]:
    """One width an axis, for a framework that pads no other way."""
    if any(before != after for before, after in pad_pairs(pads)):
        raise Unsupported("it pads both ends of an axis alike")
    return list(pads[: len(pads) // 2])


def normalised_shape(x: Any, axis: int, *parameters: Any) -> list[int]:
    """The trailing sizes that a layer normalisation covers."""
    shape = list(x.shape[from_front(axis, x.ndim) :])
    if any(given is not None and list(given.shape) != shape for given in parameters):
        raise Unsupported("it does not broadcast a normalisation's scale or bias")
    return shape


def channel_slopes(x: Any, slope: Any) -> Any:
    """PRelu's slope as a vector."""
    along = [axis for axis, size in enumerate(slope.shape, x.ndim - slope.ndim) if size != 1]
    if slope.ndim > x.ndim or along not in ([], [1]):
        raise Unsupported("its prelu has one slope, or one for each channel")
    return slope.reshape((math.prod(slope.shape),))


def memory_range(start: int, shape: Ints, strides: Ints, itemsize: int) -> tuple[int, int]:
    """For `EagerBackend.address`, from strides counted in elements."""
    reaches = [(size - 1) * stride * itemsize for size, stride in zip(shape, strides)]
    return start + sum(min(r, 0) for r in reaches), start + sum(max(r, 0) for r in reaches) + itemsize


def hardware_of_cuda(major: int, minor: int) -> str:
    """For `Backend.hardware`, from a compute capability. Devices before Ampere count as that."""
    if major >= 9:
        return "hopper" if major == 9 else "blackwell"
    return "ada" if (major, minor) == (8, 9) else "ampere"
