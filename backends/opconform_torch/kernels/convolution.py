from collections.abc import Callable, Mapping, Sequence
from typing import Any

from torch import Tensor
from torch.nn import functional

from opconform import Kernel, Unsupported

Ints = Sequence[int]


def for_rank(functions: Mapping[int, Callable[..., Any]], x: Tensor) -> Callable[..., Any]:
    """The one of `functions` for as many spatial axes as `x` has."""
    if x.ndim - 2 not in functions:
        raise Unsupported(f"it has no such operator for {x.ndim - 2} spatial axes")
    return functions[x.ndim - 2]


def both_ends(pads: Ints) -> list[int]:
    half = len(pads) // 2
    if list(pads[:half]) != list(pads[half:]):
        raise Unsupported("it pads both ends of an axis alike")
    return list(pads[:half])


def conv(
    x: Tensor,
    w: Tensor,
    b: Tensor | None,
    *,
    auto_pad: str,
    kernel_shape: Ints,
    strides: Ints,
    dilations: Ints,
    pads: Ints,
    group: int,
) -> Tensor:
    function = for_rank({1: functional.conv1d, 2: functional.conv2d, 3: functional.conv3d}, x)
    same = auto_pad == "SAME_UPPER" and set(strides) == {1}
    return function(x, w, b, strides, "same" if same else both_ends(pads), dilations, group)


def conv_transpose(
    x: Tensor,
    w: Tensor,
    b: Tensor | None,
    *,
    auto_pad: str,
    kernel_shape: Ints,
    output_shape: Ints | None,
    strides: Ints,
    dilations: Ints,
    pads: Ints,
    output_padding: Ints,
    group: int,
) -> Tensor:
    functions = {
        1: functional.conv_transpose1d,
        2: functional.conv_transpose2d,
        3: functional.conv_transpose3d,
    }
    return for_rank(functions, x)(x, w, b, strides, both_ends(pads), output_padding, group, dilations)


def col2im(
    blocks: Tensor, image: Tensor, block: Tensor, *, strides: Ints, dilations: Ints, pads: Ints
) -> Tensor:
    if len(image) != 2:
        raise Unsupported("fold takes two spatial axes")
    return functional.fold(blocks, image.tolist(), block.tolist(), dilations, both_ends(pads), strides)


# The attributes that these declare and do not read have already been turned into explicit pads.
KERNELS: dict[str, Kernel] = {"Col2Im": col2im, "Conv": conv, "ConvTranspose": conv_transpose}
