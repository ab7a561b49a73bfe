"""Inputs like the user's own, at the sizes and with the values where kernels go wrong."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.frontends.conforms.examination import Examination
from opconform.model.graph import Program
from opconform.model.variants import OTHER_SIZES, OTHER_VALUES, Variant
from opconform.reference.evaluator import Evaluator

Arrays = Mapping[str, Array]
_TILES = (32, 63, 64, 65, 128, 129)
_LONG = (2051, 65537)
_MOST_ELEMENTS = 1 << 20  # of the inputs
_MOST_WORK = 1 << 24  # elements in all the reference's steps
_STEP = 4096  # what a step costs by itself, in elements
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


def other_values(given: Examination, arrays: Arrays) -> Iterator[tuple[Variant, Examination]]:
    if _MASKABLE.isdisjoint(node.op for node in given.followed.steps.nodes):
        return
    for words, changed in _extremes(arrays):
        if other := _meaningful(given, changed):
            yield Variant(OTHER_VALUES, words), other


def _extremes(arrays: Arrays) -> Iterator[tuple[str, Arrays]]:
    rows = {name: x for name, x in arrays.items() if x.size and x.shape[-1:] > (1,)}
    floats = {name: dtype for name, x in rows.items() if dtypes.is_float(dtype := dtypes.name_of(x))}
    for name, x in rows.items():
        kept = math.ceil(x.shape[-1] / 8)
        blocks: dict[str, Any] = {
            "a long prefix of each row": np.s_[..., :-kept],
            "a long suffix of each row": np.s_[..., kept:],
        }
        blocks |= {"the first row": np.s_[..., 0, :]} if x.ndim > 1 else {}
        for words, block in blocks.items() if name in floats or x.dtype == bool else ():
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


def other_sizes(given: Examination, arrays: Arrays) -> Iterator[tuple[Variant, Examination]]:
    """Axes of one size change together. The others are made small, as far as the reference allows."""
    sizes = _free_sizes(given, arrays)
    for old in sizes:
        for new in (size for size in (*_TILES, *_LONG) if size != old):
            for most in (3, 16, math.inf) if new in _LONG else (64, math.inf):
                others = {size: int(min(size, most)) for size in sizes}
                if new in _LONG and _work_at(given, arrays, others, old, new) > _MOST_WORK:
                    continue
                if other := _resized(given, arrays, others | {old: new}):
                    shapes = (f"{name} is {list(x.shape)}" for name, x in other.arguments.tensors.items())
                    yield Variant(OTHER_SIZES, " and ".join(shapes)), other
                    break


def _free_sizes(given: Examination, arrays: Arrays) -> list[int]:
    """Without those that a number among the arguments states, or a list of offsets."""
    stated = {x for x in given.arguments.state.values.values() if isinstance(x, int)}
    for x in arrays.values():
        if x.dtype.kind in "iu" and x.ndim == 1 and x.size > 1 and x[0] == 0 and (x[1:] >= x[:-1]).all():
            stated |= {x.size, int(x[-1])}
    return sorted({size for x in arrays.values() for size in x.shape if size > 1} - stated)


def _resized(given: Examination, arrays: Arrays, sizes: Mapping[int, int]) -> Examination | None:
    if sum(math.prod(sizes.get(size, size) for size in x.shape) for x in arrays.values()) > _MOST_ELEMENTS:
        return None
    random, changed = np.random.default_rng(abs(given.settings.seed)), {}
    for name, x in arrays.items():
        for axis, size in sorted(enumerate(x.shape), key=lambda each: sizes.get(each[1], 0) - each[1]):
            if sizes.get(size, size) != size:
                x = x.take(random.integers(0, size, sizes[size]), axis)
        if (
            x.dtype.kind in "iu"
            and x.size
            and (above := [size for size in sizes if size > arrays[name].max()])
        ):
            x = np.where(
                x >= sizes[min(above)], x % min(sizes[min(above)], np.iinfo(x.dtype).max), x
            )  # an index
        changed[name] = np.array(x)
    return _meaningful(given, changed)


def _work_at(given: Examination, arrays: Arrays, others: Mapping[int, int], old: int, new: int) -> float:
    """Foretold from two small sizes, since the reference's work may grow with the square of one."""
    small, twice = (_resized(given, arrays, {**others, old: size}) for size in (64, 128))
    if not (small and twice):
        return math.inf
    (steps, elements), (more_steps, more_elements) = _work(small.followed.steps), _work(twice.followed.steps)
    doublings = math.log2(new / 128)
    return float(
        _STEP * more_steps * (more_steps / steps) ** doublings
        + more_elements * (more_elements / elements) ** doublings
    )


def _work(program: Program) -> tuple[int, int]:
    shapes = {name: kind.shape for name, kind in program.types.items()}
    scores = [
        math.prod(shapes[node.inputs[0]]) * shapes[node.inputs[1]][-2]
        for node in program.nodes
        if node.op == "Attention"
    ]
    return len(program.nodes) + 1, sum(map(math.prod, shapes.values())) + sum(scores) + 1


def _meaningful(given: Examination, changed: Arrays) -> Examination | None:
    """None if the reference refuses that input, or makes NaN of it. An infinite result has no gradient."""
    try:
        other = given.on(changed)
        outputs = [dtypes.widest(y) for y in _outputs(other)]
    except Exception:
        return None
    if any(np.isnan(y).any() for y in outputs):
        return None
    return other if all(np.isfinite(y).all() for y in outputs) else given.on(changed, backward=False)


def _outputs(examination: Examination) -> list[Array]:
    followed, framework = examination.followed, examination.arguments.framework
    if followed.eager:
        return [framework.array(y) for y in followed.eager.values() if framework.is_tensor(y)]
    values = Evaluator().forward(followed.program)
    return [values[name].array for name in followed.program.outputs]
