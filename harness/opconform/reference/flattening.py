"""A tape with its composites opened, for a second backward pass.

The first pass reads values from inside the composites that it goes through. The second must find the steps
that made those, so here they all lie on one level.
"""

from collections.abc import Iterator

from opconform.reference.tape import Step


def opened(step: Step) -> Iterator[Step]:
    """A composite with a gradient rule of its own stays whole, since that rule reads only its two sides."""
    if not (step.use and step.body) or step.use.operator.gradient:
        yield step
        return
    inputs, outputs = step.link
    for passes, outer, inner in zip(inputs, step.inputs, step.body.inputs):
        if passes is not None and inner is not None:
            yield Step([outer], [inner])
    for part in step.body.tape:
        yield from opened(part)
    for passes, inner, outer in zip(outputs, step.body.outputs, step.outputs):
        if passes is not None and outer is not None:
            yield Step([inner], [outer])
