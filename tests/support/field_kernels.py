"""Right kernels, and the slips that hand-written ones really have, each of which fits several operators."""

import ctypes
import functools

import numpy as np

from opconform import Kernels, Unsupported


def softmax_of(x, axis, lowest=-np.inf):
    e = np.exp(x - x.max(axis, keepdims=True, initial=lowest))
    return e / e.sum(axis, keepdims=True)


def softmax(x, *, axis):
    return softmax_of(x, axis)


def softmax_backward(grad, x, *, axis):
    y = softmax_of(x, axis)
    return y * (grad - (grad * y).sum(axis, keepdims=True))


def rms_norm(x, scale, *, epsilon):
    if scale.shape != x.shape[-1:]:
        raise Unsupported("the scale is a row")
    return x / np.sqrt((x * x).mean(-1, keepdims=True) + epsilon) * scale


def rms_norm_backward(grad, x, scale, *, epsilon):
    rms_norm(x, scale, epsilon=epsilon)
    size = np.sqrt((x * x).mean(-1, keepdims=True) + epsilon)
    unit, scaled = x / size, grad * scale
    return (scaled - unit * (scaled * unit).mean(-1, keepdims=True)) / size, (grad * unit).sum(
        (*range(x.ndim - 1),)
    )


def tanh(x):
    return np.tanh(x)


def tanh_backward(grad, x):
    return grad / np.cosh(x) ** 2


def attention(q, k, v, mask=None, *, is_causal, normalised=softmax_of):
    if q.ndim != 4 or q.shape[1] != k.shape[1] or (mask is not None and mask.shape[-1] != k.shape[2]):
        raise Unsupported("plain heads only")
    scores = q @ k.swapaxes(-1, -2) / np.sqrt(q.shape[-1])
    if mask is not None:
        scores = scores + (np.where(mask, 0, -np.inf) if mask.dtype == bool else mask)
    if is_causal:
        scores = np.where(np.tri(*scores.shape[-2:], dtype=bool), scores, -np.inf)
    return np.where((scores == -np.inf).all(-1, keepdims=True), 0, normalised(scores, -1)) @ v


RIGHT = {
    "Softmax": (softmax, softmax_backward),
    "RMSNormalization": (rms_norm, rms_norm_backward),
    "Tanh": (tanh, tanh_backward),
    "Attention": (attention, None),
}


def backend(op, *, read=None, read_upstream=None, write=None, forward=None, **options):
    """`read` loads each input and `write` stores each result, in float32; the arithmetic is in float64."""

    def kernel(function, is_backward):
        @functools.wraps(function)
        def launch(*tensors, **attrs):
            readers = [*[read_upstream] * is_backward, *[read] * len(tensors)]
            loaded = [how(x) if how and x is not None else x for how, x in zip(readers, tensors)]
            wide = [x.astype(float) if x is not None and x.dtype.kind == "f" else x for x in loaded]
            with np.errstate(all="ignore"):
                results = function(*wide, **attrs)
                stored = [
                    np.array(y, np.float32) for y in (results if isinstance(results, tuple) else [results])
                ]
            return tuple(map(write, stored)) if write else tuple(stored)

        return launch

    made, (right, backward) = Kernels("mine", **options), RIGHT[op]
    made.forward(op, ["float32"])(kernel(forward or right, False))
    if backward:
        made.backward(op, ["float32"])(kernel(backward, True))
    return made


def peek(x, offsets):
    """What lies that many elements from the start of `x`, as a pointer would find it."""
    low, count = (int(offsets.min()), int(np.ptp(offsets)) + 1) if offsets.size else (0, 0)
    raw = ctypes.string_at(x.ctypes.data + low * x.itemsize, count * x.itemsize)
    return np.frombuffer(raw, x.dtype)[offsets - low]


def with_strides(x, strides):
    """In elements."""
    return peek(x, np.tensordot(strides, np.indices(x.shape), 1).astype(int)) if x.size and x.ndim else x


def steps(x):
    return [stride // x.itemsize for stride in x.strides]


def rows_without_gaps(x):
    """It copies what has a stride along the row, and takes all else to be dense."""
    is_padded = x.ndim > 1 and steps(x)[-1] == 1 and steps(x)[-2] > x.shape[-1] and x.shape[-2] > 1
    return with_strides(x, steps(np.empty_like(x, order="C"))) if is_padded else x


def aligned_loads(x):
    is_dense = x.flags.c_contiguous and x.size
    return peek(x, np.arange(x.size) - x.ctypes.data % 16 // x.itemsize).reshape(x.shape) if is_dense else x


def stride_0_as_1(x):
    return with_strides(x, [*steps(x)[:-1], steps(x)[-1] or 1]) if x.ndim and x.shape[-1] < 999 else x


def rows_by_the_last_stride_but_one(x):
    """Right for any tensor that is contiguous, unless that axis has size 1."""
    if not (x.ndim > 2 and x.size and x.flags.c_contiguous):
        return x
    rows, columns = np.indices((x.size // x.shape[-1], x.shape[-1]))
    return peek(x, rows * steps(x)[-2] + columns).reshape(x.shape)


def cached_by_address():
    kept = {}

    def read(x):
        # It holds on to each tensor, so that no later one gets the same address.
        return kept.setdefault((x.ctypes.data, x.shape, x.strides), (x, x.copy()))[1] if x.size < 999 else x

    return read


def strides_cached_by_shape():
    plans = {}
    return lambda x: with_strides(x, plans.setdefault(x.shape, steps(x))) if x.size < 999 else x


def tail_times_zero(x):
    if x.dtype.kind != "f" or not (x.size % 8 and x.flags.c_contiguous):
        return x
    beyond = 0 * peek(x, np.array([x.size]))[0]
    return x if beyond == 0 else x + beyond


def tail_discarded(x):
    if x.flags.c_contiguous:
        peek(x, np.arange(-x.size % 8 + x.size))
    return x


def fast_path_for_whole_tiles(y):
    """It leaves out the last tile."""
    if y.ndim > 1 and 128 in y.shape[-2:]:
        y[..., -32:] = 0
    return y


def last_block_of_rows_lost(y):
    if y.ndim > 1 and y.size and (rows := y.size // y.shape[-1]) > 4200:
        y.reshape(rows, -1)[rows // 16 * 16 :] = 0
    return y


def index_of_16_bits(axis):
    return lambda x: x.take(np.arange(x.shape[axis]).astype(np.uint16), axis) if x.ndim > 1 else x


def offsets_of_32_bits(x):
    offsets = np.tensordot(steps(x), np.indices(x.shape), 1).astype(np.int32) if x.ndim else np.array(0)
    if np.abs(offsets.astype(int)).max(initial=0) < 2**24:
        return x
    return np.array([peek(x, np.array([at]))[0] for at in offsets.ravel().tolist()]).reshape(x.shape)


def online_without_a_guard(x, axis):
    """A first tile of nothing but -inf makes exp(-inf - -inf) of the running sum."""
    is_lost = (x.take(range(min(64, x.shape[axis])), axis) == -np.inf).all(axis, keepdims=True)
    return np.where(is_lost & (x.shape[axis] > 64), np.nan, softmax_of(x, axis))


def from_a_finite_maximum(x, axis):
    return np.where(
        x.min(axis, keepdims=True, initial=0) > -1e30, softmax_of(x, axis, -50000), softmax_of(x, axis)
    )
