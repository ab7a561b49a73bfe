"""Which gradients have come straight back through a product, as that of attention's weights has.

Softmax's gradient needs Σ g·y along its axis. Where g is dO·Vᵀ, flash attention takes that sum as Σ dO·O
instead, from its stored output O. So the terms dO·O are kept in sight until the gradient reaches a Softmax.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from opconform.ops.core import Tensor
from opconform.reference.tape import Step


class Product(NamedTuple):
    """Of a gradient whose elements, in their flat order, have the summed axis at this length and stride."""

    length: int
    stride: int
    squares: Callable[[], Tensor]  # Σ (dO·O)², in the flat order of the other axes

    def axis_in(self, shape: tuple[int, ...]) -> int | None:
        axes = (axis for axis in range(len(shape))[::-1] if _along(shape, axis) == self[:2])
        return next(axes, None)

    def beside(self, shape: tuple[int, ...], axis: int) -> Tensor:
        return self.squares().reshape((*shape[:axis], 1, *shape[axis + 1 :]))


def carried(
    step: Step, g: Tensor, product: Product | None, index: int, shape: tuple[int, ...]
) -> Product | None:
    """That of the gradient of input `index`, which has `shape`, given that of the output's gradient `g`."""
    name = step.use.operator.name if step.use else ""
    if name == "MatMul":
        if min(len(shape), *(x.ndim for x in step.inputs if x is not None)) < 2 or shape[:-2] != g.shape[:-2]:
            return None
        return Product(
            *_along(shape, len(shape) - 1 - index), lambda: _squares(g, step.outputs[0], -1 - index)
        )
    if product is None or name == "Softmax":
        return None
    axis = product.axis_in(g.shape)
    if name == "Transpose" and step.use:
        if axis is None:
            return None
        order = step.use.settings["perm"] or range(g.ndim)[::-1]
        back = np.argsort(order).tolist()
        return Product(*_along(shape, order[axis]), lambda: product.beside(g.shape, axis).transpose(*back))
    if math.prod(shape) == g.size:
        return product
    if axis is not None and (shape[:axis], shape[axis + 1 :]) == (g.shape[:axis], g.shape[axis + 1 :]):
        return product._replace(length=shape[axis])  # some weights were left out, as those of sinks are
    return None


def _along(shape: tuple[int, ...], axis: int) -> tuple[int, int]:
    return shape[axis], math.prod(shape[axis:][1:])


def _squares(g: Tensor, y: Tensor, axis: int) -> Tensor:
    terms = g.to("float64") * y.to("float64")
    return (terms * terms).sum([axis])
