from torch import Tensor
from torch.nn import functional

from opconform import Kernel, Unsupported
from opconform.conventions import Ints, both_ends, for_rank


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
    function = for_rank(functional, "conv{}d", x)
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
    function = for_rank(functional, "conv_transpose{}d", x)
    return function(x, w, b, strides, both_ends(pads), output_padding, group, dilations)


def col2im(
    blocks: Tensor, image: Tensor, block: Tensor, *, strides: Ints, dilations: Ints, pads: Ints
) -> Tensor:
    if len(image) != 2:
        raise Unsupported("fold takes two spatial axes")
    return functional.fold(blocks, image.tolist(), block.tolist(), dilations, both_ends(pads), strides)


# The attributes that these declare and do not read have already been turned into explicit pads.
KERNELS: dict[str, Kernel] = {"Col2Im": col2im, "Conv": conv, "ConvTranspose": conv_transpose}
