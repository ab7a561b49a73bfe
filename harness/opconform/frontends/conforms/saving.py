"""A failed assertion as a case file, with a backend file that holds the kernel and the reference."""

import contextlib
import functools
import inspect
import keyword
import shlex
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from opconform import dtypes
from opconform.adapter.following import numpy_functions
from opconform.adapter.following.framework import torch_functions
from opconform.adapter.following.nesting import mapped
from opconform.adapter.kernels.contract import UPSTREAM
from opconform.casefile.text.yaml_writer import dump
from opconform.frontends.conforms.arguments import Arguments, matched
from opconform.frontends.conforms.examination import Examination
from opconform.frontends.conforms.reference import identifier
from opconform.ops import Operator
from opconform.ops.core import op

_BACKEND = """\
\"""The kernel and the reference of a failed assertion. They are pickled, so trust this folder as code.\"""

import pickle
import sys
from pathlib import Path

from opconform import Kernels, Precision, {definer}

sys.path += {paths!r}
saved_kernel, saved_reference = pickle.loads(Path(__file__).with_name("functions.pickle").read_bytes())
backend = Kernels("saved", {arrays!r}, {device!r}, precision={precision!r})


@{definer}("Saved", outputs={outputs!r})
def reference({inputs}):
    return saved_reference({inputs})


@backend.forward("Saved", autograd={autograd!r}, max_order={order}, may_modify={may_modify!r})
def kernel({inputs}):
    return saved_kernel({inputs})
"""


class _Slot:
    """No dataclass, which `mapped` would look into."""

    def __init__(self, index: int) -> None:
        self.index = index


@dataclass(frozen=True)
class _Flat:
    """A function of tensors alone, which returns its updates too and leaves its inputs as they are."""

    function: Any  # or an operator's name
    arguments: Any  # args and kwargs, with a `_Slot` for each tensor
    names: tuple[str, ...]  # of the inputs: the arguments' tensors, then a module's parameters
    given: int  # how many are arguments
    complex: tuple[str, ...]
    returned: tuple[str, ...]
    updated: tuple[str, ...]

    def __call__(self, *inputs: Any) -> list[Any]:
        tensors = dict(zip(self.names, inputs))
        tensors |= {name: tensors[name].clone() for name in self.updated}
        tensors |= {name: torch_functions().as_complex(tensors[name]) for name in self.complex}
        flat, function = list(tensors.values()), self.function
        args, kwargs = mapped(lambda x: flat[x.index] if isinstance(x, _Slot) else x, self.arguments)
        if isinstance(function, str):
            function = functools.partial(getattr(op, function), outputs=len(self.returned))
        elif parameters := {name.removeprefix("self."): tensors[name] for name in self.names[self.given :]}:
            function = torch_functions().with_parameters(function, parameters)
        outputs = matched(function(*args, **kwargs), self.returned)
        results = [outputs.get(name) for name in self.returned] + [tensors[name] for name in self.updated]
        return list(map(torch_functions().as_real, results)) if self.complex else results


def save(examination: Examination, folder: Path) -> str:
    """Returns the command that runs it. Raises ValueError for functions that cannot be stored."""
    arguments, followed, backward = examination.arguments, examination.followed, examination.backward
    framework, reference = arguments.framework, examination.reference
    names = _input_names(examination)
    spelt = _spelt([*names, *followed.program.outputs])
    returned = tuple(y for y in followed.returned if not isinstance(followed.eager.get(y), int))
    updates = {y: x for y, x in followed.updates.items() if x in names}
    tensors = {**arguments.tensors, **followed.captured}
    flat = functools.partial(
        _Flat,
        arguments=_with_slots(arguments),
        names=names,
        given=len(arguments.tensors),
        complex=tuple(name for name in names if framework.is_complex(tensors[name])),
        returned=returned,
        updated=tuple(updates.values()),
    )
    is_operator = isinstance(reference, Operator)
    functions = _pickled(flat(examination.kernel), flat(reference.name if is_operator else reference))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "functions.pickle").write_bytes(functions)
    inputs = {}
    for name in names:
        array = followed.program.inputs[name]
        is_narrow = dtypes.name_of(array) in dtypes.NARROW
        np.save(folder / f"{spelt[name]}.npy", dtypes.plain(array) if is_narrow else array)
        inputs[spelt[name]] = {"file": f"{spelt[name]}.npy", "dtype": dtypes.name_of(array)}
    wrt = [spelt[x] for x in backward.wrt if x in names] if backward else []
    gradients = {"wrt": wrt, "from": [spelt[y] for y in backward.sources]} if backward and wrt else False
    order = backward.order if backward and wrt else 1
    outputs = [spelt[y] for y in (*returned, *updates)]
    case = {
        "op": "Saved",
        "dtypes": [examination.dtype],
        "inputs": inputs,
        "outputs": outputs,
        "backward": gradients | {"order": order} if isinstance(gradients, dict) and order > 1 else gradients,
    }
    (folder / "case.yaml").write_text(dump(case), encoding="utf-8")
    expendable = [
        spelt.get(name, UPSTREAM)
        for name in examination.may_modify
        if name in names or name.startswith(UPSTREAM)
    ]
    source = _BACKEND.format(
        definer="composite" if is_operator else "traced",
        paths=[
            str(Path(path).resolve())
            for path in sys.path
            if not path.startswith((sys.prefix, sys.base_prefix))
        ],
        arrays="numpy" if framework is numpy_functions else "torch",
        device=framework.device_of(tensors[names[0]]),
        precision=examination.precision,
        outputs=outputs,
        inputs=", ".join(inputs),
        autograd=bool(gradients),
        order=order,
        may_modify=expendable,
    )
    (folder / "saved_backend.py").write_text(source, encoding="utf-8")
    seed = ["--seed", str(examination.seed)] if examination.seed else []
    return shlex.join(
        ["opconform", "run", str(folder / "case.yaml"), "-b", str(folder / "saved_backend.py"), *seed]
    )


def _input_names(examination: Examination) -> tuple[str, ...]:
    """Parameters are inputs where both sides are modules that have them. Others stay inside the pickle."""
    arguments, framework = examination.arguments, examination.arguments.framework
    both = [
        framework.parameters(f)
        for f in (examination.kernel, examination.reference)
        if not inspect.ismethod(f)
    ]
    shared = [
        x
        for x in examination.followed.captured
        if len(both) == 2 and all(x.removeprefix("self.") in p for p in both)
    ]
    if not (names := (*arguments.tensors, *shared)):
        raise ValueError("it has no tensor for an argument")
    return names


def _spelt(names: list[str]) -> Mapping[str, str]:
    spelt: dict[str, str] = {}
    for name in names:
        word = identifier(name)
        word = word if word.isidentifier() and not keyword.iskeyword(word) else f"x_{word}"
        while word.lower() in (
            "out",
            "outputs",
            "saved_kernel",
            "saved_reference",
            *map(str.lower, spelt.values()),
        ):
            word += "_"
        spelt[name] = word
    return spelt


def _with_slots(arguments: Arguments) -> Any:
    return arguments.with_tensors({name: _Slot(index) for index, name in enumerate(arguments.tensors)})


def _pickled(*functions: _Flat) -> bytes:
    try:
        with _unimportable_by_value(functions):
            pickled: bytes = cloudpickle.dumps(functions)
    except Exception as error:  # whatever a user's object raises
        raise ValueError(f"{type(error).__name__}: {error}") from None
    return pickled


@contextlib.contextmanager
def _unimportable_by_value(functions: tuple[_Flat, ...]) -> Iterator[None]:
    """pytest may have imported a test file from a place that is not on the path."""
    names = {getattr(flat.function, "__module__", None) or "builtins" for flat in functions}
    with contextlib.ExitStack() as undo:
        for name in names - {"builtins", "__main__"}:
            if name in sys.modules and not PathFinder.find_spec(name.partition(".")[0]):
                cloudpickle.register_pickle_by_value(sys.modules[name])
                undo.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        yield
