"""The torch calls that a program makes, as Python source."""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch.overrides import TorchFunctionMode, resolve_name

from opconform import EagerBackend, Program, Unsupported, dtypes
from opconform.dtypes import Array

_HEAD = """
import torch

VERSION = f"torch {{torch.__version__}}"


def tensor(array):
    return {tensor}{to}


def array(tensor):
    return {array}


def run(inputs):
"""
_PLAIN = {"tensor": "torch.from_numpy(array)", "array": "tensor.numpy(force=True)"}
# NumPy has these types from ml_dtypes, under torch's names.
_AS_BITS = {
    "tensor": '(torch.from_numpy(array.view(f"i{array.itemsize}")).view(getattr(torch, array.dtype.name)) '
    "if hasattr(ml_dtypes, array.dtype.name) else torch.from_numpy(array))",
    "array": "tensor.float().numpy(force=True).astype(getattr(ml_dtypes, str(tensor.dtype)[6:])) "
    "if tensor.dtype == torch.bfloat16 or 'float8' in str(tensor.dtype) else tensor.numpy(force=True)",
}


def source(backend: EagerBackend, program: Program, literal: Callable[[Array], str], device: str) -> str:
    calls, inputs = _Calls(), _harmless_inputs(program)
    texts = {id(array): f"inputs[{name!a}]" for name, array in inputs.items()}

    def tensor(array: Array) -> torch.Tensor:
        with torch._C.DisableTorchFunction():
            made = backend.tensor(array)
        return calls.assign(made, f"tensor({texts.get(id(array)) or literal(array)})")

    recorder: Any = copy.copy(backend)
    recorder.tensor, recorder.array, recorder.address = tensor, calls.text, lambda tensor: None
    try:
        with calls:
            returned: Mapping[str, Any] = recorder.compile(program).run(inputs).values
    except Unsupported:
        raise
    except Exception:  # torch rejects it: the last call written is the one that raises
        returned = dict.fromkeys(program.results[:1], "result")
    results = ", ".join(f"{name!a}: array({text})" for name, text in returned.items())
    found = {*(kind.dtype for kind in program.types.values()), *map(dtypes.name_of, inputs.values())}
    ways = _PLAIN if found.isdisjoint(("bfloat16", *dtypes.NARROW)) else _AS_BITS
    head = _HEAD.format(**ways, to="" if device == "cpu" else f".to({device!r})")
    return head + "".join(f"    {line}\n" for line in [*calls.lines, f"return {{{results}}}"])


def _harmless_inputs(program: Program) -> dict[str, Array]:
    """The calls are found by making them, so an integer division must not trap meanwhile."""
    divided = {name for node in program.nodes if node.op in ("Div", "Mod") for name in node.inputs}
    return {
        name: np.ones_like(array) if name in divided and array.dtype.kind in "iu" else array.copy()
        for name, array in program.inputs.items()
    }


class _Calls(TorchFunctionMode):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._names: dict[int, tuple[str, torch.Tensor]] = {}  # holding the tensor keeps its id unique

    def __torch_function__(
        self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Mapping[str, Any] | None = None
    ) -> Any:
        if (kwargs or {}).get("device") == "meta" or any(
            getattr(x, "is_meta", False) for x in (*args, *(kwargs or {}).values())
        ):
            return func(*args, **(kwargs or {}))  # making a module, whose own parameters are never used
        name = resolve_name(func) or f"{func.__module__}.{func.__name__}"
        words = [
            *map(self.text, args),
            *(f"{key}={self.text(value)}" for key, value in (kwargs or {}).items()),
        ]
        if name.startswith("torch.Tensor."):
            name = f"{words.pop(0)}{name.removeprefix('torch.Tensor')}"
        call = name.removesuffix(".__get__") if name.endswith(".__get__") else f"{name}({', '.join(words)})"
        self.lines.append(f"result = {call}")
        result = func(*args, **(kwargs or {}))
        if not name.endswith("__setitem__"):
            self.lines.pop()
        return self.assign(result, call)

    def assign(self, result: Any, call: str) -> Any:
        parts = list(result) if isinstance(result, tuple | list) else [result]
        if any(isinstance(part, torch.Tensor) for part in parts):
            names = [self._names.setdefault(id(part), (f"t{len(self._names)}", part))[0] for part in parts]
            comma = "," if len(parts) == 1 and parts[0] is not result else ""
            self.lines.append(f"{', '.join(names)}{comma} = {call}")
        return result

    def text(self, value: Any) -> str:
        if isinstance(value, torch.Tensor):
            return self._names[id(value)][0]
        if isinstance(value, list):
            return f"[{', '.join(map(self.text, value))}]"
        if isinstance(value, tuple):
            return f"({', '.join(map(self.text, value))}{',' if len(value) == 1 else ''})"
        if isinstance(value, float) and not np.isfinite(value):
            return f"float({str(value)!r})"
        return ascii(str(value) if isinstance(value, torch.device) else value)
