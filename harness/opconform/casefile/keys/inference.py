"""The dtype of every value in a graph, found without evaluating it."""

from collections.abc import Sequence

from opconform.casefile.keys.nodes import Setting, WrittenNode
from opconform.ops import Operator
from opconform.ops.core.signature import Port
from opconform.ops.core.validation import InvalidInput


def sensible(taken: Sequence[str]) -> str:
    """The dtype to use where the case's is not among those `taken`."""
    return next((dtype for dtype in ("float32", "int64", "int32") if dtype in taken), taken[0])


def infer(steps: Sequence[WrittenNode], types: dict[str, str], setting: Setting) -> None:
    """Add to `types` the outputs of `steps`, and each input that they are the first to consume."""
    for node, operator, item in steps:
        signature = operator.signature()
        ports = [(name, signature.input_at(index)) for index, name in enumerate(node.inputs) if name]
        groups = {port.group: types[name] for name, port in ports if name in types}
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
            results = operator.output_dtypes(given, node.attrs, len(node.outputs))
        except InvalidInput as error:
            if setting.valid:
                raise item.mistake(f"{node.op}: {error}") from None
            results = ()
        for index, name in enumerate(node.outputs):
            if name:
                types[name] = results[index] if index < len(results) else setting.dtype


def _default(port: Port, operator: Operator, dtype: str) -> str:
    if fixed := port.fixed_dtype:
        # The case's dtype is for this port if the operator has no freer one.
        return dtype if dtype in port.dtypes and port.dtypes == operator.dtypes else fixed
    return dtype if dtype in port.dtypes or dtype not in operator.dtypes else sensible(port.dtypes)
