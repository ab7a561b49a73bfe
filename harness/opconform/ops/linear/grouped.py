"""Each token times the matrices of the experts that were chosen for it."""

from opconform import dtypes
from opconform.ops.accuracy import kept_in, with_gradient_hint
from opconform.ops.core import Tensor, composite, op, require


@composite("GroupedMatMul", domain={"group_indices": {"randint": [0, 2]}})
def grouped_matmul(
    x: Tensor, weights: Tensor, group_indices: Tensor, bias: Tensor | None, *, transB: int
) -> Tensor:
    require((x.ndim, weights.ndim, group_indices.ndim) == (2, 3, 2), "the inputs must have 2, 3 and 2 axes")
    dtype, inside = x.dtype, dtypes.working(x.dtype)
    matrices = weights.to(inside).mT if transB else weights.to(inside)
    (tokens, depth), (groups, _, width), choices = x.shape, matrices.shape, group_indices.shape[1]
    require(
        matrices.shape[1] == depth, f"weights {list(weights.shape)} do not fit an input of {list(x.shape)}"
    )
    require(group_indices.shape[0] == tokens, f"group_indices must have {tokens} rows")
    chosen = group_indices.array
    require(((chosen >= 0) & (chosen < groups)).all(), f"group_indices must be 0 to {groups - 1}")
    copies = x.to(inside).reshape((tokens, 1, 1, depth)).expand((tokens, choices, 1, depth))
    # A kernel may store the gradient from each expert before it adds them up.
    rows = with_gradient_hint(copies, lambda g: kept_in(g, dtype))
    products = (rows @ op.Gather(matrices, group_indices)).reshape((tokens, choices, width))
    if bias is None:
        return products
    require(
        bias.shape == (groups, width), f"bias must have shape [{groups}, {width}], not {list(bias.shape)}"
    )
    return kept_in(products, dtype) + op.Gather(bias.to(inside), group_indices)
