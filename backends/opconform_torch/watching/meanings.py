"""What an ATen call should have given, as a function that can be followed without that call's own kernel.

Most calls are their own meaning, since the follower has a rule for them. One that it only meets in another
form is written out in `formulas.py`. A backward kernel means the gradient of its forward operation.
"""

import functools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F

from opconform import CannotFollow, Precision
from opconform_torch import gpus
from opconform_torch.following.operation import tensors_in
from opconform_torch.watching.formulas import FORMULAS

Given = Mapping[str, Any]
aten = torch.ops.aten
_UPSTREAM = ("grad_output", "grad_out", "grad_out_", "grad")


class Recorded(NamedTuple):
    """One call, with copies on the host."""

    func: Any
    before: Given  # its arguments, by the schema's names
    after: Given
    returned: Any
    written: frozenset[str]  # the arguments that it may change
    allowed: Precision  # by torch's settings
    device: torch.device
    epsilons: frozenset[float]  # that the program's forward calls have had


class Call(NamedTuple):
    """`meaning(**tensors)` should give `returned`, and leave them as they are `after`."""

    name: str
    meaning: Callable[..., Any]
    tensors: Given
    returned: Any  # nested as the meaning's results, with None for what was not given
    after: Given
    written: frozenset[str]
    precision: Precision
    device: str
    is_pointwise: bool
    kernel: Callable[..., Any]  # that makes the same call again
    # Of a backward kernel. `returned` is then what it was given of the forward pass's results.
    upstream: Any = None
    gradients: Given | None = None


class _Gradient(NamedTuple):
    forward: Callable[..., Any]
    given: Given  # its arguments
    gradients: Given  # what the backward kernel has returned for each
    saved: tuple[Any, ...] = (None,)  # for each of its results, what that kernel was given


def call_of(call: Recorded) -> Call:
    """Raises CannotFollow."""
    name, given = call.func.overloadpacket.__name__, _with_defaults(call.func, call.before)
    precision = Precision(**{**vars(call.allowed), "hardware": gpus.hardware_of(call.device)})
    about = precision, str(call.device), torch.Tag.pointwise in call.func.tags
    if name not in FORMULAS and (gradient := _as_a_gradient(name, given, call)):
        gradients = {_plain(x): g for x, g in gradient.gradients.items() if g is not None and g.numel()}
        meaning, tensors = _bound(gradient.forward, gradient.given)
        tensors = {x: t.clone().requires_grad_() if x in gradients else t for x, t in tensors.items()}
        upstream = (next(given[x] for x in _UPSTREAM if x in given), *[None] * (len(gradient.saved) - 1))
        return Call(
            f"aten.{name}",
            meaning,
            tensors,
            gradient.saved,
            {},
            frozenset(),
            *about,
            meaning,
            upstream,
            gradients,
        )
    if (
        not tensors_in(given)
        and name not in FORMULAS
        and torch.Tag.nondeterministic_seeded not in call.func.tags
    ):
        raise CannotFollow("opconform has no meaning for it but torch's own result")
    kernel, tensors = _bound(functools.partial(_itself, name, call.func._overloadname), call.before)
    meaning, returned = kernel, None if call.func._schema.is_mutable else call.returned
    if name.startswith("_scaled_dot_product_") and "query" in given:
        meaning, tensors = _bound(_attention, _attentions(given))
        returned = call.returned[0]
    elif name in FORMULAS and not call.func._schema.is_mutable:
        formula, shown = FORMULAS[name]
        first = tensors_in(returned)[0]
        given = {**given, "result": (first.dtype, tuple(first.shape))}
        meaning, tensors = _bound(formula, given if tensors else {**given, "self": torch.zeros(())})
        returned = shown(returned, given) if shown else returned
    elif not tensors:  # a draw, which needs some input to be followed
        meaning, tensors = functools.partial(_ignoring_input, meaning), {"input": torch.zeros(())}
    after = {_plain(x): value for x, value in call.after.items() if _plain(x) in tensors}
    return Call(
        f"aten.{name}",
        meaning,
        tensors,
        returned,
        after,
        frozenset(map(_plain, call.written)),
        *about,
        kernel,
    )


def _with_defaults(func: Any, given: Given) -> dict[str, Any]:
    return {each.name: given.get(each.name, each.default_value) for each in func._schema.arguments}


def _plain(name: str) -> str:
    return "input" if name == "self" else name


def _bound(function: Callable[..., Any], given: Given) -> tuple[Callable[..., Any], dict[str, Any]]:
    """A function of the tensors alone, and those."""
    tensors = {_plain(name): x for name, x in given.items() if tensors_in(x)}
    settings = {_plain(name): x for name, x in given.items() if _plain(name) not in tensors}
    return functools.partial(function, **settings), tensors


def _itself(name: str, overload: str, /, **given: Any) -> Any:
    """One that works in place returns its operand, which is judged as that."""
    func = getattr(getattr(aten, name), overload)
    named = {
        each.name: given[_plain(each.name)] for each in func._schema.arguments if _plain(each.name) in given
    }
    returned = func(**named)
    return None if func._schema.is_mutable else returned


def _ignoring_input(function: Callable[[], Any], /, input: torch.Tensor) -> Any:
    return function()


def _as_a_gradient(name: str, given: Given, call: Recorded) -> _Gradient | None:
    if not name.endswith("_backward") or call.func._schema.is_mutable:
        return None
    found = list(call.returned) if isinstance(call.returned, tuple) else [call.returned]
    for place, is_wanted in enumerate(given.get("output_mask") or ()):
        found[place] = found[place] if is_wanted else None
    if name.startswith("_scaled_dot_product_"):
        gradients = dict(zip(("query", "key", "value", "mask"), found))
        return _Gradient(_attention, _attentions(given), gradients, (given["out"],))
    if name == "convolution_backward":
        bias = None if found[2] is None else torch.zeros_like(found[2])
        own = {**given, "bias": bias}
        return _Gradient(*_forward("convolution", own), dict(zip(("input", "weight", "bias"), found)))
    if name.endswith("_norm_backward"):
        return _of_a_norm(name, given, found, call.epsilons)
    # Where the forward operation's arguments are all among its own, they say what it means.
    forward = name.removesuffix("_backward")
    if (
        len(found) == 1
        and "self" in given
        and hasattr(aten, forward)
        and hasattr(getattr(aten, forward), "default")
    ):
        names = [each.name for each in getattr(aten, forward).default._schema.arguments]
        if given.keys() >= set(names) and not given.get("self_is_result"):
            return _Gradient(*_forward(forward, given), {"self": found[0]})
    return None


def _forward(name: str, given: Given) -> tuple[Callable[..., Any], Given]:
    own = {each.name: given[each.name] for each in getattr(aten, name).default._schema.arguments}
    return functools.partial(_itself, name, "default"), own


def _of_a_norm(name: str, given: Given, found: list[Any], epsilons: frozenset[float]) -> _Gradient | None:
    """A weight that is absent is ones, and the bias changes no gradient."""
    x, gradients = given["input"], dict(zip(("input", "weight", "bias"), found))
    like = next((each for each in (given.get("weight"), *found[1:]) if each is not None), None)
    weight = given.get("weight") if given.get("weight") is not None or like is None else torch.ones_like(like)
    own = {**given, "weight": weight, "bias": None if like is None else torch.zeros_like(like)}
    if "batch_norm" in name:
        is_training = given.get("train", given.get("update", True))
        own |= {"training": is_training, "momentum": 0.0, "eps": given.get("eps", given.get("epsilon"))}
        own |= {"running_mean": None, "running_var": None} if is_training else {}
        inverse = given.get("save_invstd", given.get("save_var"))
        saved = (None, given["save_mean"], inverse) if is_training else (None, None, None)
        return _Gradient(*_forward("native_batch_norm", own), gradients, saved)
    if name in ("native_layer_norm_backward", "native_group_norm_backward"):
        own["eps"] = _epsilon(x, given["rstd"], epsilons, centres=True)
        saved = None, given["mean"], given["rstd"]
        return _Gradient(*_forward(name.removesuffix("_backward"), own), gradients, saved)
    if name == "_fused_rms_norm_backward":
        own["eps"] = _epsilon(x, given["rstd"], epsilons, centres=False)
        return _Gradient(*_forward("rms_norm", own), gradients)
    return None


def _epsilon(x: torch.Tensor, inverse: torch.Tensor, seen: frozenset[float], centres: bool) -> float:
    """A backward kernel is not told it, but the row with the least variance shows it."""
    rows, inverse = x.double().reshape(inverse.numel(), -1), inverse.double().reshape(-1)
    row = rows[inverse.argmax()]
    shown = float(inverse.max() ** -2 - (row - row.mean() if centres else row).square().mean())
    return min(seen, key=lambda eps: abs(eps - shown), default=max(shown, 0.0))


def _attentions(given: Given) -> dict[str, Any]:
    if given.get("dropout_p"):
        raise CannotFollow("it draws a dropout mask that it does not show")
    own = {name: given.get(name) for name in ("query", "key", "value", "is_causal", "scale")}
    return {**own, "mask": given.get("attn_mask", given.get("attn_bias"))}


def _attention(query: Any, key: Any, value: Any, mask: Any, is_causal: bool, scale: float | None) -> Any:
    is_grouped = key.shape[-3] != query.shape[-3]
    return F.scaled_dot_product_attention(
        query, key, value, mask, is_causal=bool(is_causal), scale=scale, enable_gqa=is_grouped
    )
