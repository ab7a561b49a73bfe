"""Makes Triton's interpreter compute as a GPU does, as far as the kernels here need. Import it before them.

The interpreter keeps bfloat16 as 16-bit integers, does arithmetic on those bits, and truncates casts.
"""

import os

os.environ["TRITON_INTERPRET"] = "1"  # read as Triton is imported

import ml_dtypes
import numpy as np
import triton.language as tl
from triton.language.extra import libdevice
from triton.runtime import autotuner, interpreter
from triton.runtime.interpreter import InterpreterBuilder, TensorHandle


def replacing(owner):
    """The decorated function gets the original as its first argument."""

    def install(function):
        original = getattr(owner, function.__name__)
        setattr(owner, function.__name__, lambda *args, **kwargs: function(original, *args, **kwargs))

    return install


def widened(x):
    if x.dtype.scalar != tl.bfloat16:
        return x
    return TensorHandle(x.data.view(ml_dtypes.bfloat16).astype(np.float32), tl.float32)


def rounded(x):
    return TensorHandle(x.data.astype(np.float32).astype(ml_dtypes.bfloat16).view(np.uint16), tl.bfloat16)


@replacing(InterpreterBuilder)
def cast_impl(original, builder, x, to):
    return rounded(widened(x)) if to.scalar == tl.bfloat16 else original(builder, widened(x), to)


@replacing(InterpreterBuilder)
def binary_op(original, builder, a, b, operation):
    result = original(builder, widened(a), widened(b), operation)
    return rounded(result) if a.dtype.scalar == tl.bfloat16 and result.data.dtype != bool else result


@replacing(InterpreterBuilder)
def create_dot(original, builder, a, b, *rest):
    return original(builder, widened(a), widened(b), *rest)


@replacing(interpreter)
def _implicit_cvt(original, argument):
    """A compiled kernel gets a Python float as a float32 scalar."""
    if isinstance(argument, float):
        return tl.tensor(TensorHandle(np.float32([argument]), tl.float32), tl.float32)
    return original(argument)


@replacing(libdevice)
def rsqrt(original, x):
    return tl.rsqrt(x)


@replacing(autotuner.Autotuner)
def run(original, tuner, /, *args, **kwargs):
    """With one configuration there is nothing to time, which would need a GPU."""
    del tuner.configs[1:]
    return original(tuner, *args, **kwargs)


class LoopVariable(int):
    """Compiled, it would be a tensor."""

    def to(self, dtype):
        return tl.full([], int(self), dtype)


@replacing(interpreter.InterpretedFunction)
def rewrite(original, kernel):
    function = original(kernel)
    if function.__module__.startswith("fla.ops.common"):
        function.__globals__["range"] = lambda *limits: map(LoopVariable, range(*limits))
    return function
