"""`traced`: a torch function as an operator."""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from opconform import dtypes
from opconform.adapter.following.framework import torch_functions
from opconform.adapter.following.nesting import leaves
from opconform.common.graph import Program
from opconform.dtypes import Array
from opconform.ops.core import InvalidInput, Tensor, catalogue
from opconform.ops.core.validation import CannotFollow
from opconform.ops.users.followed import replayed
from opconform.reference.following import Notebook

F = TypeVar("F", bound=Callable[..., Any])


def traced(name: str, *, outputs: Sequence[str] = ("y",)) -> Callable[[F], F]:
    """Define an operator by a torch function. Its dtypes, bound and gradient follow from what that does.

    Positional parameters are its inputs, and keyword-only ones its attributes. So is a positional one whose
    default is a number, a flag or a text.
    """

    def register(function: F) -> F:
        original = inspect.signature(torch_functions().signature_source(function))
        inputs = [p for p in original.parameters.values() if not _is_attribute(p)]
        attributes = [
            p.replace(kind=p.KEYWORD_ONLY) for p in original.parameters.values() if _is_attribute(p)
        ]

        def call(*tensors: Any, **attrs: Any) -> Any:
            if inputs and inputs[-1].kind is inputs[-1].VAR_POSITIONAL:
                return function(*tensors, **attrs)
            given = {**dict(zip((p.name for p in inputs), tensors)), **attrs}
            bound = inspect.BoundArguments(original, {key: given[key] for key in original.parameters})
            return function(*bound.args, **bound.kwargs)

        def definition(*operands: Tensor | None, **attrs: Any) -> list[Tensor]:
            return _followed(functools.partial(call, **attrs), operands, len(outputs))

        definition.__signature__ = inspect.Signature([*inputs, *attributes])  # type: ignore[attr-defined]
        definition.__module__ = getattr(function, "__module__", None) or "__main__"
        catalogue.composite(
            name,
            outputs=tuple(outputs),
            family="custom",
            is_followed=True,
            settled_dtypes=lambda natural, given: natural,
        )(definition)
        return function

    return register


def _is_attribute(parameter: inspect.Parameter) -> bool:
    return parameter.kind >= parameter.KEYWORD_ONLY or isinstance(parameter.default, int | float | str)


def _followed(call: Callable[..., Any], operands: Sequence[Tensor | None], count: int) -> list[Tensor]:
    """It is followed anew for each set of values, since it may branch on them."""
    torch = torch_functions()
    generators = torch.Generators()

    def attempt(rankings: Mapping[int, Array], outside: Any) -> tuple[Notebook, list[Tensor]]:
        notebook = Notebook(rankings)

        def captured(tensor: Any) -> Tensor:
            return notebook.constant(array := torch.array(tensor).copy(), dtypes.name_of(array))

        follower, tensors = torch.Follower(notebook, captured, outside, generators), []
        for index, x in enumerate(operands):
            tensors.append(None if x is None else torch.tensor(dtypes.convert(x.array, x.dtype).copy()))
            if x is not None:
                follower.give(tensors[-1], notebook.given(f"input {index}", torch.array(tensors[-1]).copy()))
        try:
            with generators.rewound():
                returned = follower.call(lambda: call(*tensors))
        except (RuntimeError, AssertionError, IndexError) as error:
            raise InvalidInput(str(error).partition("\n")[0] or "an assertion of its own fails") from error
        if follower.obstacle_to_gradients:
            raise CannotFollow(follower.obstacle_to_gradients)
        return notebook, [follower.result(y) for _, y in leaves(returned, "", torch) if torch.is_tensor(y)]

    def program(rankings: Mapping[int, Array]) -> Program:
        notebook, results = torch.followed(functools.partial(attempt, rankings))
        if len(results) != count:
            raise InvalidInput(
                f"it returns {len(results)} tensors; name each in `outputs`, which has {count}"
            )
        found: Program = notebook.program(results)
        return found

    return replayed(*(x for x in operands if x is not None), program=program({}), again=program)
