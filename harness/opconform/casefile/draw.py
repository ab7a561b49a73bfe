"""Drawing a case's tensors.

Each has a random stream of its own, keyed by the seeds, its name, its shape and how its values are given.
Nothing else enters, so a tensor is the same whichever file, worker or selection its case is in.
"""

import hashlib
import math

import numpy as np

from opconform import dtypes
from opconform.casefile.keys.elements import elements
from opconform.casefile.model import Case, Values
from opconform.dtypes import Array
from opconform.model.graph import TensorType, upstream_name


def draw_inputs(case: Case, seed: int) -> dict[str, Array]:
    """Fresh contiguous arrays, each in its input's dtype."""
    return {
        name: _draw(case, seed, name, spec.values, TensorType(spec.dtype, spec.shape))
        for name, spec in case.inputs.items()
    }


def draw_upstream(case: Case, seed: int, output: str, kind: TensorType, step: int = 0) -> Array:
    """The gradient that arrives at `output`, where the case does not take it from an input."""
    assert case.backward and isinstance(case.backward.upstream, Values)
    return _draw(case, seed, upstream_name(output), case.backward.upstream, kind, step)


def _draw(case: Case, seed: int, name: str, values: Values, kind: TensorType, step: int = 0) -> Array:
    try:
        return drawn((int(seed), case.seed, name, step), values, kind)
    except ValueError as error:  # from a .npy file
        raise case.problem(f"{name}: {error}") from None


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
    return flat.reshape(kind.shape)


def _identity(values: Values) -> object:
    if isinstance(values.arguments, Values):
        return values.kind, _identity(values.arguments), values.scattered
    return values.kind, None if values.kind == "file" else values.arguments
