"""From a user's reference and its arguments to a program."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.answer.solve import with_types
from opconform.casefile.draw import drawn
from opconform.casefile.model import STANDARD_NORMAL
from opconform.dtypes import Array
from opconform.frontends.conforms.arguments import Arguments, outputs_in, updated_name
from opconform.model.graph import Node, Program, TensorType
from opconform.model.suggest import did_you_mean
from opconform.ops import Operator
from opconform.ops.core import InvalidInput, Tensor, op
from opconform.ops.core.followed import FOLLOWED
from opconform.reference.following import Notebook

__tracebackhide__ = True


@dataclass(frozen=True)
class Followed:
    program: Program
    returned: tuple[str, ...]  # the outputs that are no update of an argument
    updates: Mapping[str, str] = field(default_factory=dict)  # output -> the input that it replaces
    captured: Mapping[str, Any] = field(default_factory=dict)  # inputs that are no argument, as parameters
    remarks: tuple[str, ...] = ()
    unjudged: tuple[str, ...] = ()  # outputs that are Python floats
    # torch's own outputs. While they live, a kernel that writes nothing cannot get their memory.
    eager: Mapping[str, Any] = field(default_factory=dict)

    def backward(self, wrt: Sequence[str], seed: int, order: int) -> Program | None:
        sources = tuple(y for y in self.returned if self.program.types[y].dtype in dtypes.FLOATS)
        if not (wrt and sources):
            return None
        program = replace(self.program, wrt=tuple(wrt), sources=sources, order=order)
        # They are drawn under the names that they would have in a saved case.
        upstream = {
            name: drawn(
                (seed, 0, name.replace(f"({like})", f"({identifier(like)})"), 0),
                STANDARD_NORMAL,
                program.types[like],
            )
            for name, like in program.seeded.items()
        }
        return with_types(replace(program, inputs={**program.inputs, **upstream}), program.types)


def identifier(name: str) -> str:
    """As a saved case spells it."""
    return "".join(c if c.isascii() and c.isalnum() else "_" for c in name).strip("_")


def follow_function(reference: Any, arguments: Arguments) -> Followed:
    torch, notebook = arguments.framework, Notebook()
    names = {id(x): name for name, x in arguments.parameters(reference).items()}
    captured: dict[str, Any] = {}

    def capture(tensor: Any) -> Tensor:
        captured[name := names.get(id(tensor), f"captured tensor {len(captured) + 1}")] = tensor
        return notebook.given(name, torch.array(tensor).copy())

    follower = torch.Follower(notebook, capture)
    copies = {name: torch.apart(x) for name, x in arguments.tensors.items()}
    for name, x in copies.items():
        follower.enter(x, notebook.given(name, torch.array(arguments.tensors[name])), torch.wants_gradient(x))
    args, kwargs = arguments.with_tensors(copies)
    before = {**dict(arguments.tensors_in(args, kwargs)), **captured}
    try:
        outputs = outputs_in(follower.call(lambda: reference(*args, **kwargs)))
        unjudged = tuple(name for name, y in outputs.items() if isinstance(y, float))
        outputs = {name: y for name, y in outputs.items() if torch.is_tensor(y) or isinstance(y, int)}
        changed = {
            name: x
            for name, x in {**dict(arguments.tensors_in(args, kwargs)), **captured}.items()
            if x is not {**before, **captured}.get(name)
            or (name in notebook.inputs and follower.has_written(x))
        }
        eager = outputs | {updated_name(name): x for name, x in changed.items()}
        values = [
            follower.result(y) if torch.is_tensor(y) else notebook.constant(y, dtypes.name_of(np.asarray(y)))
            for y in eager.values()
        ]
        eager |= {updated_name(name): torch.apart(x) for name, x in changed.items() if name in captured}
    finally:
        for name in (name for name, x in captured.items() if follower.has_written(x)):
            torch.overwrite(captured[name], notebook.inputs[name])
    if not values or not notebook.inputs:
        lacking = "neither returns a tensor nor updates one" if notebook.inputs else "reads no torch tensor"
        raise ValueError(f"there is nothing to judge: the reference {lacking}")
    inner = notebook.program(values)
    node = Node(FOLLOWED.name, tuple(inner.inputs), tuple(eager), {"program": inner})
    program = Program((node,), inner.inputs, {}, node.outputs, types=_types(inner, dict(zip(eager, values))))
    updates = {updated_name(name): name for name in changed}
    return Followed(program, tuple(outputs), updates, captured, tuple(notebook.remarks), unjudged, eager)


def follow_operator(operator: Operator, arguments: Arguments, count: int) -> Followed:
    """`count` is the number of outputs. The arguments after `args` are its attributes."""
    for name in arguments.kwargs.keys() - (known := operator.signature().attributes).keys():
        raise ValueError(f"{operator.name} has no attribute {name}{did_you_mean(name, known)}")
    notebook = Notebook()
    inputs = {
        name: notebook.given(name, arguments.framework.array(x)) for name, x in arguments.tensors.items()
    }
    if not inputs:
        raise ValueError("there is nothing to judge: no argument is a NumPy array or a torch tensor")
    try:
        values = getattr(op, operator.name)(
            *arguments.with_tensors(inputs)[0], outputs=count, **arguments.kwargs
        )
    except (ValueError, IndexError) as error:
        raise InvalidInput(f"{operator.name}: {error}") from None
    inner = notebook.program(values)
    names = ("output",) if count == 1 else tuple(f"output[{index}]" for index in range(count))
    (node,) = inner.nodes
    node = replace(node, outputs=(*names, *[""] * (len(node.outputs) - count)))
    constants = {
        name: dtypes.convert(array, inner.types[name].dtype) for name, array in inner.constants.items()
    }
    return Followed(
        Program((node,), inner.inputs, constants, names, types=_types(inner, dict(zip(names, values)))), names
    )


def _types(inner: Program, outputs: Mapping[str, Tensor]) -> dict[str, TensorType]:
    given: Mapping[str, Array] = inner.inputs
    return {name: inner.types[name] for name in given} | {
        n: TensorType(y.dtype, y.shape) for n, y in outputs.items()
    }
