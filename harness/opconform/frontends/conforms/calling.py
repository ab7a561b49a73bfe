"""Calling a user's kernel, forward and backward, and observing what it does."""

import contextlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.frontends.conforms.arguments import Arguments, matched
from opconform.frontends.conforms.buffers import Copies
from opconform.frontends.conforms.reference import Followed
from opconform.model.graph import Program, gradient_name, upstream_name
from opconform.model.observation import Sample, modified
from opconform.model.variants import BACKWARD_TWICE, GUARDED, NO_GRAD, REUSED, Variant

__tracebackhide__ = True

USUAL = Variant("")


class KernelCall:
    """A kernel's own tensors, such as a module's parameters, are put back as they were when it is closed."""

    def __init__(
        self, kernel: Any, arguments: Arguments, captured: Mapping[str, Any], variant: Variant
    ) -> None:
        self._kernel, self._arguments, self._variant = kernel, arguments, variant
        self._framework = framework = arguments.framework
        self._copies = Copies(framework, variant)
        pairs = {
            n: framework.as_argument(x, arguments.tensors[n])
            for n, x in self._copies.of(arguments.tensors).items()
        }
        self.own = arguments.parameters(kernel)
        self._brought = {name: self.own.get(name, x) for name, x in captured.items()}
        self._given = {name: given for name, (given, _) in pairs.items()} | self._brought
        self.leaves = {name: leaf for name, (_, leaf) in pairs.items()} | self._brought
        self.before = self._now(arguments.tensors) | {
            name: self._array(x) for name, x in self._brought.items()
        }
        self.returned: Any = None
        self.outputs: dict[str, Any] = {}
        self._faults: list[str] = []

    def close(self) -> None:
        self._put_back(self._brought)

    def run(self) -> None:
        if self._variant.name != REUSED:
            self._call()
            return
        for name in self._arguments.tensors:
            if dtypes.is_float(dtypes.name_of(values := self.before[name])):
                self._framework.overwrite(self._given[name], np.roll(values, 1))
        self._call()
        kept = {n: y for n, y in matched(self.returned, []).items() if self._framework.is_tensor(y)}
        self._put_back(self._given)
        earlier = {name: self._array(y) for name, y in kept.items()}
        self._call()
        if not modified(self.before, self._now(self._given)):  # else they may rightly be views of its inputs
            changed = modified(earlier, self._now(kept))
            self._faults += [f"{name} of an earlier call was overwritten" for name in changed]

    def forward_sample(self, followed: Followed) -> Sample:
        self.outputs = matched(self.returned, followed.returned)
        updated = {y: self._after.get(x) for y, x in followed.updates.items()}
        wanted = {
            name: y for name, y in {**self.outputs, **updated}.items() if name in followed.program.outputs
        }
        values = {name: self._array(y) for name, y in wanted.items() if y is not None}
        differing = modified(self.before, self._now(self._given))
        self._left = self.before | {name: self._array(self._given[name]) for name in differing}
        changed = tuple(name for name in differing if name not in followed.updates.values())
        self._overruns = tuple(self._copies.overruns())
        return Sample(0, 0, 0, values, {}, changed, faults=(*self._faults, *self._overruns))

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
        outputs, leaves = [self.outputs[y] for y in sent], [self.leaves[x] for x in program.wrt]
        if self._variant.name == BACKWARD_TWICE:
            framework.gradients(outputs, list(map(framework.apart, sent.values())), leaves, keep=True)
        with self._guarding():
            if program.order > 1:
                values = self._with_second_derivatives(program, sent)
            else:
                values = self._arrays(
                    map(gradient_name, program.wrt), framework.gradients(outputs, [*sent.values()], leaves)
                )
        changed = modified(self._left, self._now(self._given))
        changed += tuple(map(upstream_name, modified({y: seeds[y] for y in sent}, self._now(sent))))
        overruns = tuple(line for line in self._copies.overruns() if line not in self._overruns)
        return Sample(0, 0, 0, values, {}, changed, faults=overruns)

    def _with_second_derivatives(self, program: Program, sent: Mapping[str, Any]) -> dict[str, Array]:
        """Where autograd finds no path, the kernel's second derivative is zero, as its users would get it."""
        framework, names = self._framework, list(map(gradient_name, program.wrt))
        varied = {x: self.leaves[x] for x in program.wrt} | {upstream_name(y): g for y, g in sent.items()}
        again = [
            framework.tensor(program.inputs[upstream_name(n)].copy(), varied[x])
            for n, x in zip(names, program.wrt)
        ]
        outputs, leaves = [self.outputs[y] for y in sent], [self.leaves[x] for x in program.wrt]
        first, second = framework.second_gradients(outputs, [*sent.values()], leaves, again)
        seconds = [name for name, x in program.second_gradients.items() if x in varied]
        return self._arrays([*names, *seconds], [*first, *second])

    def _arrays(self, names: Iterable[str], found: Iterable[Any]) -> dict[str, Array]:
        return {name: self._framework.array(g) for name, g in zip(names, found) if g is not None}

    def _call(self) -> None:
        args, kwargs = self._arguments.with_tensors(self._given)
        with self._framework.with_gradients(self._variant.name != NO_GRAD), self._guarding():
            self.returned = self._kernel(*args, **kwargs)
        self._after = dict(self._arguments.tensors_in(args, kwargs)) | self._brought

    def _guarding(self) -> Any:
        is_guarded = self._variant.name == GUARDED
        return (
            self._framework.allocating_by(self._copies.allocated) if is_guarded else contextlib.nullcontext()
        )

    def _put_back(self, tensors: Mapping[str, Any]) -> None:
        for name in modified({name: self.before[name] for name in tensors}, self._now(tensors)):
            self._framework.overwrite(tensors[name], self.before[name])

    def _now(self, tensors: Mapping[str, Any]) -> dict[str, Array]:
        return {name: self._framework.array(x) for name, x in tensors.items()}

    def _array(self, value: Any) -> Array:
        return np.array(self._framework.array(value) if self._framework.is_tensor(value) else value)
