"""Normalisation over each sample's last axes."""

from typing import Any

from opconform import dtypes
from opconform.ops.core import Tensor, checked_axis, composite, require_broadcasts_to
from opconform.ops.normalisation.standardise import STASH_TYPES, Standardiser, product, scaled
from opconform.ops.reductions.logarithms import at_least_float32


def _last_axes(x: Tensor, axis: int) -> tuple[int, ...]:
    return tuple(range(checked_axis(axis, x.ndim), x.ndim))


def _gradients(centres: bool) -> tuple[Any, ...]:
    def rule(
        g: Any,
        y: Any,
        x: Tensor,
        scale: Tensor,
        *bias: Any,
        axis: int,
        epsilon: float,
        stash_type: int,
        index: int,
    ) -> Tensor:
        g = g[0] if isinstance(g, tuple) else g
        standardise = Standardiser(_last_axes(x, axis), epsilon, stash_type, centres)
        if index == 0:
            return standardise.input_gradient(product(g, scale), x)
        return standardise.scale_gradient(g, x, scale.shape) if index == 1 else at_least_float32(g)

    return (rule,) * 3


@composite(
    "LayerNormalization",
    gradient=_gradients(centres=True),
    no_gradient=("Mean", "InvStdDev"),
    choices={"stash_type": (dtypes.ONNX_CODES["float32"], dtypes.ONNX_CODES["bfloat16"])},
    result_dtypes=lambda x, scale, bias, *, stash_type: [x, *[dtypes.BY_ONNX_CODE.get(stash_type)] * 2],
)
def layer_normalization(
    x: Tensor, scale: Tensor, bias: Tensor | None, *, axis: int, epsilon: float, stash_type: int
) -> tuple[Tensor, Tensor, Tensor]:
    require_broadcasts_to("Scale", scale.shape, x.shape)
    require_broadcasts_to("B", () if bias is None else bias.shape, x.shape)
    value, inverse, mean = Standardiser(_last_axes(x, axis), epsilon, stash_type)(x)
    return scaled(value, scale, bias), mean, inverse


@composite("RMSNormalization", gradient=_gradients(centres=False), choices={"stash_type": STASH_TYPES})
def rms_normalization(x: Tensor, scale: Tensor, *, axis: int, epsilon: float, stash_type: int) -> Tensor:
    require_broadcasts_to("scale", scale.shape, x.shape)
    return scaled(Standardiser(_last_axes(x, axis), epsilon, stash_type, centres=False)(x).value, scale, None)
