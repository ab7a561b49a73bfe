"""ATen's operations, written in the catalogue's operators.

A rule takes the operation's first argument by position, and the others under their names in its schema. It
fits a call that sets nothing which it does not declare. It may also declare these keywords:

- `to`, `shape` and `device`, the result's dtype, shape and kind of device;
- `shapes`, those of all results, of which the operands that it writes come first;
- `common`, the dtype in which its first two operands meet;
- `notebook`, the evaluator;
- `first`, `given` and `results`: torch's own first argument, all its arguments by name, and its results;
- `replace`, which sets a tensor argument by name;
- `rerun`, which has torch do the operation on another first argument, and on others by name.

A rule with `**settings` fits whatever the call sets.

A float that the reference has read from a tensor may come as a float64 Tensor with no axes. A rule that
cannot take one raises TypeError.

It may return None to decline. What it returns need only have the right size, and is reshaped and cast.
"""

import functools
import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch

from opconform import Tensor, gather_tables
from opconform_torch.following.operation import real_dtype, tensors_in
from opconform_torch.following.rules import pairs
from opconform_torch.windows import Window

# They say where and how a result is stored, and not what it is.
_OF_STORAGE = {"dtype", "layout", "device", "pin_memory", "memory_format", "non_blocking", "out", "generator"}
_rules = functools.cache(lambda: gather_tables(__name__, "RULES"))
_parameters = functools.cache(lambda rule: inspect.signature(rule).parameters)


@dataclass(frozen=True)
class Fitted:
    name: str
    rule: Callable[..., Any]
    given: Mapping[str, Any]  # in the schema's order

    def values(
        self,
        results: Sequence[torch.Tensor],
        operand: Callable[[Any], Any],
        notebook: Any,
        replace: Callable[[torch.Tensor, Tensor], None],
    ) -> list[Tensor] | None:
        parameters, (first, *rest) = _parameters(self.rule), self.given.items()
        offered = {
            "to": lambda: real_dtype(results[0]),
            "common": lambda: str(torch.result_type(first[1], rest[0][1])).removeprefix("torch."),
            "shape": lambda: tuple(results[0].shape),
            "shapes": lambda: [tuple(y.shape) for y in results],
            "rerun": lambda: self._rerun,
            "device": lambda: results[0].device.type,
            "notebook": lambda: notebook,
            "first": lambda: first[1],
            "given": lambda: self.given,
            "results": lambda: results,
            "replace": lambda: lambda name, value: replace(self.given[name], value),
        }
        named = {name: operand(value) for name, value in rest if name in parameters}
        named |= {name: make() for name, make in offered.items() if name in parameters}
        is_complex = any(x.is_complex() for x in (*results, *tensors_in(self.given)))
        rule = pairs.on_pairs(self.name, self.rule) if is_complex else self.rule
        try:
            found = rule(operand(first[1]), **named)
        except (ValueError, OverflowError):  # ONNX lacks this dtype or form
            return None
        values = [
            y.joined() if isinstance(y, pairs.Pair) else y
            for y in (found if isinstance(found, tuple) else [found])
        ]
        shapes = [Window.of(y).shape for y in results]
        if found is None or [value.size for value in values] != list(map(math.prod, shapes)):
            return None
        return [value.reshape(shape).to(real_dtype(y)) for value, shape, y in zip(values, shapes, results)]

    def _rerun(self, first: Any, **others: Any) -> Any:
        _, *rest = self.given.items()
        kept = {name: value for name, value in rest if name != "out"}
        return getattr(torch.ops.aten, self.name)(first, **(kept | others))


def fitting(name: str, given: Mapping[str, Any], schema: Any) -> Fitted | None:
    """An operation that works in place has the rule of the one that does not."""
    name = name if name.endswith("__") else name.removesuffix("_")
    rule = _rules().get(name)
    if rule is None or not given or any(isinstance(value, complex) for value in given.values()):
        return None
    parameters = _parameters(rule)
    if "settings" in parameters:
        return Fitted(name, rule, given)
    for argument in schema.arguments[1:]:
        value = given.get(argument.name, argument.default_value)
        is_set = bool(tensors_in(value)) or value != argument.default_value
        if (
            is_set
            and argument.name not in parameters
            and argument.name not in _OF_STORAGE
            and not argument.is_out
        ):
            return None
    needed = [p.name for p in parameters.values() if p.default is p.empty and p.kind is not p.KEYWORD_ONLY]
    return Fitted(name, rule, given) if all(each in given for each in needed[1:]) else None


def simpler(name: str, given: Mapping[str, Any]) -> Callable[[], Any] | None:
    """The same call in other operations of torch's, where those are easier to follow."""
    if name.startswith("_foreach_") and hasattr(torch.ops.aten, plain := name.removeprefix("_foreach_")):
        return None if plain in ("norm", "max") else functools.partial(_one_by_one, plain, given)
    if name == "normal" and tensors_in([given.get("mean"), given.get("std")]) and "out" not in given:
        return functools.partial(_normal_around, **given)
    if name == "masked_select" and "out" not in given:
        return lambda: torch.Tensor.__getitem__(
            *torch.broadcast_tensors(given["self"], given["mask"])
        ).reshape(-1)
    indices = (
        given.get("indices") if name in ("index", "index_put", "index_put_", "_index_put_impl_") else None
    )
    if indices and any(i is not None and i.dtype in (torch.bool, torch.uint8) and i.ndim for i in indices):
        return lambda: getattr(torch.ops.aten, name)(*{**given, "indices": _positions(indices)}.values())
    return None


def _normal_around(mean: Any, std: Any = 1.0, generator: torch.Generator | None = None) -> torch.Tensor:
    """It has the numbers of torch's own, and as there no gradient."""
    like = tensors_in([mean, std])
    shape = torch.broadcast_shapes(*(x.shape for x in like))
    with torch.no_grad():
        return like[0].new_empty(shape).normal_(generator=generator) * std + mean


def _positions(indices: Sequence[torch.Tensor | None]) -> list[torch.Tensor | None]:
    is_mask = [i is not None and i.dtype in (torch.bool, torch.uint8) for i in indices]
    return [
        each
        for i, mask in zip(indices, is_mask)
        for each in (i.nonzero().unbind(1) if i is not None and mask else [i])
    ]


def _one_by_one(name: str, given: Mapping[str, Any]) -> list[torch.Tensor] | None:
    results = []
    for index in range(len(given["self"])):
        own = {key: value[index] if isinstance(value, list) else value for key, value in given.items()}
        named = {key: own.pop(key) for key in ("alpha", "value") if key in own}
        if name.startswith("addc") and "scalars" in own:
            scalars = own.pop("scalars")
            named["value"] = scalars[index].item() if isinstance(scalars, torch.Tensor) else scalars
        results.append(getattr(torch.ops.aten, name)(*own.values(), **named))
    return None if name.endswith("_") else results
