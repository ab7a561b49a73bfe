"""Inputs that are masked or very low, for a reference that takes a softmax or a maximum."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.adapter.variants.subject import Arrays
from opconform.frontends.conforms.problem import Problem

# Only where a reference takes a maximum or a softmax does -inf mean "masked".
_MASKABLE = {
    "Attention",
    "LogCumSumExp",
    "LogSoftmax",
    "ReduceLogSumExp",
    "ReduceMax",
    "Softmax",
    "SoftmaxCrossEntropyLoss",
}


def masked_inputs(problem: Problem) -> Iterator[tuple[str, Arrays]]:
    if _MASKABLE.isdisjoint(node.op for node in problem.followed.steps.nodes):
        return
    rows = {name: x for name, x in problem.movable.items() if x.size and x.shape[-1:] > (1,)}
    floats = {name: dtype for name, x in rows.items() if dtypes.is_float(dtype := dtypes.name_of(x))}
    for name, x in rows.items():
        kept = math.ceil(x.shape[-1] / 8)
        blocks: dict[str, Any] = {
            "a long prefix of each row": np.s_[..., :-kept],
            "a long suffix of each row": np.s_[..., kept:],
        }
        blocks |= {"the first row": np.s_[..., 0, :]} if x.ndim > 1 else {}
        if name in floats or x.dtype == bool:
            for words, block in blocks.items():
                masked = x.copy()
                masked[block] = -np.inf if name in floats else False
                yield f"{words} of {name} is {'-inf' if name in floats else 'false'}", {name: masked}
        if name in floats:
            yield f"{name} is 60,000 lower", {name: dtypes.convert(dtypes.widest(x) - 60000, floats[name])}
    if len(floats) > 1:
        first, second, *_ = floats
        far = {
            name: dtypes.convert(sign * (256 + abs(dtypes.widest(rows[name]))), floats[name])
            for name, sign in ((first, 1), (second, -1))
        }
        yield f"{first} is above 256 and {second} below -256", far
