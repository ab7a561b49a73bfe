"""A failed assertion as a case file, with a backend file that holds the kernel and the reference."""

import contextlib
import copy
import functools
import keyword
import shlex
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from opconform import dtypes
from opconform.adapter.following import numpy_functions
from opconform.adapter.following.framework import torch_functions
from opconform.adapter.following.nesting import leaves, mapped
from opconform.adapter.kernels.contract import UPSTREAM
from opconform.casefile.text.npy_writer import npy_bytes
from opconform.casefile.text.yaml_writer import dump
from opconform.common.graph import BACKWARD, Program, differentiated, gradient_name, upstream_name
from opconform.common.result import Result
from opconform.dtypes import Array
from opconform.frontends.conforms.arguments import OUTPUT, matched
from opconform.frontends.conforms.comparison import Comparison
from opconform.frontends.conforms.state import Snapshot, State
from opconform.frontends.conforms.upstream import identifier
from opconform.ops import Operator
from opconform.ops.core import op
from opconform.report.ownership import write_sealed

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


@dataclass(frozen=True)
class _Flat:
    """A function of tensors alone, which returns its updates too and leaves its inputs as they are.

    Saved folders hold it by its module, its name and its fields, so a change to those needs a migration.
    """

    function: Any  # or an operator's name
    arguments: Any  # args and kwargs, with a slot for each tensor
    positions: tuple[str, ...]  # the names of `args`
    names: tuple[str, ...]  # of the inputs: the arguments' tensors, then a module's parameters
    given: int  # how many are arguments
    complex: tuple[str, ...]
    returned: tuple[str, ...]
    saved: tuple[str, ...]  # those of `returned` that are tensors
    updated: tuple[str, ...]

    def __setstate__(self, stored: dict[str, Any]) -> None:
        if "positions" not in stored:  # as 0.1.0 saved it
            arguments = copy.deepcopy(stored["arguments"], {id(_Slot): stored["names"]})
            stored |= {"arguments": arguments, "positions": (), "saved": stored["returned"]}
        vars(self).update(stored)

    def __call__(self, *inputs: Any) -> list[Any]:
        tensors, function = dict(zip(self.names, inputs)), self.function
        framework = torch_functions() if type(inputs[0]).__module__.startswith("torch") else numpy_functions
        tensors |= {name: tensors[name].clone() for name in self.updated if name in tensors}
        tensors |= {name: framework.as_complex(tensors[name]) for name in self.complex}
        args, kwargs = mapped(lambda x: tensors[x.start] if _is_slot(x) else x, self.arguments, framework)
        state = State({**dict(zip(self.positions, args)), **kwargs}, framework)
        snapshot = Snapshot(state)
        parameters = {name.removeprefix("self."): tensors[name] for name in self.names[self.given :]}
        if isinstance(function, str):
            function = functools.partial(getattr(op, function), outputs=len(self.returned))
        elif parameters:
            function = framework.with_parameters(function, parameters)
        try:
            found = {
                name: y for name, y in leaves(function(*args, **kwargs), OUTPUT, framework) if y is not None
            }
            after = tensors | parameters | state.now().tensors
        finally:
            snapshot.restore()
        outputs = matched(found, self.returned)
        results = [outputs.get(name) for name in self.saved] + [after.get(name) for name in self.updated]
        return list(map(framework.as_real, results)) if self.complex else results


class _Slot:
    """A tensor's place in a folder of 0.1.0. Its copy is today's slot, by the names in the memo."""

    index: int

    def __deepcopy__(self, memo: dict[int, Any]) -> slice:
        return _slot(memo[id(_Slot)][self.index])


def _slot(name: str) -> slice:
    """Something that has no parts to look into, and that no caller passes."""
    return slice(name, Ellipsis)


def _is_slot(value: Any) -> bool:
    return isinstance(value, slice) and value.stop is Ellipsis


def save(
    comparison: Comparison, kernel: Any, backward: Program | None, failures: Sequence[Result], folder: Path
) -> str:
    """Returns the command that runs it. Raises ValueError for what cannot be stored."""
    arguments, followed = comparison.problem.arguments, comparison.problem.followed
    framework, reference = arguments.framework, comparison.problem.reference
    names = _input_names(comparison, kernel)
    spelt = _spelt([*names, *followed.program.outputs])
    is_tensor = {
        y: not followed.eager or framework.is_tensor(followed.eager[y]) for y in followed.program.outputs
    }
    returned = tuple(y for y in followed.returned if is_tensor[y])
    updates = {
        y: x for y, x in followed.updates.items() if is_tensor[y] and (x in names or x not in followed.own)
    }
    wrt = [x for x in backward.wrt if x in names] if backward else []
    _require_that_it_shows(comparison, failures, {*returned, *updates, *map(gradient_name, wrt)})
    tensors = {**arguments.tensors, **followed.captured}
    flat = functools.partial(
        _Flat,
        arguments=arguments.with_tensors({name: _slot(name) for name in arguments.tensors}),
        positions=tuple(arguments.positions),
        names=names,
        given=len(arguments.tensors),
        complex=tuple(name for name in names if framework.is_complex(tensors[name])),
        returned=followed.returned,
        saved=returned,
        updated=tuple(updates.values()),
    )
    is_operator = isinstance(reference, Operator)
    files = {"functions.pickle": _pickled(flat(kernel), flat(reference.name if is_operator else reference))}
    inputs = {}
    for name in names:
        array = followed.program.inputs[name]
        files[f"{spelt[name]}.npy"] = npy_bytes(array)
        inputs[spelt[name]] = {"file": f"{spelt[name]}.npy", "dtype": dtypes.name_of(array)}
    outputs, gradients = [spelt[y] for y in (*returned, *updates)], dict[str, Any]()
    if backward and wrt:
        gradients = {"wrt": [spelt[x] for x in wrt], "from": [spelt[y] for y in backward.sources]}
        if backward.order > 1:
            gradients["order"] = backward.order
        if failures[-1].direction == BACKWARD and (upstream := _upstream(comparison, backward)) is not None:
            files["upstream.npy"], gradients["upstream"] = npy_bytes(upstream), {"file": "upstream.npy"}
    order = gradients.get("order", 1)
    case = {
        "op": "Saved",
        "dtypes": [comparison.problem.dtype],
        "inputs": inputs,
        "outputs": outputs,
        "backward": gradients or False,
    }
    files["case.yaml"] = dump(case).encode()
    expendable = [
        spelt.get(name, UPSTREAM)
        for name in comparison.may_modify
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
        precision=comparison.problem.precision(comparison.problem.settings.precision, by_step=False),
        outputs=outputs,
        inputs=", ".join(inputs),
        autograd=bool(gradients),
        order=order,
        may_modify=expendable,
    )
    files["saved_backend.py"] = source.encode()
    write_sealed({folder / name: content for name, content in files.items()})
    seed = ["--seed", str(comparison.problem.settings.seed)] if comparison.problem.settings.seed else []
    return shlex.join(
        ["opconform", "run", str(folder / "case.yaml"), "-b", str(folder / "saved_backend.py"), *seed]
    )


def _require_that_it_shows(
    comparison: Comparison, failures: Sequence[Result], saved: Collection[str]
) -> None:
    """A case that passes would be worse than none."""
    if comparison.problem.followed.pinned:
        raise ValueError("a case cannot say where in memory its inputs lie")
    wrong = [tensor["name"] for result in failures for tensor in result.tensors]
    if wrong and not any(name in saved or differentiated(name) in saved for name in wrong):
        raise ValueError(f"a case cannot hold {wrong[0]}")


def _upstream(comparison: Comparison, backward: Program) -> Array | None:
    """Unless the case draws the same."""
    if backward is comparison.problem.backward and comparison.problem.settings.upstream is None:
        return None
    first, *others = (backward.inputs[upstream_name(y)] for y in backward.sources)
    if not all(np.array_equal(first, other) for other in others):
        raise ValueError("a case has only one upstream gradient that is not drawn")
    return first


def _input_names(comparison: Comparison, kernel: Any) -> tuple[str, ...]:
    """Parameters are inputs where both sides are modules that have them. Others stay inside the pickle."""
    arguments, framework = comparison.problem.arguments, comparison.problem.arguments.framework
    shared = [
        x
        for x in comparison.problem.followed.captured
        if all(
            x.removeprefix("self.") in framework.parameters(f) for f in (kernel, comparison.problem.reference)
        )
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
            "upstream",
            "outputs",
            "saved_kernel",
            "saved_reference",
            *map(str.lower, spelt.values()),
        ):
            word += "_"
        spelt[name] = word
    return spelt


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
