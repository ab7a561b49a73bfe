"""Products of matrices: plain, in groups, and of float8 numbers with their scales."""

import itertools
from collections.abc import Sequence
from typing import Any

from opconform import Tensor, dtypes, op
from opconform_torch.following.rules.pointwise import as_tensor, scaled, scaled_and_spread

# Of `torch.nn.functional.ScalingType`: for the whole tensor, and by rows.
_PLAIN_RECIPES = ([0], [1])


def _product(a: Tensor, b: Tensor, to: str) -> Tensor:
    return a.to(to) @ b.to(to)


def _addmm(x: Tensor, mat1: Tensor, mat2: Tensor, beta: float = 1, alpha: float = 1) -> Tensor:
    return op.Gemm(mat1, mat2, x if beta else None, alpha=float(alpha), beta=float(beta))


def _addmv(x: Tensor, mat: Tensor, vec: Tensor, beta: float = 1, alpha: float = 1) -> Tensor:
    return _addmm(x.reshape((x.size, 1)), mat, vec.reshape((vec.size, 1)), beta, alpha)


def _baddbmm(
    x: Tensor, batch1: Tensor, batch2: Tensor, beta: float = 1, alpha: float = 1, *, to: str, notebook: Any
) -> Tensor:
    product = scaled(batch1 @ batch2, alpha, to)
    return product + scaled_and_spread(x, beta, to, product.shape, notebook) if beta else product


def _addbmm(x: Tensor, batch1: Tensor, batch2: Tensor, beta: float = 1, alpha: float = 1) -> Tensor | None:
    """The total may be stored after each product, as torch stores it."""
    if not batch1.shape[0]:
        return None
    for index in range(batch1.shape[0]):
        x = _addmm(x, op.Gather(batch1, index), op.Gather(batch2, index), 1 if index else beta, alpha)
    return x


def _addr(
    x: Tensor, vec1: Tensor, vec2: Tensor, beta: float = 1, alpha: float = 1, *, to: str, notebook: Any
) -> Tensor:
    product = scaled(vec1.reshape((vec1.size, 1)), alpha, to) * vec2.to(to)
    return product + scaled_and_spread(x, beta, to, product.shape, notebook) if beta else product


def _cross(x: Tensor, other: Tensor, dim: int = -1) -> Tensor:
    (x_next, x_last), (other_next, other_last) = (
        [op.Gather(each, order, axis=dim) for order in ([1, 2, 0], [2, 0, 1])] for each in (x, other)
    )
    return x_next * other_last - x_last * other_next


def _scaled_product(
    x: Tensor,
    mat2: Tensor,
    scale_a: Tensor,
    scale_b: Tensor,
    bias: Tensor | None = None,
    scale_result: Tensor | None = None,
    out_dtype: Any = None,
    use_fast_accum: bool = False,
    *,
    to: str,
    device: str,
) -> Tensor | None:
    """`use_fast_accum` widens nothing: a kernel that sums in fewer bits declares its `precision`."""
    if scale_a.dtype != "float32":  # scales for blocks come in a tiled order
        return None
    product = op.ScaledMatMul(
        x, mat2, scale_a, scale_b, bias, output_dtype=to if to in dtypes.FLOATS else None
    )
    if scale_result is None or to in dtypes.FLOATS:  # it applies to float8 results alone
        return as_tensor(product, to, x)
    # torch does not document which way it scales, and only the CPU's way is known here.
    return as_tensor(product / scale_result.reshape(()), to, x) if device == "cpu" else None


def _scaled_product_by_recipes(
    x: Tensor,
    mat2: Tensor,
    scale_a: Sequence[Tensor],
    recipe_a: list[int],
    swizzle_a: list[int],
    scale_b: Sequence[Tensor],
    recipe_b: list[int],
    swizzle_b: list[int],
    bias: Tensor | None,
    out_dtype: Any,
    use_fast_accum: bool = False,
    *,
    to: str,
    device: str,
) -> Tensor | None:
    if recipe_a not in _PLAIN_RECIPES or recipe_b not in _PLAIN_RECIPES or any([*swizzle_a, *swizzle_b]):
        return None
    return _scaled_product(x, mat2, scale_a[0], scale_b[0], bias, to=to, device=device)


def _grouped_product(
    x: Tensor, mat2: Tensor, offs: Tensor | None = None, out_dtype: Any = None, *, to: str, notebook: Any
) -> Tensor | None:
    """`offs` holds where each group ends, along the axis of a matrix that stands for all groups.

    torch writes nothing past the last group, in the result or in the gradient.
    """
    x, mat2 = x.to(to), mat2.to(to)
    if offs is None:
        return x @ mat2
    if not (x.size and mat2.size and offs.size):
        return None

    def cut(matrix: Tensor, axis: int) -> tuple[list[Tensor], Tensor]:
        notebook.steers(offs)
        ends = [0, *offs.static(), matrix.shape[axis]]
        *groups, rest = (op.Slice(matrix, [start], [end], [axis]) for start, end in itertools.pairwise(ends))
        return groups, rest

    def unstacked(matrices: Tensor) -> list[Tensor]:
        parts = (
            op.Split(matrices, [1] * offs.size, axis=0, outputs=offs.size) if offs.size > 1 else [matrices]
        )
        return [part.reshape(matrices.shape[1:]) for part in parts]

    if mat2.ndim == 3:
        groups, rest = cut(x, 0)
        products = [a @ b for a, b in zip(groups, unstacked(mat2))]
        unwritten = [rest @ notebook.unwritten(to).expand(mat2.shape[1:])] if rest.size else []
        return op.Concat(*products, *unwritten, axis=0)
    if x.ndim == 3:
        groups, rest = cut(mat2, 1)
        products = [a @ b for a, b in zip(unstacked(x), groups)]
        unwritten = [notebook.unwritten(to).expand(x.shape[1:]) @ rest] if rest.size else []
        return op.Concat(*products, *unwritten, axis=1)
    return op.Concat(*(a @ b for a, b in zip(cut(x, 1)[0], cut(mat2, 0)[0])), axis=0)


RULES = {
    **dict.fromkeys(("mm", "bmm"), lambda x, mat2, out_dtype=None, *, to: _product(x, mat2, to)),
    "_int_mm": lambda x, mat2, *, to: _product(x, mat2, to),
    "mv": lambda x, vec: x @ vec,
    "dot": lambda x, tensor: x @ tensor,
    "vdot": lambda x, other: x @ other,
    "addmm": _addmm,
    "addmv": _addmv,
    "baddbmm": _baddbmm,
    "addbmm": _addbmm,
    "addr": _addr,
    "linalg_cross": _cross,
    "_scaled_mm": _scaled_product,
    "_scaled_mm_v2": _scaled_product_by_recipes,
    "_grouped_mm": _grouped_product,
}
