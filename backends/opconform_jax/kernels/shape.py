import jax.numpy as jnp
from jax import Array, lax

from opconform import Kernel, Unsupported, conventions


def pad(x: Array, pads: Array, value: Array | None, axes: Array | None, *, mode: str) -> Array:
    widths = conventions.pad_widths(x, pads, axes)
    if mode == "constant":
        filler = jnp.zeros((), x.dtype) if value is None else value.reshape(())
        return lax.pad(x, filler, [(*width, 0) for width in widths])
    if min(pads.tolist(), default=0) < 0:
        raise Unsupported("it crops only when padding with a constant")
    return jnp.pad(x, widths, mode)


def split(x: Array, sizes: Array | None, *, axis: int, num_outputs: int | None, outputs: int) -> list[Array]:
    parts = conventions.split_sizes(x, sizes, axis, outputs)
    return list(lax.split(x, parts, conventions.from_front(axis, x.ndim)))


def gather_elements(x: Array, indices: Array, *, axis: int) -> Array:
    along = conventions.from_front(axis, x.ndim)
    if indices.ndim == x.ndim and any(indices.shape[a] != x.shape[a] for a in range(x.ndim) if a != along):
        raise Unsupported("take_along_axis broadcasts the other axes, where ONNX crops them")
    return jnp.take_along_axis(x, indices, axis)


def scatter_nd(x: Array, indices: Array, updates: Array, *, reduction: str) -> Array:
    if indices.shape[-1:] == (0,):
        raise Unsupported("its indexing has no way to repeat an empty index")
    places = x.at[jnp.unstack(indices, axis=-1)]
    ways = {"none": places.set, "add": places.add, "mul": places.mul, "max": places.max, "min": places.min}
    return conventions.chosen(ways, reduction, "reduction")(updates)


KERNELS: dict[str, Kernel] = {
    "Concat": lambda *parts, axis: jnp.concatenate(parts, axis),
    "Expand": lambda x, shape: jnp.broadcast_to(x, conventions.expanded(x, shape)),
    "Flatten": lambda x, *, axis: x.reshape(conventions.flattened(x, axis)),
    "Gather": lambda x, indices, *, axis: jnp.take(x, indices, axis),
    "GatherElements": gather_elements,
    "GatherND": lambda x, indices: x[jnp.unstack(indices, axis=-1)],
    "Identity": lambda x: jnp.copy(x),
    "Pad": pad,
    "Reshape": lambda x, shape, *, allowzero: x.reshape(conventions.reshaped(x, shape, allowzero)),
    "ScatterND": scatter_nd,
    "Slice": lambda x, starts, ends, axes, steps: x[conventions.slices(x, starts, ends, axes, steps)],
    "Split": split,
    "Squeeze": lambda x, axes: jnp.squeeze(x, None if axes is None else axes.tolist()),
    "Tile": lambda x, repeats: jnp.tile(x, repeats.tolist()),
    "Transpose": lambda x, *, perm: lax.transpose(x, perm),
    "Trilu": lambda x, k, *, upper: (jnp.triu if upper else jnp.tril)(x, 0 if k is None else k.item()),
    "Unsqueeze": lambda x, axes: jnp.expand_dims(x, axes.tolist()),
}
