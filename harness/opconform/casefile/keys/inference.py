"""The dtype of every value in a graph. Only a user's operator must be evaluated to find that."""

import contextlib
from collections.abc import Callable, Mapping, Sequence

from opconform import dtypes
from opconform.casefile.keys.nodes import Setting, WrittenNode
from opconform.common.graph import Program, needed_for
from opconform.dtypes import Array
from opconform.ops import Operator
from opconform.ops.core.signature import Port
from opconform.ops.core.validation import InvalidInput
from opconform.reference.slicing.sketch import Sketch


def sensible(taken: Sequence[str]) -> str:
    """The dtype to use where the case's is not among those `taken`."""
    return next((dtype for dtype in ("float32", "int64", "int32") if dtype in taken), taken[0])


def infer(
    steps: Sequence[WrittenNode],
    types: dict[str, str],
    setting: Setting,
    stand_in: Callable[[str, str], Array],
) -> None:
    """Add to `types` the outputs of `steps`, and each input that they are the first to consume.

    `stand_in(name, dtype)` gives values for an input, where a user's operator must be tried.
    """
    computed = {name for step in steps for name in step.node.outputs}
    for place, (node, operator, item) in enumerate(steps):
        signature = operator.signature()
        ports = [(name, signature.input_at(index)) for index, name in enumerate(node.inputs) if name]
        groups = {port.group: types[name] for name, port in ports if name in types and port.group}
        if operator.is_users:
            # One input's own dtype says nothing of the others', unless the case has none to give them.
            leading = (types[x] for x, _ in ports if x in types and (x in computed or not setting.stated))
            usual = next((dtype for dtype in leading if dtype in dtypes.FLOATS), setting.dtype)
            groups = {port.group: usual for _, port in ports}
        for name, port in ports:
            if name not in types:
                # Where the input is meant to be invalid, a mismatch may be the point.
                followed = groups.get(port.group) if setting.valid or port.fixed_dtype else None
                forced = not setting.valid and len(steps) == 1 and port.dtypes == operator.dtypes
                types[name] = followed or (
                    setting.dtype if forced else _default(port, operator, setting.dtype)
                )
        try:
            given = [types.get(name) for name in node.inputs]
            if operator.needs_trial(given, node.attrs):
                _try(steps[: place + 1], {x: t for x, t in types.items() if x not in computed}, stand_in)
            results = operator.output_dtypes(given, node.attrs, len(node.outputs))
        except InvalidInput as error:
            if setting.valid:
                raise item.mistake(f"{node.op}: {error}") from None
            results = ()
        for index, name in enumerate(node.outputs):
            if name:
                types[name] = results[index] if index < len(results) else setting.dtype


def _try(
    steps: Sequence[WrittenNode], inputs: Mapping[str, str], stand_in: Callable[[str, str], Array]
) -> None:
    """The last operator remembers what it returns. Whatever is wrong shows again when the case is run."""
    nodes = needed_for([step.node for step in steps], steps[-1].node.outputs)
    with contextlib.suppress(Exception):
        arrays = {x: stand_in(x, inputs[x]) for node in nodes for x in node.inputs if x in inputs}
        Sketch().run(Program(nodes, arrays, constants={}, outputs=()))


def _default(port: Port, operator: Operator, dtype: str) -> str:
    if fixed := port.fixed_dtype:
        # The case's dtype is for this port if the operator has no freer one.
        return dtype if dtype in port.dtypes and port.dtypes == operator.dtypes else fixed
    return dtype if dtype in port.dtypes or dtype not in operator.dtypes else sensible(port.dtypes)
