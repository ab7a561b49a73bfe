"""The built-in cases, by operator."""

import functools

from opconform import ops
from opconform.casefile.load import builtin_suite, load

MEANINGS = [
    operator for name in ops.names() for operator in ops.meanings(name) if operator.family != "custom"
]


def label(operator):
    return operator.name if operator is ops.lookup(operator.name) else f"{operator.name}-{operator.until}"


@functools.cache
def _cases_in_file_of(name):
    path = builtin_suite() / f"{name}.yaml"
    return load([path]) if path.exists() else []


def cases_of(operator):
    """The valid single-node cases in the operator's own file that have this meaning of it."""
    return [
        case
        for case in _cases_in_file_of(operator.name)
        if case.op == operator.name and case.raises is None and case.nodes[0].opset in operator.opsets
    ]
