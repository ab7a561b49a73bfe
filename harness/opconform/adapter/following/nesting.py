"""What lies inside containers, objects and functions, each under a name such as `cache.layers[0].keys`."""

import contextlib
import copy
import dataclasses
import functools
import sys
import sysconfig
from collections import UserDict, deque
from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from types import CodeType, FunctionType, MemberDescriptorType, MethodType, ModuleType, SimpleNamespace
from typing import Any

Parts = Mapping[Any, Any]
SEQUENCES = (tuple, list, deque)
_ATOMS = (int, float, str, bytes, type(None), type, ModuleType, Enum)
# What their objects hold is no state of a computation, and leads to everything else in the process.
_MACHINERY = (sys.stdlib_module_names - {"argparse"}) | {
    "_pytest",
    "pluggy",
    "triton",
    "numpy",
    "jax",
    "opconform",
}
INSTALLED = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})


def parts_of(value: Any, framework: Any) -> Parts | None:
    """Of a container or an object. None for anything else, tensors and functions included."""
    if isinstance(value, _ATOMS) or framework.is_tensor(value):
        return None
    if isinstance(value, SEQUENCES):
        return dict(enumerate(value))
    if isinstance(value, Mapping):
        return value
    if framework.is_module(value):
        parts: Parts = framework.module_parts(value)
        return parts
    package = str(type(value).__module__).partition(".")[0]
    if (package in _MACHINERY and not isinstance(value, SimpleNamespace)) or framework.is_machinery(value):
        return None
    return attributes_of(value) if hasattr(value, "__dict__") or _slots(type(value)) else None


def attributes_of(value: Any) -> dict[str, Any]:
    found = dict(getattr(value, "__dict__", {}))
    for slot in _slots(type(value)):
        with contextlib.suppress(AttributeError):  # it is not set
            found[slot.__name__] = slot.__get__(value)
    return found


def set_attribute(value: Any, name: Any, part: Any) -> None:
    """Past properties and `__setattr__`, as a frozen object needs."""
    if slot := next((each for each in _slots(type(value)) if each.__name__ == name), None):
        slot.__set__(value, part)
    else:
        vars(value)[name] = part


def _slots(kind: type) -> list[Any]:
    classes = (each for each in kind.__mro__ if "__slots__" in vars(each))
    return [
        slot for each in classes for slot in vars(each).values() if isinstance(slot, MemberDescriptorType)
    ]


def variables_of(function: Any) -> Parts | None:
    """What a function brings with it. The globals of an installed library's functions are left out."""
    if isinstance(function, functools.partial):
        return {"func": function.func, "args": function.args, **function.keywords}
    if isinstance(function, MethodType):
        return {"self": function.__self__, "func": function.__func__}
    if not isinstance(function, FunctionType):
        return None
    code, found = function.__code__, dict[str, Any]()
    package = function.__globals__.get("__name__", "").partition(".")[0]
    if package not in _MACHINERY and not code.co_filename.startswith(INSTALLED):
        found |= {name: function.__globals__[name] for name in _names(code) if name in function.__globals__}
    found |= zip(code.co_varnames[: code.co_argcount][::-1], (function.__defaults__ or ())[::-1])
    found |= function.__kwdefaults__ or {}
    for name, cell in zip(code.co_freevars, function.__closure__ or ()):
        with contextlib.suppress(ValueError):  # it is not yet assigned
            found[name] = cell.cell_contents
    return found


def _names(code: CodeType) -> list[str]:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return [*code.co_names, *(name for each in inner for name in _names(each))]


def named_parts(name: str, parts: Parts, framework: Any) -> Iterator[tuple[str, Any]]:
    """A tensor as a key, as in an optimiser's state, is named by its position."""
    for position, (key, part) in enumerate(parts.items()):
        if isinstance(key, str):
            yield f"{name}.{key}" if name else key, part
        else:
            yield f"{name}[{position if framework.is_tensor(key) else key}]", part


def leaves(value: Any, name: str, framework: Any, within: tuple[int, ...] = ()) -> Iterator[tuple[str, Any]]:
    """All that has no parts. A module counts as such."""
    if framework.is_module(value) or (parts := parts_of(value, framework)) is None:
        yield name, value
    elif id(value) not in within:
        for inner, part in named_parts(name, parts, framework):
            yield from leaves(part, inner, framework, (*within, id(value)))


def mapped(change: Callable[[Any], Any], value: Any, framework: Any) -> Any:
    """A copy with `change` applied to each leaf, in which whatever was one object still is.

    Containers are always copied. Other objects may stand for something by their identity, so they are copied
    only if a leaf inside them changes.
    """
    made: dict[int, Any] = {}
    changed = functools.partial(_changed_once, change, made)

    def copied(value: Any) -> Any:
        if id(value) in made:
            return made[id(value)]
        if (parts := parts_of(value, framework)) is None:
            return changed(value)
        if isinstance(value, tuple):
            return getattr(value, "_make", type(value))([copied(part) for part in value])
        if not can_be_copied(value, parts, framework):
            return value
        is_container = isinstance(value, (*SEQUENCES, Mapping)) or dataclasses.is_dataclass(value)
        if not is_container and all(changed(x) is x for _, x in leaves(value, "", framework)):
            return value
        twin = made[id(value)] = _blank_like(value)
        for key, part in parts.items():
            if isinstance(twin, (*SEQUENCES, Mapping)):
                twin[changed(key) if framework.is_tensor(key) else key] = copied(part)  # type: ignore[index]
            else:
                set_attribute(twin, key, copied(part))
        return twin

    return copied(value)


def _changed_once(change: Callable[[Any], Any], made: dict[int, Any], leaf: Any) -> Any:
    if isinstance(leaf, _ATOMS):
        return leaf
    if id(leaf) not in made:
        made[id(leaf)] = change(leaf)
    return made[id(leaf)]


def can_be_copied(value: Any, parts: Parts, framework: Any) -> bool:
    """Not what owns something outside Python, nor what holds functions that may lead back to the original."""
    if isinstance(value, (*SEQUENCES, Mapping, SimpleNamespace)):
        return True
    if framework.is_module(value) or hasattr(value, "__del__"):
        return False
    if any(isinstance(x, MethodType) or getattr(x, "__closure__", None) for x in parts.values()):
        return False
    try:
        object.__new__(type(value))
    except TypeError:
        return False
    return True


def _blank_like(value: Any) -> Any:
    if isinstance(value, list | deque):
        return copy.copy(value)
    if isinstance(value, dict | UserDict):
        (twin := copy.copy(value)).clear()
        return twin
    if isinstance(value, Mapping):
        return {}
    return copy.copy(value) if isinstance(value, SimpleNamespace) else object.__new__(type(value))
