"""The kernel and the reference of a failed assertion. They are pickled, so trust this folder as code."""

import pickle
import sys
from pathlib import Path

from opconform import Kernels, Precision, traced

sys.path += []
saved_kernel, saved_reference = pickle.loads(Path(__file__).with_name("functions.pickle").read_bytes())
backend = Kernels(
    "saved",
    "torch",
    "cpu",
    precision=Precision(
        products=None, accumulator=None, intermediates=None, ulps=0.0, absolute=0.0, flush_subnormals=False
    ),
)


@traced("Saved", outputs=["output"])
def reference(args_0, other):
    return saved_reference(args_0, other)


@backend.forward("Saved", autograd=True, max_order=1, may_modify=[])
def kernel(args_0, other):
    return saved_kernel(args_0, other)
