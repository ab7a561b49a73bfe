"""An array as the `.npy` file that a case can name."""

import io

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array


def npy_bytes(array: Array) -> bytes:
    """NumPy's format has no narrow types, so their values are stored in a type that it has."""
    file = io.BytesIO()
    np.save(file, dtypes.plain(array) if dtypes.name_of(array) in dtypes.NARROW else array)
    return file.getvalue()
