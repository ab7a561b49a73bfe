from collections.abc import Callable

import torch
from torch import Tensor

from opconform import Kernel, Unsupported
from opconform_torch.arrays import as_real
from opconform_torch.kernels.elementwise import torch_dtype
from opconform_torch.kernels.shape import number


def _signal(x: Tensor) -> Tensor:
    if x.dtype not in (torch.float32, torch.float64):
        raise Unsupported("torch has no transforms of 16-bit signals on the CPU")
    if x.ndim < 2 or x.shape[-1] not in (1, 2):
        raise Unsupported("torch takes real or complex tensors, with no axis of parts")
    return x[..., 0] if x.shape[-1] == 1 else torch.complex(x[..., 0], x[..., 1])


def dft(x: Tensor, length: Tensor | None, axis: Tensor | None, *, inverse: int, onesided: int) -> Tensor:
    place = -2 if axis is None else number(axis)
    if place == -1:
        raise Unsupported("torch has no axis of parts that could be named")
    transform = getattr(torch.fft, f"{'i' if inverse else ''}{'r' if onesided else ''}fft")
    y = transform(_signal(x), None if length is None else number(length), place + (place < 0))
    return as_real(y) if y.is_complex() else y[..., None]


def stft(x: Tensor, step: Tensor, window: Tensor | None, length: Tensor | None, *, onesided: int) -> Tensor:
    size = number(length) if length is not None else x.shape[1] if window is None else len(window)
    window = x.new_ones(size) if window is None else window  # or torch warns
    y = torch.stft(
        _signal(x), size, number(step), size, window, False, onesided=bool(onesided), return_complex=True
    )
    return as_real(y.mT)


def window(make: Callable[..., Tensor], **weights: float) -> Kernel:
    def kernel(size: Tensor, *, periodic: int, output_datatype: int) -> Tensor:
        if not (dtype := torch_dtype(output_datatype)).is_floating_point:
            raise Unsupported("torch's windows are floats")
        if number(size) == 1:
            raise Unsupported("torch defines every window of one element as 1")
        return make(number(size), bool(periodic), dtype=dtype, **weights)

    return kernel


KERNELS: dict[str, Kernel] = {
    "BlackmanWindow": window(torch.blackman_window),
    "DFT": dft,
    "HammingWindow": window(torch.hamming_window, alpha=25 / 46, beta=21 / 46),
    "HannWindow": window(torch.hann_window),
    "STFT": stft,
}
