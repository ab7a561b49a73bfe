"""One call of a user's kernel, forward and backward, and what it is seen to do."""

import contextlib
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.adapter.variants.buffers import Buffers
from opconform.adapter.variants.engine import other_values
from opconform.common.graph import Program, gradient_name, upstream_name
from opconform.common.observation import Sample, modified
from opconform.common.variants import BACKWARD_TWICE, GUARDED, GUARDED_HUGE, NO_GRAD, REUSED, Variant
from opconform.dtypes import Array
from opconform.frontends.conforms.arguments import Arguments, matched
from opconform.frontends.conforms.own_state import KernelState
from opconform.frontends.conforms.reference import Followed
from opconform.ops.core.validation import CannotFollow

__tracebackhide__ = True

_SPOILT = 3  # blocks of memory for each result


class KernelCall:
    """What is not copied for it, such as a module's parameters, is put back as it was when it is closed."""

    def __init__(self, kernel: Any, arguments: Arguments, followed: Followed, variant: Variant) -> None:
        self._kernel, self._arguments, self._followed, self._variant = kernel, arguments, followed, variant
        self._framework = framework = arguments.framework
        self._buffers, tensors = Buffers(framework, variant), arguments.tensors
        moved = {
            n: self._buffers.holding(n, framework.array(x), x)
            for n, x in tensors.items()
            if self._moves(n, x)
        }
        copies = moved | framework.copies({n: x for n, x in tensors.items() if n not in moved})
        pairs = {name: framework.as_argument(copies[name], x) for name, x in tensors.items()}
        self._given = {name: given for name, (given, _) in pairs.items()}
        self._args, self._kwargs = arguments.with_tensors(self._given)
        self.state = KernelState(kernel, arguments.state_of(self._args, self._kwargs), followed, framework)
        self.state.note_values(self._now(arguments.tensors))
        self._leaves = self.state.inputs | {name: leaf for name, (_, leaf) in pairs.items()}
        self.returned: Any = None
        self.outputs: dict[str, Any] = {}  # with the updates
        self.placeless: list[str] = []  # these three are as in `Attempt`
        self.lost: list[str] = []
        self.carried: list[str] = []
        self._faults: list[str] = []

    def _moves(self, name: str, x: Any) -> bool:
        """Any other tensor is stored as the caller's is."""
        is_movable = name not in self._followed.pinned and not self._framework.is_complex(x)
        return is_movable and self._buffers.concerns(name, tuple(x.shape))

    def close(self) -> None:
        self.state.put_back()

    def spoil_free_memory(self, program: Program) -> None:
        """Or a kernel that writes nothing would return what an earlier call has left there, and pass."""
        kinds = [program.types[name] for name in program.results if name in program.types]
        sizes = [math.prod(shape) * dtypes.NUMPY[dtype].itemsize for dtype, shape in kinds]
        self._framework.spoil_free_memory(sizes * _SPOILT, next(iter(self.state.inputs.values()), None))

    def run(self, declared: Collection[str] = (), earlier: Arguments | None = None) -> None:
        """`declared` are the names in `may_modify`. With `earlier`, it is first called on a copy of those."""
        if self._variant.name == REUSED:
            for name, x in self._given.items():
                if dtypes.is_float(dtypes.name_of(values := self.state.before[name])):
                    self._framework.overwrite(x, other_values(values))
            self._call_after(self._args, self._kwargs, declared)
        elif earlier:
            copy = earlier.copied()
            self._call_after(copy.args, copy.kwargs, declared)
        else:
            self.returned = self._call(self._args, self._kwargs)

    def _call_after(self, args: Sequence[Any], kwargs: Mapping[str, Any], declared: Collection[str]) -> None:
        with self._arguments.generators.rewound():
            outputs = self._arguments.outputs_in(self._call(args, kwargs))
        kept = {name: y for name, y in outputs.items() if self._framework.is_tensor(y)}
        self.state.changes()
        self.carried = self.state.rewind(declared)
        earlier = {name: self._array(y) for name, y in kept.items()}
        self.returned = self._call(self._args, self._kwargs)
        # Otherwise they may be views of its inputs.
        if not modified(self.state.before, self._now(self.state.inputs)):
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
        self._overruns = tuple(self._buffers.overruns())
        kept = (f"{name} is still there, though the reference removes it" for name in changes.kept)
        faults = (*self._faults, *kept, *self._overruns)
        return Sample(values, modified=tuple(changes.modified), faults=faults, waived=tuple(self.placeless))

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

    def backward_sample(self, program: Program, given: Mapping[str, Array]) -> Sample:
        """Gradients that the kernel does not give are missing from it. `given` may replace upstream ones."""
        framework, sent, before = self._framework, {}, self.state.before
        written = modified(before, self._now(self.state.inputs))
        left = before | {name: self._array(self.state.inputs[name]) for name in written}
        inputs = {**program.inputs, **given}
        seeds = {name: inputs[upstream_name(name)] for name in program.sources}
        for name, seed in seeds.items():
            y = self.outputs.get(name)
            if (
                framework.is_tensor(y)
                and framework.wants_gradient(y)
                and (array := framework.array(y)).shape == seed.shape
            ):
                seeds[name] = dtypes.convert(seed, dtypes.name_of(array))
                if self._moves(upstream_name(name), y):
                    sent[name] = self._buffers.holding(upstream_name(name), seeds[name], y)
                else:
                    sent[name] = framework.tensor(seeds[name].copy(), y)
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
        changed = modified(left, self._now(self.state.inputs))
        changed += tuple(map(upstream_name, modified({y: seeds[y] for y in sent}, self._now(sent))))
        overruns = tuple(line for line in self._buffers.overruns() if line not in self._overruns)
        return Sample(values, modified=changed, faults=overruns)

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

    def _call(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        with_gradients = self._followed.with_gradients and self._variant.name != NO_GRAD
        with self._framework.calling(with_gradients), self._guarding():
            return self._kernel(*args, **kwargs)

    def _guarding(self) -> Any:
        if self._variant.name in (GUARDED, GUARDED_HUGE):
            return self._framework.allocating_by(self._buffers.allocated)
        return contextlib.nullcontext()

    def _now(self, tensors: Mapping[str, Any]) -> dict[str, Array]:
        return {name: self._framework.array(x) for name, x in tensors.items()}

    def _array(self, value: Any) -> Array:
        return np.array(self._framework.array(value) if self._framework.is_tensor(value) else value)
