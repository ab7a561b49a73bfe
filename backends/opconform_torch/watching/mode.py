"""The dispatch mode. It runs every call as it came, and hands copies of a few to whoever judges them."""

import contextlib
import functools
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import torch
from torch.utils._pytree import tree_map

from opconform_torch import gpus
from opconform_torch.following.operation import tensors_in
from opconform_torch.following.widening import Mode
from opconform_torch.objects import has_values, is_wrapper
from opconform_torch.watching.meanings import Call, Recorded, call_of
from opconform_torch.watching.paths import Paths

_PLACES = 3  # modules in which calls that are alike are judged
_MOST_KINDS = 96  # of one operator's calls, after which sizes count only by their power of two
_LARGE = 1 << 20  # elements, from which on a kind is judged in one place
_PLAIN = (int, str, torch.dtype)
_NOT_COMPUTING = (
    "empty",
    "new_empty",
    "resize",
    "set_",
    "_unsafe_view",
    "lift",
    "_local_scalar",
    "sym_",
    "is_",
)


@dataclass
class Kind:
    """Of the calls that have one operator, and the same dtypes, sizes, strides and settings."""

    name: str
    count: int = 0
    next_look: int = 1  # the count at which it is looked at again
    places: set[str] = field(default_factory=set)  # where it was judged on telling operands
    tries: int = 0
    is_judged: bool = False
    why_not: str = ""


class _Operator(NamedTuple):
    func: Any
    settings: Sequence[int] | None  # the places of floats such as an epsilon; None if it computes nothing
    kinds: dict[Hashable, Kind]


class Watcher(Mode):
    """`judge` returns why it has no verdict, or nothing. It must not raise."""

    def __init__(self, judge: Callable[[Callable[[], Call], str, str], str]) -> None:
        """It is given what makes the call's meaning, the direction and the module's path."""
        super().__init__()
        self._judge, self._paths = judge, Paths()
        self.kinds: list[Kind] = []
        self._operators: dict[int, _Operator] = {}
        self._epsilons: set[float] = set()

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        with self._paths.followed(), self.applied():
            yield

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        """Most calls only pass through, so this is written for speed."""
        if types and any(map(is_wrapper, types)):
            return NotImplemented  # it comes back as operations on the tensors inside
        if (operator := self._operators.get(id(func))) is None:
            operator = self._operators[id(func)] = _Operator(func, _settings_of(func), {})
        if operator.settings is not None:
            given = (*args, *kwargs.values()) if kwargs else args
            key = _exactly(given, operator.settings)
            kind = operator.kinds.get(key) or self._new_kind(operator, key, given)
            kind.count += 1
            if kind.count >= kind.next_look:
                with torch._C.DisableTorchFunction():
                    return self._looked_at(kind, func, args, kwargs or {})
        return func._op(*args, **kwargs) if kwargs else func._op(*args)

    def _new_kind(self, operator: _Operator, key: Hashable, given: Sequence[Any]) -> Kind:
        if len(operator.kinds) >= _MOST_KINDS:  # as a growing cache has them
            key = None, _roughly(given)
        if key not in operator.kinds:
            operator.kinds[key] = Kind(str(operator.func.overloadpacket))
            self.kinds.append(operator.kinds[key])
        return operator.kinds[key]

    def _looked_at(self, kind: Kind, func: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        given = {**dict(zip((each.name for each in func._schema.arguments), args)), **kwargs}
        if isinstance(given.get("eps"), float):
            self._epsilons.add(given["eps"])
        if obstacle := _obstacle(func, operands := tensors_in(given)):
            kind.why_not, kind.next_look = obstacle, 2**62
            return func(*args, **kwargs)
        (direction, path), chosen = self._paths.now(), _chosen(kind.name, given)
        given = {name: _among(x, chosen, name) for name, x in given.items()}
        # Zeros show little, and are all that an optimiser's state holds in its first step.
        is_telling = all(
            x.any()
            for x in tensors_in(given)
            if x.numel() > 1 and x.dtype.is_floating_point and x.itemsize > 1
        )
        if path in kind.places or (kind.tries and not is_telling):
            kind.next_look = 2 * kind.count
            return func(*args, **kwargs)
        before = tree_map(_on_the_host, given)
        returned = func(*args, **kwargs)
        recorded = Recorded(
            func,
            before,
            tree_map(_on_the_host, given),
            tree_map(_on_the_host, _among(returned, chosen)),
            frozenset(name for name, x in given.items() if _is_written(func, name, given)),
            gpus.allowed(_plain_name(kind.name), operands, given),
            operands[0].device if operands else torch.device("cpu"),
            frozenset(self._epsilons),
        )
        why_not = self._judge(functools.partial(call_of, recorded), direction, path)
        kind.is_judged, kind.why_not, kind.tries = kind.is_judged or not why_not, why_not, kind.tries + 1
        if is_telling and not why_not:
            kind.places.add(path)
        is_large = any(x.numel() > _LARGE for x in tensors_in((given, returned)))
        is_done = kind.tries >= _PLACES or (kind.places and (is_large or not path))
        kind.next_look = 2**62 if is_done else kind.count + 1
        return returned


def _settings_of(func: Any) -> list[int] | None:
    """A `Scalar` is no setting: an optimiser's change with every step."""
    schema, name = func._schema, func.overloadpacket.__name__
    has_tensor = any("Tensor" in str(each.type) for each in schema.returns) or schema.is_mutable
    is_idle = func.is_view or torch.Tag.inplace_view in func.tags or name.startswith(_NOT_COMPUTING)
    if is_idle or not has_tensor or func.namespace in ("profiler", "prim"):
        return None
    return [
        place
        for place, each in enumerate(schema.arguments)
        if str(each.type) == "float" and not each.kwarg_only
    ]


def _exactly(given: Sequence[Any], settings: Sequence[int] = ()) -> Hashable:
    key: list[Any] = []
    for x in given:
        if isinstance(x, torch.Tensor):
            try:
                key += x.dtype, x.shape, x.stride(), x.is_cpu
            except RuntimeError:  # it is nested or sparse
                key.append(x.layout)
        elif type(x) is list:
            key.append(_exactly(x))
        else:
            key.append(x if isinstance(x, _PLAIN) else type(x))
    if settings:
        key += (given[place] for place in settings if place < len(given))
    return tuple(key)


def _roughly(given: Sequence[Any]) -> Hashable:
    def of(x: Any) -> Any:
        if isinstance(x, torch.Tensor) and not x.is_nested:
            return x.dtype, x.is_cpu, *(size.bit_length() for size in x.shape)
        if isinstance(x, list):
            return len(x).bit_length(), _roughly(x[:1])
        return x if isinstance(x, bool | str | torch.dtype) else type(x)

    return tuple(map(of, given))


def _obstacle(func: Any, operands: Sequence[torch.Tensor]) -> str:
    if func.namespace != "aten":  # to run it again might be to send or to write something again
        return "it is none of torch's own operators"
    if torch.Tag.dynamic_output_shape in func.tags and func.overloadpacket.__name__ != "index":
        return "opconform has no meaning for it but torch's own result"
    if "as_strided" in func.name():
        return "it depends on where its operand lies in memory"
    if not all(map(has_values, operands)):
        return "it is on sparse, nested or meta tensors, or on a dtype that opconform lacks"
    return ""


def _is_written(func: Any, name: str, given: Mapping[str, Any]) -> bool:
    """By the schema, or since it shares memory with an operand that is."""
    written = [each.name for each in func._schema.arguments if each.alias_info and each.alias_info.is_write]
    storages = {x.untyped_storage()._cdata for x in tensors_in([given.get(each) for each in written])}
    return any(x.untyped_storage()._cdata in storages for x in tensors_in(given[name]))


def _chosen(name: str, given: Mapping[str, Any]) -> list[int] | None:
    """Of an operation that does the same to each tensor of a list: the places that are judged."""
    if not name.startswith(("aten._foreach_", "aten._fused_adam", "aten._fused_sgd", "aten._fused_adagrad")):
        return None
    sizes = [x.numel() for x in given["self"]]
    order = sorted(range(len(sizes)), key=sizes.__getitem__)
    moderate = [place for place in order if sizes[place] <= _LARGE] or order[:1]
    return sorted({moderate[0], moderate[-1], min(moderate), max(moderate)})


def _among(x: Any, chosen: list[int] | None, name: str = "") -> Any:
    if chosen is not None and name == "scalars" and isinstance(x, torch.Tensor):
        return x[chosen]
    return [x[place] for place in chosen] if chosen is not None and isinstance(x, list | tuple) and x else x


def _plain_name(name: str) -> str:
    """As the settings of a GPU know it."""
    name = name.removeprefix("aten.").removesuffix("_backward")
    return "scaled_dot_product_attention" if name.startswith("_scaled_dot_product") else name


def _on_the_host(x: Any) -> Any:
    if isinstance(x, torch.Tensor):
        return x.detach().to("cpu", copy=True).resolve_conj().resolve_neg()
    if isinstance(x, torch.Generator):
        return None  # the meaning draws its own numbers
    return torch.device("cpu") if isinstance(x, torch.device) else x
