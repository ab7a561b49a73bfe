"""A C kernel through ctypes. The built-in cases find the bug in its tail loop:

cc -shared -fPIC -o librelu.so relu.c
opconform run -b c_relu.py --op Relu
"""

import ctypes
from pathlib import Path

import numpy as np

from opconform import Kernels

library = ctypes.CDLL(str(Path(__file__).with_name("librelu.so")))
floats = np.ctypeslib.ndpointer(np.float32, flags="C_CONTIGUOUS")
library.relu.argtypes = [floats, floats, ctypes.c_size_t]

backend = Kernels("c-relu", requires="contiguous")


@backend.forward("Relu", dtypes=["float32"])
def relu(x, *, out):
    library.relu(x, out, x.size)
