import paddle
from paddle import Tensor

from opconform import Kernel, Unsupported
from opconform.conventions import reduction

_product = reduction(paddle.prod)


def mean(x: Tensor, axes: tuple[int, ...], keep: bool) -> Tensor:
    if not x.is_floating_point():
        raise Unsupported("its mean of integers is a float")
    return paddle.mean(x, axes, keep)


KERNELS: dict[str, Kernel] = {
    "ArgMax": lambda x, *, axis, keepdims: paddle.argmax(x, axis, bool(keepdims)),
    "ArgMin": lambda x, *, axis, keepdims: paddle.argmin(x, axis, bool(keepdims)),
    "CumProd": lambda x, axis: paddle.cumprod(x, axis.item(), dtype=x.dtype),
    "CumSum": lambda x, axis: paddle.cumsum(x, axis.item(), dtype=x.dtype),
    "LogCumSumExp": lambda x, *, axis: paddle.logcumsumexp(x, axis),
    "ReduceLogSumExp": reduction(paddle.logsumexp),
    # Unlike max and min, these share the gradient among ties.
    "ReduceMax": reduction(paddle.amax),
    "ReduceMean": reduction(mean),
    "ReduceMin": reduction(paddle.amin),
    "ReduceProd": lambda x, axes, *, keepdims: _product(x, axes, keepdims=keepdims, noop_with_empty_axes=0),
    "ReduceSum": reduction(lambda x, axes, keep: paddle.sum(x, axes, dtype=x.dtype, keepdim=keep)),
    "TopK": lambda x, k, *, axis, largest, sorted: paddle.topk(
        x, k.item(), axis, bool(largest), bool(sorted)
    ),
}
