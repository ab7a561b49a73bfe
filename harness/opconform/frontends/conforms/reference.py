"""From a user's reference and its arguments to a program."""

import functools
import traceback
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from types import GeneratorType
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.adapter.following.framework import ONLY_TORCH
from opconform.adapter.following.nesting import leaves
from opconform.answer.solve import typed
from opconform.common.graph import Node, Program, TensorType
from opconform.common.observation import modified
from opconform.common.suggest import did_you_mean
from opconform.dtypes import Array
from opconform.frontends.conforms.arguments import OUTPUT, Arguments, updated_name
from opconform.frontends.conforms.counterparts import paired
from opconform.frontends.conforms.state import Place, Snapshot, State, is_number
from opconform.ops import Operator
from opconform.ops.accuracy.precision import Precision
from opconform.ops.core import InvalidInput, Tensor, op
from opconform.ops.core.choices import Pick
from opconform.ops.core.validation import CannotFollow
from opconform.ops.users.followed import FOLLOWED
from opconform.reference.following import Notebook

__tracebackhide__ = True

_OTHER_LIBRARIES = ("jax", "jaxlib", "numpy", "scipy")


@dataclass(frozen=True)
class Followed:
    """State has the names that `State` gives it."""

    program: Program
    returned: tuple[str, ...]  # the outputs that are no update
    differentiable: tuple[str, ...]  # the outputs that a gradient is taken of
    updates: Mapping[str, str] = field(default_factory=dict)  # output -> the state that it replaces or adds
    removed: tuple[str, ...] = ()  # state
    captured: Mapping[str, Any] = field(default_factory=dict)  # inputs that are not copied, as parameters
    own: Mapping[str, Place] = field(default_factory=dict)  # of all that, what no argument holds
    memos: frozenset[str] = frozenset()  # its own state that may be a table which it keeps for the next call
    pinned: frozenset[str] = frozenset()  # arguments whose place in memory matters to it
    remarks: tuple[str, ...] = ()
    allowed: Mapping[str, Precision] = field(default_factory=dict)  # for its steps, by torch's settings
    idle_windows: tuple[int, ...] = ()  # for each limit on positions that changes nothing, where it would
    with_gradients: bool = True  # autograd was on for it, and so is for the kernel
    obstacle_to_gradients: str = ""
    wrapped: tuple[str, ...] = ()  # tensors that want a gradient, and only wrap others
    # torch's own outputs. While they live, a kernel that writes nothing cannot get their memory.
    eager: Mapping[str, Any] = field(default_factory=dict)

    @property
    def steps(self) -> Program:
        (node,) = self.program.nodes
        return node.attrs["program"] if node.op == FOLLOWED.name else self.program


def follow_function(reference: Any, arguments: Arguments, with_gradients: bool) -> Followed:
    def followed(rankings: Mapping[int, Array]) -> Followed:
        found: Followed = arguments.framework.followed(
            lambda outside: _Following(reference, arguments, outside, rankings).followed(with_gradients)
        )
        return found

    last: dict[Hashable, Program] = {}

    def again(rankings: Mapping[int, Array]) -> Program:
        """Several evaluators ask for the same, one after another."""
        if (key := tuple((number, x.tobytes()) for number, x in rankings.items())) not in last:
            last.clear()
            last[key] = followed(rankings).steps
        return last[key]

    first = followed({})
    (node,) = first.program.nodes
    program = replace(first.program, nodes=(replace(node, attrs={**node.attrs, "again": again}),))
    if any(isinstance(step.attrs.get("law"), Pick) for step in first.steps.nodes):
        program = typed(program)
    return replace(first, program=program)


class _Following:
    """One run of the reference, which leaves everything as it was."""

    def __init__(
        self, reference: Any, arguments: Arguments, outside: Any, rankings: Mapping[int, Array]
    ) -> None:
        self._reference, self._arguments = reference, arguments
        self._torch = torch = arguments.framework
        self._notebook, self._overlaps = Notebook(rankings), torch.overlaps(arguments.tensors)
        self._copies = self._copied()
        self._args, self._kwargs = arguments.with_tensors(self._copies)
        self._given = arguments.state_of(self._args, self._kwargs)
        self._own = State.of_function(reference, torch, self._given)
        self._snapshots = Snapshot(self._given), Snapshot(self._own)
        known = {**self._given.tensors, **self._own.tensors}
        self._names = {id(x): name for name, x in (*reversed(known.items()), *self._copies.items())}
        self._places = {**self._given.places, **self._own.places}
        self._inputs = {
            name: self._notebook.given(name, torch.array(x)) for name, x in arguments.tensors.items()
        }
        self._captured: dict[str, Any] = {}
        self._before: dict[str, Array] = {}  # of those
        self._follower = torch.Follower(
            self._notebook, self._capture, outside, arguments.generators, known.values()
        )

    def followed(self, with_gradients: bool) -> Followed:
        try:
            for x in self._copies.values():
                self._follower.meet(x)
            return replace(self._of_call(self._returned(with_gradients)), with_gradients=with_gradients)
        finally:
            for snapshot in self._snapshots:
                snapshot.restore()
            now = {name: self._torch.array(x) for name, x in self._captured.items()}
            for name in modified(self._before, now):
                self._torch.overwrite(self._captured[name], self._before[name])

    def _copied(self) -> dict[str, Any]:
        """They share memory as the caller's do, unless one element would then have two gradients."""
        torch, tensors = self._torch, self._arguments.tensors
        self._apart = {
            b for a, b in self._overlaps if a == b or all(torch.wants_gradient(tensors[x]) for x in (a, b))
        }
        copies = torch.copies({name: x for name, x in tensors.items() if name not in self._apart})
        copies |= {name: torch.apart(tensors[name]) for name in self._apart}
        return {name: torch.as_argument(copies[name], x)[0] for name, x in tensors.items()}

    def _capture(self, tensor: Any) -> Tensor:
        name = self._names.get(id(tensor), f"captured tensor {len(self._captured) + 1}")
        if name in self._inputs:
            return self._inputs[name]
        self._captured[name], array = tensor, self._torch.array(tensor).copy()
        self._before[name], dtype = array, dtypes.name_of(array)
        self._places.setdefault(name, Place(name, tensor))
        return self._notebook.given(name, self._as_the_kernel_has_it(name, array)).to(dtype)

    def _as_the_kernel_has_it(self, name: str, array: Array) -> Array:
        """A reference may be a copy of the kernel's module in a wider dtype, and then only widens."""
        if name in self._given.places or dtypes.name_of(array) not in ("float32", "float64"):
            return array
        if all(x.value.itemsize >= array.itemsize for x in self._kernels_floats):
            return array
        found = paired([self._places[name]], {name: array}, self._kernels_floats, self._torch).get(name)
        if not found or found.value.itemsize >= array.itemsize:
            return array
        own: Array = self._torch.array(found.value)
        return own.copy() if np.array_equal(dtypes.widest(own), array) else array

    @functools.cached_property
    def _kernels_floats(self) -> list[Place]:
        return floats_of(self._arguments.kernel, self._given, self._torch)

    def _returned(self, with_gradients: bool) -> Any:
        call = functools.partial(self._reference, *self._args, **self._kwargs)
        try:
            with self._torch.calling(with_gradients), self._arguments.generators.rewound(as_reference=True):
                return self._follower.call(call, with_gradients)
        except (TypeError, AttributeError, RuntimeError) as error:
            if _is_of_another_library(error):
                raise CannotFollow(
                    f"the reference uses JAX or NumPy on a tensor, and {ONLY_TORCH}"
                ) from error
            raise

    def _of_call(self, returned: Any) -> Followed:
        torch, follower, notebook = self._torch, self._follower, self._notebook
        outputs = self._outputs(returned)
        given, own = self._given.now(), self._own.now()
        changed = dict(self._changed(self._snapshots[0], given)) | dict(
            self._changed(self._snapshots[1], own)
        )
        changed |= {
            name: x
            for name, x in self._captured.items()
            if name not in self._own.places.keys() | self._given.places.keys() and follower.has_changed(x)
        }
        removed = [
            name
            for old, new in ((self._given, given), (self._own, own))
            for name in old.values
            if name not in new.values
        ]
        eager = outputs | {updated_name(name): x for name, x in changed.items()}
        values = {name: self._value(name, y) for name, y in eager.items()}
        self._require_something(values, any(map(torch.is_tensor, eager.values())))
        for name in changed.keys() & self._captured.keys():
            if (stored := dtypes.name_of(notebook.inputs[name])) != dtypes.name_of(self._before[name]):
                values[updated_name(name)] = values[updated_name(name)].to(stored)
        places = self._places | {name: x for name, x in own.places.items() if name not in self._places}
        is_own = [
            x for x in (*self._captured, *changed, *removed) if x not in {*given.places, *self._given.places}
        ]
        inner = notebook.program(list(values.values()))
        node = Node(FOLLOWED.name, tuple(inner.inputs), tuple(eager), {"program": inner})
        floats = [
            name for name, y in eager.items() if torch.is_tensor(y) and values[name].dtype in dtypes.FLOATS
        ]
        return Followed(
            Program((node,), inner.inputs, {}, node.outputs, types=_types(inner, values)),
            returned=tuple(outputs),
            differentiable=tuple(
                [y for y in floats if y in outputs] or [y for y in floats if follower.is_recorded(eager[y])]
            ),
            updates={updated_name(name): name for name in changed},
            removed=tuple(removed),
            captured=self._captured,
            own={name: places[name] for name in is_own},
            memos=frozenset(
                name for name in is_own if self._may_be_a_memo(name, values.get(updated_name(name)))
            ),
            pinned=frozenset(self._pinned()),
            remarks=tuple(notebook.remarks),
            allowed=notebook.allowed,
            idle_windows=tuple(sorted(notebook.idle_windows)),
            obstacle_to_gradients=follower.obstacle_to_gradients,
            wrapped=tuple(
                n
                for n, x in self._places.items()
                if torch.wants_gradient(x.value) and not torch.is_tensor(x.value)
            ),
            eager={name: self._kept(y) for name, y in eager.items()},
        )

    def _outputs(self, returned: Any) -> dict[str, Any]:
        for name, leaf in leaves(returned, OUTPUT, self._torch):
            if isinstance(leaf, GeneratorType | complex) or (
                isinstance(leaf, set) and any(map(self._torch.is_tensor, leaf))
            ):
                kind = type(leaf).__name__
                raise CannotFollow(f"the reference's {name} is a {kind}; return tensors, or a list of them")
        return self._arguments.outputs_in(returned)

    def _changed(self, before: Snapshot, after: State) -> Iterator[tuple[str, Any]]:
        for name, value in after.values.items():
            if before.differs(name, value) or (name in after.tensors and self._follower.has_changed(value)):
                yield name, value

    def _value(self, name: str, result: Any) -> Tensor:
        found: Tensor | None = self._follower.result(result)
        if found is not None:
            return found
        if not isinstance(result, float) and len(self._given.values) > len(self._given.tensors):
            others = (
                x for x in self._given.values.values() if not (is_number(x) or self._torch.is_tensor(x))
            )
            if any(dtypes.is_float(str(x.dtype)) for x in others):
                raise CannotFollow(f"the reference's {name} is computed outside torch, and {ONLY_TORCH}")
        # Python has computed it in float64, which a kernel need not.
        array = np.array(result)
        fits = isinstance(result, float) and not dtypes.FORMATS["float32"].largest < abs(result) < np.inf
        return self._notebook.constant(array, "float32" if fits else dtypes.name_of(array))

    def _require_something(self, values: Mapping[str, Tensor], is_torchs: bool) -> None:
        torch, tensors = self._torch, self._given.tensors | self._own.tensors
        is_idle = any(
            torch.wants_gradient(x) and f"{name}.grad" not in tensors for name, x in tensors.items()
        )
        if not values or (is_idle and not self._notebook.inputs):
            what = "reads none of its tensors" if values else "neither returns a value nor changes one"
            hint = ". If it is an optimiser's step, set each parameter's grad first" if is_idle else ""
            raise ValueError(f"there is nothing to judge: the reference {what}{hint}")
        if not self._notebook.inputs:
            remedy = "so it must be given one" if is_torchs else f"and {ONLY_TORCH}"
            raise CannotFollow(f"the reference reads no torch tensor, {remedy}")

    def _may_be_a_memo(self, name: str, value: Tensor | None) -> bool:
        """It owes nothing to the arguments, nor to what was in its place."""
        return value is None or self._notebook.sources(value).isdisjoint({name, *self._given.places})

    def _pinned(self) -> Iterator[str]:
        changed = {name for name, x in self._copies.items() if self._follower.has_changed(x)}
        for pair in (pair for pair in self._overlaps if not changed.isdisjoint(pair)):
            if not self._apart.isdisjoint(pair):
                shared = " and ".join(dict.fromkeys(pair))
                raise CannotFollow(
                    f"the reference writes to memory that is shared within {shared}; pass a copy"
                )
            yield from pair
        yield from (name for name, x in self._copies.items() if self._follower.is_addressed(x))

    def _kept(self, result: Any) -> Any:
        """As it is now, whatever is then put back."""
        if self._torch.is_tensor(result):
            return self._torch.apart(result) if self._follower.has_changed(result) else result
        return np.array(result)


def floats_of(function: Any, given: State, framework: Any) -> list[Place]:
    """Its own, and not its arguments'."""
    state = State.of_function(function, framework, given)
    return [
        state.places[name]
        for name, x in state.tensors.items()
        if framework.has_values(x) and dtypes.canonical(str(x.dtype)) in dtypes.FLOATS
    ]


def _is_of_another_library(error: Exception) -> bool:
    packages = [
        frame.f_globals.get("__name__", "").partition(".")[0]
        for frame, _ in traceback.walk_tb(error.__traceback__)
    ]
    return "numpy()" in str(error) or (packages[-1] in _OTHER_LIBRARIES and "opconform" not in packages[1:])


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
    inner = notebook.as_noted(values)
    names = ("output",) if count == 1 else tuple(f"output[{index}]" for index in range(count))
    (node,) = inner.nodes
    node = replace(node, outputs=(*names, *[""] * (len(node.outputs) - count)))
    constants = {
        name: dtypes.convert(array, inner.types[name].dtype) for name, array in inner.constants.items()
    }
    program = Program((node,), inner.inputs, constants, names, types=_types(inner, dict(zip(names, values))))
    program = typed(program) if operator.draws else program
    return Followed(program, names, tuple(y for y in names if program.types[y].dtype in dtypes.FLOATS))


def _types(inner: Program, outputs: Mapping[str, Tensor]) -> dict[str, TensorType]:
    given: Mapping[str, Array] = inner.inputs
    return {name: inner.types[name] for name in given} | {
        n: TensorType(y.dtype, y.shape) for n, y in outputs.items()
    }
