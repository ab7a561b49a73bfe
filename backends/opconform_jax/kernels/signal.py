import jax.numpy as jnp
from jax import Array, lax

from opconform import Kernel, Unsupported


def dft(x: Array, length: Array | None, axis: Array | None, *, inverse: int, onesided: int) -> Array:
    place = -2 if axis is None else axis.item()
    if x.dtype.itemsize < 4:
        raise Unsupported("JAX has no complex numbers with 16-bit parts")
    if x.ndim < 2 or x.shape[-1] not in (1, 2) or place == -1:
        raise Unsupported("JAX takes real or complex arrays, with no axis of parts")
    signal = x[..., 0] if x.shape[-1] == 1 else lax.complex(x[..., 0], x[..., 1])
    transform = getattr(jnp.fft, f"{'i' if inverse else ''}{'r' if onesided else ''}fft")
    y = transform(signal, None if length is None else length.item(), place + (place < 0))
    return jnp.stack([y] if inverse and onesided else [y.real, y.imag], -1)


KERNELS: dict[str, Kernel] = {"DFT": dft}
