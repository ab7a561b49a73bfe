"""Tensors inside tuples, lists, mappings and dataclasses, each under a name such as `state[0]`."""

import copy
import dataclasses
from collections.abc import Callable, Iterator, Mapping
from typing import Any


def leaves(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    """All that is not itself a container."""
    if (parts := _parts(value)) is None:
        yield name, value
    for key, part in (parts or {}).items():
        yield from leaves(part, f"{name}[{key}]" if isinstance(key, int) else f"{name}.{key}")


def mapped(change: Callable[[Any], Any], value: Any) -> Any:
    """A like container, with `change` applied to each leaf."""
    if (parts := _parts(value)) is None:
        return change(value)
    changed = {key: mapped(change, part) for key, part in parts.items()}
    if isinstance(value, tuple | list):
        return getattr(value, "_make", type(value))(list(changed.values()))
    if not isinstance(value, dict) and isinstance(value, Mapping):
        return changed
    twin = copy.copy(value)
    for key, part in changed.items():
        if isinstance(twin, dict):
            twin[key] = part
        else:
            object.__setattr__(twin, key, part)  # it may be frozen
    return twin


def _parts(value: Any) -> Mapping[Any, Any] | None:
    if isinstance(value, tuple | list):
        return dict(enumerate(value))
    if isinstance(value, Mapping):
        return value
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return None
