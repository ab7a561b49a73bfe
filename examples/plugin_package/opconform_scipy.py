"""A whole backend in a package of its own: scipy.special. Install it, then `opconform run -b scipy`."""

import numpy as np
import scipy
from scipy import special

from opconform import EagerBackend, Unsupported

KERNELS = {
    "Erf": lambda x: special.erf(x),
    "Sigmoid": lambda x: special.expit(x),
    "Softplus": lambda x: special.softplus(x),
}


class ScipyBackend(EagerBackend):
    version = scipy.__version__
    directions = ("forward",)
    kernels = KERNELS

    def tensor(self, array):
        if array.dtype not in (np.float32, np.float64):
            raise Unsupported("scipy.special has float32 and float64 only")
        return array

    def array(self, tensor):
        return np.asarray(tensor)
