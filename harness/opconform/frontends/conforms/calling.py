"""Calling a user's kernel, forward and backward, and observing what it does."""

import contextlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.frontends.conforms.arguments import Arguments, matched
from opconform.frontends.conforms.buffers import Copies
from opconform.frontends.conforms.own_state import KernelState
from opconform.frontends.conforms.reference import Followed
from opconform.model.graph import Program, gradient_name, upstream_name
from opconform.model.observation import Sample, modified, picks
from opconform.model.variants import BACKWARD_TWICE, GUARDED, NO_GRAD, REUSED, Variant
from opconform.ops.core.validation import CannotFollow

__tracebackhide__ = True

USUAL = Variant("")


class KernelCall:
    """What is not copied for it, such as a module's parameters, is put back as it was when it is closed."""

    def __init__(self, kernel: Any, arguments: Arguments, followed: Followed, variant: Variant) -> None:
        self._kernel, self._arguments, self._followed, self._variant = kernel, arguments, followed, variant
        self._framework = framework = arguments.framework
        self._copies = Copies(framework, variant, followed.pinned)
        pairs = {
            n: framework.as_argument(x, arguments.tensors[n])
            for n, x in self._copies.of(arguments.tensors).items()
        }
        self._given = {name: given for name, (given, _) in pairs.items()}
        self._args, self._kwargs = arguments.with_tensors(self._given)
        self.state = KernelState(kernel, arguments.state_of(self._args, self._kwargs), followed, framework)
        self.state.note_values(self._now(arguments.tensors))
        self._leaves = self.state.inputs | {name: leaf for name, (_, leaf) in pairs.items()}
        self.returned: Any = None
        self.outputs: dict[str, Any] = {}  # with the updates
        self.placeless: list[str] = []  # updates of state that the kernel does not have
        self.lost: list[str] = []  # the reference's tensors of which it may have a copy that cannot be found
        self.carried: list[str] = []  # its variables that keep tensors from an earlier call
        self._faults: list[str] = []

    def close(self) -> None:
        self.state.put_back()

    def run(self, declared: Collection[str] = ()) -> None:
        """`declared` are the names in `may_modify`."""
        if self._variant.name != REUSED:
            self._call()
            return
        for name, x in self._given.items():
            if dtypes.is_float(dtypes.name_of(values := self.state.before[name])):
                self._framework.overwrite(x, np.roll(values, 1))
        with self._arguments.generators.rewound():
            self._call()
        kept = {
            n: y for n, y in self._arguments.outputs_in(self.returned).items() if self._framework.is_tensor(y)
        }
        self.state.changes()
        self.carried = self.state.rewind(declared)
        earlier = {name: self._array(y) for name, y in kept.items()}
        self._call()
        if not modified(
            self.state.before, self._now(self.state.inputs)
        ):  # else they may be views of its inputs
            changed = modified(earlier, self._now(kept))
            self._faults += [f"{name} of an earlier call was overwritten" for name in changed]

    def forward_sample(self) -> Sample:
        followed, changes = self._followed, self.state.changes()
        self.outputs = matched(self._arguments.outputs_in(self.returned), followed.returned) | {
            **changes.updates
        }
        self.placeless = list(changes.placeless)
        values = {
            name: self._as_the_reference_gives(name, y)
            for name, y in self.outputs.items()
            if y is not None and name in followed.program.outputs
        }
        before, inputs = self.state.before, self.state.inputs
        self._left = before | {
            name: self._array(inputs[name]) for name in modified(before, self._now(inputs))
        }
        self._overruns = tuple(self._copies.overruns())
        kept = (f"{name} is still there, though the reference removes it" for name in changes.kept)
        faults = (*self._faults, *kept, *self._overruns)
        return Sample(
            0, 0, 0, values, {}, tuple(changes.modified), faults=faults, waived=tuple(self.placeless)
        )

    def _as_the_reference_gives(self, name: str, result: Any) -> Array:
        """A Python number has no dtype and no shape, so either side may give one for the other's tensor."""
        array, (dtype, shape) = self._array(result), self._followed.program.types[name]
        eager = self._followed.eager.get(name)
        is_number = isinstance(result, int | float) or (isinstance(eager, np.ndarray) and not eager.ndim)
        if is_number and array.size == np.prod(shape) == 1:
            stored = dtypes.convert(array, dtype).reshape(shape)
            return stored if dtypes.is_float(dtype) or stored.item() == array.item() else array
        # An array that has left the reference may have been widened since.
        is_as_the_references = isinstance(eager, np.ndarray) and eager.dtype == array.dtype
        return dtypes.convert(array, dtype) if is_as_the_references else array

    def backward_sample(self, program: Program) -> Sample:
        """Gradients that the kernel does not give are missing from it."""
        framework, sent = self._framework, {}
        seeds = {name: program.inputs[upstream_name(name)] for name in program.sources}
        for name, seed in seeds.items():
            y = self.outputs.get(name)
            if (
                framework.is_tensor(y)
                and framework.wants_gradient(y)
                and (array := framework.array(y)).shape == seed.shape
            ):
                seeds[name] = dtypes.convert(seed, dtypes.name_of(array))
                sent[name] = self._copies.holding(upstream_name(name), seeds[name], y)
        outputs = [self.outputs[y] for y in sent]
        found, self.lost = self.state.leaves(outputs, program.wrt, [self._leaves[x] for x in self._given])
        self._leaves |= found
        leaves = [self._leaves[x] for x in program.wrt]
        if self._variant.name == BACKWARD_TWICE:
            framework.gradients(outputs, list(map(framework.apart, sent.values())), leaves, keep=True)
        with self._guarding():
            if program.order > 1:
                values = self._with_second_derivatives(program, sent)
            else:
                values = self._arrays(
                    map(gradient_name, program.wrt), framework.gradients(outputs, [*sent.values()], leaves)
                )
        changed = modified(self._left, self._now(self.state.inputs))
        changed += tuple(map(upstream_name, modified({y: seeds[y] for y in sent}, self._now(sent))))
        overruns = tuple(line for line in self._copies.overruns() if line not in self._overruns)
        return Sample(0, 0, 0, values, {}, changed, faults=overruns)

    def _with_second_derivatives(self, program: Program, sent: Mapping[str, Any]) -> dict[str, Array]:
        """Where autograd finds no path, the kernel's second derivative is zero, as its users would get it."""
        framework, names = self._framework, list(map(gradient_name, program.wrt))
        varied = {x: self._leaves[x] for x in program.wrt} | {upstream_name(y): g for y, g in sent.items()}
        again = [
            framework.tensor(program.inputs[upstream_name(n)].copy(), varied[x])
            for n, x in zip(names, program.wrt)
        ]
        outputs, leaves = [self.outputs[y] for y in sent], [self._leaves[x] for x in program.wrt]
        first, second = framework.second_gradients(outputs, [*sent.values()], leaves, again)
        seconds = [name for name, x in program.second_gradients.items() if x in varied]
        return self._arrays([*names, *seconds], [*first, *second])

    def _arrays(self, names: Iterable[str], found: Iterable[Any]) -> dict[str, Array]:
        given = {name: g for name, g in zip(names, found) if g is not None}
        for name in (name for name, g in given.items() if not self._framework.is_tensor(g)):
            kind = type(given[name]).__name__
            raise CannotFollow(f"the kernel's {name} is of the class {kind}, which only wraps other tensors")
        return {name: self._framework.array(g) for name, g in given.items()}

    def _call(self) -> None:
        with_gradients = self._followed.with_gradients and self._variant.name != NO_GRAD
        with self._framework.calling(with_gradients), self._guarding():
            self.returned = self._kernel(*self._args, **self._kwargs)

    def _guarding(self) -> Any:
        is_guarded = self._variant.name == GUARDED
        return (
            self._framework.allocating_by(self._copies.allocated) if is_guarded else contextlib.nullcontext()
        )

    def _now(self, tensors: Mapping[str, Any]) -> dict[str, Array]:
        return {name: self._framework.array(x) for name, x in tensors.items()}

    def _array(self, value: Any) -> Array:
        return np.array(self._framework.array(value) if self._framework.is_tensor(value) else value)


def further_picks(
    kernel: Any, arguments: Arguments, followed: Followed, count: int
) -> Iterator[dict[str, Array]]:
    """Of calls that all start alike, but for the random generators, which run on."""
    with arguments.generators.rewound():
        for _ in range(count):
            with contextlib.closing(KernelCall(kernel, arguments, followed, USUAL)) as call:
                call.run()
                yield picks(call.forward_sample().values)
