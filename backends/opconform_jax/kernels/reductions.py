import jax.numpy as jnp
from jax import Array, lax, nn

from opconform import Kernel, Unsupported
from opconform.conventions import from_front, reduction


def over_floats(reduce: Kernel, **settings: int) -> Kernel:
    def checked(x: Array, axes: tuple[int, ...], keep: bool) -> Array:
        if not jnp.issubdtype(x.dtype, jnp.floating):
            raise Unsupported(f"its {reduce.__name__} turns integers into floats")
        return reduce(x, axis=axes, keepdims=keep, **settings)

    return reduction(checked)


def extremum(reduce: Kernel) -> Kernel:
    def checked(x: Array, axes: tuple[int, ...], keep: bool) -> Array:
        if any(size == 0 and {axis, axis - x.ndim} & set(axes) for axis, size in enumerate(x.shape)):
            raise Unsupported(f"as in NumPy, its {reduce.__name__} of nothing is an error")
        return reduce(x, axes, keepdims=keep)

    return reduction(checked)


def top_k(x: Array, k: Array, *, axis: int, sorted: int) -> tuple[Array, Array]:
    values, indices = lax.top_k(x, k.item(), axis=axis)
    return values, indices.astype(jnp.int64)  # its indices are always int32


KERNELS: dict[str, Kernel] = {
    "ArgMax": lambda x, *, axis, keepdims: jnp.argmax(x, axis, keepdims=bool(keepdims)),
    "ArgMin": lambda x, *, axis, keepdims: jnp.argmin(x, axis, keepdims=bool(keepdims)),
    "CumProd": lambda x, axis, *, reverse: lax.cumprod(x, from_front(axis.item(), x.ndim), bool(reverse)),
    "CumSum": lambda x, axis, *, reverse: lax.cumsum(x, from_front(axis.item(), x.ndim), bool(reverse)),
    "LogCumSumExp": lambda x, *, axis: lax.cumlogsumexp(x, from_front(axis, x.ndim)),
    "ReduceL1": over_floats(jnp.linalg.vector_norm, ord=1),
    "ReduceL2": over_floats(jnp.linalg.vector_norm, ord=2),
    "ReduceLogSumExp": over_floats(nn.logsumexp),
    "ReduceMax": extremum(jnp.max),
    "ReduceMean": over_floats(jnp.mean),
    "ReduceMin": extremum(jnp.min),
    "ReduceProd": reduction(lambda x, axes, keep: jnp.prod(x, axes, keepdims=keep, promote_integers=False)),
    "ReduceSum": reduction(lambda x, axes, keep: jnp.sum(x, axes, keepdims=keep, promote_integers=False)),
    "TopK": top_k,
}
