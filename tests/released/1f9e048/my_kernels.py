"""A file of kernels, with operators of its own."""

import numpy as np

from opconform import Kernels, Precision, Saved, composite, op, primitive

backend = Kernels("mine", version="1.0", precision=Precision(flush_subnormals=True), max_workers=1)


@composite("ShiftedTanh", outputs=["y"], wide=True)
def shifted_tanh(x, bias=None, *, gain=2.0):
    return op.Tanh(x + bias if bias else x) * gain


@primitive("Cube", gradient=lambda grad, x: 3 * x**2 * grad, ulps=4)
def cube(x):
    return x**3


@backend.forward("ShiftedTanh")
def shifted_tanh_kernel(x, bias=None, *, gain):
    return np.tanh(x if bias is None else x + bias) * np.float32(gain)


@backend.forward("Cube", precision=Precision(ulps=8))
def cube_kernel(x, *, out):
    out[...] = x * x * x


@backend.forward("Softmax", dtypes=["float16", "float32"])
def softmax(x, *, axis):
    e = np.exp(x.astype(np.float32) - x.max(axis, keepdims=True))
    y = e / e.sum(axis, keepdims=True)
    return Saved(y.astype(x.dtype), y)


@backend.backward("Softmax")
def softmax_backward(grad, x, *, axis, saved, needs):
    return (saved * (grad - (grad * saved).sum(axis, keepdims=True))).astype(x.dtype)


backend.forward("Neg")(lambda x: -x)
backend.backward("Neg")(lambda grad, x: -grad)
backend.forward("Add")(lambda a, b: a + b)
backend.backward("Add")(lambda grad, a, b: (grad, grad.sum(0)))
backend.forward("Abs")(lambda x: x.copy())
