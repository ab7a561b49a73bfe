"""Smaller tensors. None is made empty, since that is a case of its own and not a simpler one."""

from collections.abc import Iterator

from opconform.casefile.case import Case
from opconform.tools.shrink import edits
from opconform.tools.shrink.oracle import Evaluated


def smaller_sizes(seen: Evaluated) -> Iterator[Case]:
    """A size is changed wherever it stands, then with its multiples, then on one axis alone."""
    case = seen.case
    for size in edits.sizes_of(case):
        for new in _below(size):
            yield from _cropped(seen, edits.resized(case, {size: new}))
            if size > 1:
                yield from _cropped(seen, edits.resized(case, edits.multiples(case, size, new)))
    for name, spec in case.inputs.items():
        for axis, size in enumerate(spec.shape):
            for new in _below(size)[:3]:
                shapes = {name: (*spec.shape[:axis], new, *spec.shape[axis + 1 :])}
                yield from _cropped(seen, edits.with_shapes(case, shapes))
                shapes = {
                    other: (*each.shape[:axis], new, *each.shape[axis + 1 :])
                    for other, each in case.inputs.items()
                    if each.shape[axis : axis + 1] == (size,)
                }
                yield from _cropped(seen, edits.with_shapes(case, shapes))


def fewer_axes(seen: Evaluated) -> Iterator[Case]:
    """Axes of size 1 go, from every input and then from each alone, until a vector is left."""
    case = seen.case
    shapes = {name: spec.shape for name, spec in case.inputs.items() if len(spec.shape) > 1}
    for group in (shapes, *({name: shape} for name, shape in shapes.items())):
        rank = max(map(len, group.values()), default=0)
        for axis in range(-rank, 0):
            squeezed = {
                name: shape[:axis] + shape[len(shape) + axis + 1 :]
                for name, shape in group.items()
                if -axis <= len(shape) and shape[axis] == 1
            }
            if squeezed:
                yield edits.with_shapes(case, squeezed)


def _below(size: int) -> list[int]:
    """Steps of a power of two keep the remainder that a vector loop's tail depends on."""
    steps = (size - 2**power for power in reversed(range(size.bit_length())))
    return [new for new in dict.fromkeys((1, 2, (size + 1) // 2, *steps)) if 0 < new < size] if size else [1]


def _cropped(seen: Evaluated, smaller: Case) -> Iterator[Case]:
    """`smaller` with the first of each input's literal values along each axis, and then with the last."""
    for from_end in (False, True):
        draft = smaller
        for name, spec in smaller.inputs.items():
            before = seen.case.inputs[name]
            if spec.shape != before.shape and spec.values.kind == "values" and len(spec.values.arguments) > 0:
                array = seen.values[name]
                if array.size and len(before.values.arguments) > 1:
                    window = [slice(-size, None) if from_end else slice(size) for size in spec.shape]
                    draft = edits.with_input(draft, name, values=edits.literal(array[tuple(window)]))
        yield draft
