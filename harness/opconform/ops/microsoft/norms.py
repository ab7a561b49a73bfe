"""Layer normalisation with what usually precedes it. "Simplified" is ONNX's RMSNormalization."""

import numpy as np

from opconform import dtypes
from opconform.ops.core import Tensor, checked_axis, op, require
from opconform.ops.microsoft import vendors
from opconform.ops.microsoft.activations import biased
from opconform.ops.normalisation.standardise import Standardiser

_EPSILON = 9.999999960041972e-13
_SINGLE = dtypes.ONNX_CODES["float32"]
_STATISTICS = dict.fromkeys(("mean", "inv_std_var"), ("float32",))
_SKIP_OUTPUTS = ("output", "mean", "inv_std_var", "input_skip_bias_sum")


def _with_skip(x: Tensor, skip: Tensor, bias: Tensor | None, *parameters: Tensor | None) -> Tensor:
    require(x.ndim in (2, 3), f"input must have two or three axes, not {x.ndim}")
    fits = skip.shape in (x.shape, x.shape[-2:], (1, *x.shape[-2:])[-x.ndim :])
    require(fits, f"skip of shape {list(skip.shape)} does not fit {list(x.shape)}")
    require(
        all(p is None or p.shape == x.shape[-1:] for p in parameters), "gamma and beta must be rows of input"
    )
    return biased(x + skip, bias)


def _inverse_root_mean_square(x: Tensor, axis: int, epsilon: float) -> Tensor:
    axes = tuple(range(checked_axis(axis, x.ndim), x.ndim))
    return Standardiser(axes, epsilon, _SINGLE, centres=False)(x).inverse_deviation


@vendors("com.microsoft.SkipLayerNormalization", *_SKIP_OUTPUTS, port_dtypes=_STATISTICS)
def skip_layer_normalization(
    input: Tensor,
    skip: Tensor,
    gamma: Tensor,
    beta: Tensor | None = None,
    bias: Tensor | None = None,
    *,
    epsilon: float = _EPSILON,
) -> list[Tensor]:
    total = _with_skip(input, skip, bias, gamma, beta)
    return [*op.LayerNormalization(total, gamma, beta, epsilon=epsilon, outputs=3), total]


@vendors("com.microsoft.SkipSimplifiedLayerNormalization", *_SKIP_OUTPUTS, port_dtypes=_STATISTICS)
def skip_simplified_layer_normalization(
    input: Tensor, skip: Tensor, gamma: Tensor, bias: Tensor | None = None, *, epsilon: float = _EPSILON
) -> list[Tensor]:
    total = _with_skip(input, skip, bias, gamma)
    inverse = _inverse_root_mean_square(total, -1, epsilon)
    return [
        op.RMSNormalization(total, gamma, epsilon=epsilon),
        inverse.constant(np.zeros(inverse.shape)),
        inverse,
        total,
    ]


# The runtime keeps this one in ONNX's own domain.
@vendors(
    "SimplifiedLayerNormalization",
    "Y",
    "inv_std_var",
    floats=dtypes.FLOATS,
    port_dtypes={"X": (*dtypes.FLOATS,), **_STATISTICS},
    choices={"stash_type": (_SINGLE,)},
)
def simplified_layer_normalization(
    X: Tensor,
    scale: Tensor,
    *,
    axis: int = -1,
    epsilon: float = 9.999999747378752e-06,
    stash_type: int = _SINGLE,
) -> list[Tensor]:
    y = op.RMSNormalization(X, scale, axis=axis, epsilon=epsilon, stash_type=stash_type)
    return [y, _inverse_root_mean_square(X, axis, epsilon)]


def _rows(name: str, table: Tensor, ids: Tensor) -> Tensor:
    require(table.ndim == 2, "an embedding must be a matrix")
    require(
        ((ids.array >= 0) & (ids.array < table.shape[0])).all(), f"{name} must be 0 to {table.shape[0] - 1}"
    )
    return op.Gather(table, ids)


@vendors(
    "com.microsoft.EmbedLayerNormalization",
    "output",
    "mask_index",
    "embedding_sum",
    port_dtypes=dict.fromkeys(("input_ids", "segment_ids", "mask", "position_ids", "mask_index"), ("int32",)),
    floats=("float16", "float32"),
    choices={"mask_index_type": (0, 1)},
)
def embed_layer_normalization(
    input_ids: Tensor,
    segment_ids: Tensor | None,
    word_embedding: Tensor,
    position_embedding: Tensor,
    segment_embedding: Tensor | None,
    gamma: Tensor,
    beta: Tensor,
    mask: Tensor | None = None,
    position_ids: Tensor | None = None,
    *,
    epsilon: float = _EPSILON,
    mask_index_type: int = 1,
) -> list[Tensor]:
    require(input_ids.ndim == 2, "input_ids must be a matrix")
    require(
        (segment_ids is None) == (segment_embedding is None), "segment_ids and segment_embedding go together"
    )
    require(
        all(x is None or x.shape == input_ids.shape for x in (segment_ids, mask)), "each must be as input_ids"
    )
    batch, length = input_ids.shape
    positions = input_ids.constant(np.arange(length)[None]) if position_ids is None else position_ids
    require(
        positions.shape in ((1, length), (batch, length)), "position_ids must be as input_ids, or one row"
    )
    tables = [x for x in (word_embedding, position_embedding, segment_embedding) if x is not None]
    require(
        {gamma.shape, beta.shape} == {x.shape[1:] for x in tables} == {gamma.shape}, "the widths must agree"
    )
    total = _rows("input_ids", word_embedding, input_ids) + _rows(
        "position_ids", position_embedding, positions
    )
    if segment_ids is not None and segment_embedding is not None:
        total = total + _rows("segment_ids", segment_embedding, segment_ids)
    counts = input_ids.constant(np.zeros(batch)) if mask is None else (mask == 1).to("int32").sum([1], False)
    return [op.LayerNormalization(total, gamma, beta, epsilon=epsilon), counts, total]
