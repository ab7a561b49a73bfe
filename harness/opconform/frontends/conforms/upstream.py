"""The backward program of a followed reference, with the upstream gradients that it is tried under."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.adapter.following.nesting import leaves
from opconform.answer.solve import has_large_inputs, with_types
from opconform.casefile.case import STANDARD_NORMAL
from opconform.casefile.draw import drawn
from opconform.common.graph import Program, upstream_name
from opconform.common.suggest import did_you_mean
from opconform.dtypes import Array
from opconform.frontends.conforms.arguments import OUTPUT, matched
from opconform.frontends.conforms.reference import Followed
from opconform.frontends.conforms.state import is_value


def backward_program(
    followed: Followed,
    wrt: Sequence[str],
    order: int,
    seed: int,
    given: Mapping[str, Array] | None = None,
    draw: int = 0,
) -> Program | None:
    """`given` holds the upstream gradient of each output that is to have one. Otherwise all are drawn."""
    sources = followed.differentiable if given is None else tuple(given)
    if not (wrt and sources):
        return None
    program = replace(followed.program, wrt=tuple(wrt), sources=sources, order=order)
    upstream = {upstream_name(name): array for name, array in (given or {}).items()}
    for name, like in program.seeded.items():
        if name not in upstream:  # under the name that it would have in a saved case
            key = seed, 0, name.replace(f"({like})", f"({identifier(like)})"), draw
            upstream[name] = drawn(key, STANDARD_NORMAL, program.types[like])
            if upstream[name].size == 1 and has_large_inputs(program):
                upstream[name] = _as_a_power_of_two(upstream[name])
    return with_types(replace(program, inputs={**program.inputs, **upstream}), program.types)


def _as_a_power_of_two(number: Array) -> Array:
    """Most kernels then give an exact multiple of what they give for 1, which need not be judged again."""
    wide = dtypes.widest(number)
    return np.asarray(np.copysign(np.where(abs(wide) < 1, 2, 4), wide)).astype(number.dtype)


def identifier(name: str) -> str:
    """As a saved case spells it."""
    return "".join(c if c.isascii() and c.isalnum() else "_" for c in name).strip("_")


def ones_for_scalars(followed: Followed) -> dict[str, Array]:
    """As `loss.backward()` has them."""
    kinds = {name: followed.program.types[name] for name in followed.differentiable}
    return {
        name: np.ones(shape, dtypes.NUMPY[dtype])
        for name, (dtype, shape) in kinds.items()
        if math.prod(shape) == 1
    }


class ByOutput(dict[str, Any]):
    """Upstream gradients under their outputs' names. One that the reference does not take is left out."""


def given_upstream(upstream: Any, followed: Followed, framework: Any) -> dict[str, Array]:
    """Of the user's `upstream=`, by output. Raises ValueError."""
    nested = dict(leaves(upstream, OUTPUT, framework))
    if isinstance(upstream, ByOutput):
        nested = {name: x for name, x in upstream.items() if name in followed.differentiable}
    if not isinstance(upstream, Mapping):  # it may be packed in another way than the results
        nested = matched(nested, followed.returned[: len(nested)])
    found = {}
    for name, gradient in nested.items():
        if gradient is None:
            continue
        if name not in followed.returned:
            raise ValueError(f"upstream: the reference has no {name}{did_you_mean(name, followed.returned)}")
        if name not in followed.differentiable or not is_value(gradient, framework):
            what = (
                f"{name} has no gradient" if is_value(gradient, framework) else f"{gradient!r} is no tensor"
            )
            raise ValueError(f"upstream: {what}")
        dtype, shape = followed.program.types[name]
        array = framework.array(gradient) if framework.is_tensor(gradient) else np.asarray(gradient)
        if array.ndim and array.shape != shape:
            raise ValueError(f"upstream: {name} has shape {list(shape)}, not {list(array.shape)}")
        found[name] = np.array(np.broadcast_to(dtypes.convert(array, dtype), shape), order="C")
    if not found:
        raise ValueError("upstream: it leaves every result out; to check no gradient, pass backward=False")
    return found
