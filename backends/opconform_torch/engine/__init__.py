"""The torch engine: the reference, the twins and the statistics on a torch device."""

import contextlib
import fcntl
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch

from opconform.dtypes import Array
from opconform_torch.engine.array import DeviceArray
from opconform_torch.engine.tensors import TYPES, tensor_of

# Elements. On a GPU each step of a piece must outlast its launch, and a piece takes 600 bytes for each.
_LARGEST_PIECE, _BYTES = 1 << 24, 600
_SHARE = 1 / 4  # of the free memory, since stored values and the kernel itself need some


class TorchEngine:
    def __init__(self, device: str) -> None:
        try:
            self.device = torch.zeros(1, dtype=torch.float64, device=device).device
        except (AssertionError, RuntimeError, TypeError) as error:
            raise ValueError(f"there is no device {device} that has float64: {error}") from None

    def piece(self, numpys: int) -> int:
        if self.device.type != "cuda":
            return 2 * numpys  # a step of torch's costs more to start
        cached = torch.cuda.memory_reserved(self.device) - torch.cuda.memory_allocated(self.device)
        fitting = int(_SHARE * (torch.cuda.mem_get_info(self.device)[0] + cached) / _BYTES)
        return min(max(1 << fitting.bit_length() >> 1, numpys), _LARGEST_PIECE)

    def holding(self, array: Array) -> Any:
        if isinstance(array, DeviceArray) or array.dtype not in TYPES:
            return array
        try:
            return DeviceArray(tensor_of(array, self.device))
        except torch.OutOfMemoryError as error:
            raise MemoryError(str(error)) from None

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        """A user's processes take turns on a device, since together they would exhaust its memory."""
        if self.device.type == "cpu":
            yield
            return
        is_cuda = self.device.type == "cuda"
        name = torch.cuda.get_device_properties(self.device).uuid if is_cuda else self.device.type
        path = Path(tempfile.gettempdir(), f"opconform-{os.getuid()}-{name}.lock")
        lock = os.open(path, os.O_RDONLY | os.O_CREAT | os.O_NOFOLLOW, 0o600)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        finally:
            if is_cuda:
                torch.cuda.empty_cache()
            os.close(lock)
