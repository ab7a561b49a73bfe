"""Drawing a case's tensors.

Each has a random stream of its own, keyed by the seeds, its name, its shape and how its values are given.
Nothing else enters, so a tensor is the same whichever file, worker or selection its case is in.
"""

import hashlib
import math

import numpy as np

from opconform import dtypes
from opconform.casefile.case import STANDARD_NORMAL, Case, Values
from opconform.casefile.keys.elements import elements
from opconform.common.graph import TensorType, gradient_name, upstream_name
from opconform.common.layouts import fitted
from opconform.dtypes import Array


def draw_inputs(case: Case, seed: int) -> dict[str, Array]:
    """Fresh contiguous arrays, each in its input's dtype."""
    return {
        name: _draw(case, seed, name, spec.values, TensorType(spec.dtype, spec.shape), spec.layout)
        for name, spec in case.inputs.items()
    }


def draw_upstream(case: Case, seed: int, output: str, kind: TensorType, step: int = 0) -> Array:
    """The gradient that arrives at `output`, where the case does not take it from an input."""
    assert case.backward and isinstance(case.backward.upstream, Values)
    return _draw(case, seed, upstream_name(output), case.backward.upstream, kind, case.backward.layout, step)


def draw_second_upstream(case: Case, seed: int, value: str, kind: TensorType) -> Array:
    """The gradient that arrives at the gradient of `value`."""
    return _draw(case, seed, upstream_name(gradient_name(value)), STANDARD_NORMAL, kind, None)


def _draw(
    case: Case, seed: int, name: str, values: Values, kind: TensorType, layout: str | None, step: int = 0
) -> Array:
    try:
        array = drawn((int(seed), case.seed, name, step), values, kind)
    except ValueError as error:  # from a .npy file, or a `fill`
        raise case.problem(f"{name}: {error}") from None
    repeated = fitted(array, layout)
    if repeated is not array and values.kind in ("values", "file") and repeated.tobytes() != array.tobytes():
        raise case.problem(f"{name}: the layout {layout} has a stride of 0, so its values must repeat there")
    return repeated


def drawn(key: tuple[int, int, str, int], values: Values, kind: TensorType) -> Array:
    """`key` is the run's seed, the case's seed, the tensor's name and the step of training."""
    size = math.prod(kind.shape)
    if not size:
        return np.empty(kind.shape, dtypes.NUMPY[kind.dtype])
    random = None
    if values.kind not in ("values", "linspace", "file"):
        text = repr((*key, tuple(map(int, kind.shape)), _identity(values)))
        random = np.random.default_rng(
            int.from_bytes(hashlib.blake2b(text.encode(), digest_size=16).digest())
        )
    flat = elements(values, size, kind.dtype, random)
    if values.sorted:
        flat = flat[np.argsort(dtypes.widest(flat), kind="stable")]
    array = flat.reshape(kind.shape)
    for fill in values.fills:
        if max(len(fill.starts), len(fill.stops)) > array.ndim:
            raise ValueError(f"`fill` has more bounds than the shape {list(kind.shape)} has axes")
        array = array.copy()
        array[fill.block(array.ndim)] = elements(Values("values", (fill.value,)), 1, kind.dtype, None)[0]
    return array


def _identity(values: Values) -> object:
    if isinstance(values.arguments, Values):
        return values.kind, _identity(values.arguments), values.scattered
    return values.kind, None if values.kind == "file" else values.arguments
