"""Dropout, where it drops nothing."""

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import from_shape, moved
from opconform.ops.core import Tensor, composite, op, primitive, require


@primitive(
    "Dropout",
    error=(moved(0), from_shape),
    gradient=lambda g, y, x, ratio, training: g[0],
    domain={"ratio": {"uniform": [0, 0.9]}, "training_mode": {"values": False}},
)
def dropout(
    x: Array, ratio: Array | None, training: Array | None, *, seed: int | None
) -> tuple[Array, Array]:
    require(
        all(v is None or v.ndim == 0 for v in (ratio, training)), "ratio and training_mode must be scalars"
    )
    require(
        training is None or not training or (ratio is not None and ratio == 0),
        "in training mode with a ratio other than 0 the result is random, which opconform does not judge",
    )
    return x, np.ones(x.shape, bool)


@composite("Dropout", since=10, until=11)
def dropout_before_training_mode(x: Tensor, *, ratio: float) -> tuple[Tensor, Tensor]:
    return op.Dropout(x, outputs=2)
