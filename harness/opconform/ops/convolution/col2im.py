"""Adding blocks back into an image."""

import math
from typing import Any

from opconform.dtypes import Array
from opconform.ops.accuracy import summed
from opconform.ops.convolution.windows import Ints, Windows, explicit, unfolded
from opconform.ops.core import Tensor, primitive, require, vector


def _defaults(
    blocks: Ints, image: Ints, block: Ints, *, strides: Ints | None, dilations: Ints | None, pads: Ints | None
) -> dict[str, Any]:
    ones = [1] * math.prod(image)
    filled = explicit(ones, kernel_shape=ones, strides=strides, dilations=dilations, pads=pads)
    return {name: filled[name] for name in ("strides", "dilations", "pads")}


def _gradient(g: Tensor, y: Tensor, blocks: Tensor, image: Tensor, block: Tensor, **attrs: Any) -> Tensor:
    return unfolded(g, Windows.over(image.static(), kernel_shape=block.static(), **attrs)).reshape(
        blocks.shape
    )


@primitive("Col2Im", error=summed(), gradient=_gradient, fill=_defaults)
def col2im(blocks: Array, image_shape: Array, block_shape: Array, **geometry: Any) -> Array:
    image = vector("image_shape", image_shape)
    require(len(image) > 1, "image_shape must have at least two entries")
    require(blocks.ndim == 3, f"the input must have three axes, not {blocks.ndim}")
    windows = Windows.over(image, kernel_shape=vector("block_shape", block_shape), **geometry)
    batch, rows, count = blocks.shape
    require(rows % windows.size == 0, f"{rows} rows do not divide into blocks of {windows.size}")
    require(count == math.prod(windows.counts), f"{list(windows.counts)} blocks fit the image, not {count}")
    return windows.fold(blocks.reshape(batch, rows // windows.size, windows.size, count))
