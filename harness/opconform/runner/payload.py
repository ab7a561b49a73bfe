"""A job or an observation on its way between processes. The main process passes it on unopened.

Large arrays do not go through the sockets. Each lies in a file, which the receiver maps into its memory.
"""

import contextlib
import copyreg
import io
import math
import mmap
import os
import pickle
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.runner.wire import PROTOCOL

LARGE = 1 << 20  # bytes


class Payload(NamedTuple):
    data: bytes
    folder: str  # for its files, and for those of the reply to it
    files: tuple[str, ...]
    size: int

    def opened(self) -> Any:
        return pickle.loads(self.data)

    def discard(self) -> None:
        """Arrays that have been taken out stay valid."""
        for file in self.files:
            with contextlib.suppress(FileNotFoundError):
                Path(file).unlink()


def packed(value: object, folder: str) -> Payload:
    files: dict[str, int] = {}

    def reduced(array: Array) -> Any:
        dtype = dtypes.name_of(array)
        if dtype not in dtypes.NUMPY:
            return array.__reduce_ex__(PROTOCOL)
        if array.nbytes < LARGE:
            return _in_memory, (dtype, array.shape, bytearray(array.tobytes()))
        descriptor, path = tempfile.mkstemp(dir=folder)
        with os.fdopen(descriptor, "wb") as file:
            files[path] = file.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
        return _in_file, (dtype, array.shape, path)

    stream = io.BytesIO()
    pickler = pickle.Pickler(stream, PROTOCOL)
    pickler.dispatch_table = {**copyreg.dispatch_table, np.ndarray: reduced}
    pickler.dump(value)
    return Payload(stream.getvalue(), folder, tuple(files), stream.tell() + sum(files.values()))


def _in_memory(dtype: str, shape: tuple[int, ...], content: Any) -> Array:
    return np.frombuffer(content, dtypes.NUMPY[dtype], math.prod(shape)).reshape(shape)


def _in_file(dtype: str, shape: tuple[int, ...], path: str) -> Array:
    with Path(path).open("rb") as file:
        return _in_memory(dtype, shape, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
