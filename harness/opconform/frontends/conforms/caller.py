"""The calls of one kernel. What they give is plain data, so the kernel may be in another process."""

import contextlib
import traceback
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

import numpy as np

from opconform import dtypes
from opconform.adapter.backend import Unsupported
from opconform.adapter.execution import has_lost_the_device
from opconform.adapter.variants.subject import Arrays
from opconform.common.graph import BACKWARD, FORWARD, Program
from opconform.common.observation import Sample, modified, picks
from opconform.common.variants import NEW_BUFFERS, USUAL, Variant
from opconform.dtypes import Array
from opconform.frontends.conforms.arguments import Arguments
from opconform.frontends.conforms.calling import KernelCall
from opconform.frontends.conforms.own_state import KernelState
from opconform.frontends.conforms.reference import Followed
from opconform.ops.core.validation import CannotFollow

__tracebackhide__ = True

_FRAMES = 3  # of the kernel's own code, that a refusal quotes
_NOT_THE_KERNELS = ("opconform", "opconform_torch", "torch", "numpy", "contextlib")


@dataclass(frozen=True, kw_only=True)
class Attempt(Sample):
    """One call, in both directions. Names are the reference's, unless they are said to be the kernel's."""

    samples: Mapping[str, Sample]  # by direction, as far as it came
    backward: Program | None = None
    error: Exception | None = None  # itself, if the kernel is in this process
    has_crashed: bool = False  # so that no further call can be made
    returned: tuple[str, ...] = ()  # by the kernel's names
    outputs: Mapping[str, bool] = field(default_factory=dict)  # and updates: whether autograd records each
    placeless: tuple[str, ...] = ()  # updates of state that the kernel does not have
    lost: tuple[str, ...] = ()  # tensors of which it may have a copy that cannot be found
    carried: tuple[str, ...] = ()  # its variables that keep tensors from an earlier call
    counterparts: Mapping[str, str] = field(default_factory=dict)  # its names for the reference's tensors
    differing: tuple[str, ...] = ()  # of those, the ones that hold other values

    def is_like(self, other: Self) -> bool:
        return not self.refusal and all(y.is_like(other.samples[way]) for way, y in self.samples.items())


class Calls(Protocol):
    """As `Caller` has them."""

    @property
    def expendable(self) -> Collection[str]: ...

    def call(
        self, variant: Variant, values: Arrays, backward: Program | None, followed: Followed | None = None
    ) -> Attempt: ...

    def picks(self, count: int) -> list[dict[str, Array]]: ...

    def draws(self) -> Any: ...

    def shapes_of_its_own(self) -> list[tuple[int, ...]]: ...


class Caller:
    """Each call starts from the same state, and leaves all as it was."""

    def __init__(
        self, kernel: Any, arguments: Arguments, followed: Followed, may_modify: Iterable[str | int] = ()
    ) -> None:
        self.kernel, self._arguments, self._followed = kernel, arguments, followed
        self._framework = arguments.framework
        self.expendable = arguments.chosen(may_modify, followed.own, kernel) if may_modify else set()

    def call(
        self, variant: Variant, values: Arrays, backward: Program | None, followed: Followed | None = None
    ) -> Attempt:
        """With `values` in place of some inputs. `followed` is the reference on those, if it is known."""
        arguments = self._arguments.with_values(values)
        if not followed:
            program = self._followed.program
            inputs = {name: values.get(name, x) for name, x in program.inputs.items()}
            followed = replace(self._followed, program=replace(program, inputs=inputs))
        samples, failure = {}, dict[str, Any]()
        with (
            self.holding(values),
            contextlib.closing(KernelCall(self.kernel, arguments, followed, variant)) as call,
            arguments.generators.rewound(),
        ):
            call.spoil_free_memory(backward or followed.program)
            try:
                call.run(self.expendable, self._arguments if variant.name == NEW_BUFFERS else None)
                samples[FORWARD] = call.forward_sample()
                if backward:
                    samples[BACKWARD] = call.backward_sample(backward, values)
            except (CannotFollow, Unsupported):
                raise
            except Exception as error:
                failure = {
                    "refusal": described(error),
                    "error": error,
                    "has_crashed": has_lost_the_device(error),
                }
        own = {name: place.name for name, place in call.state.counterparts.items()}
        return Attempt(
            {name: y for sample in samples.values() for name, y in sample.values.items()},
            variant=variant,
            samples=samples,
            backward=backward,
            returned=tuple(arguments.outputs_in(call.returned)),
            outputs={name: self._framework.wants_gradient(y) for name, y in call.outputs.items()},
            placeless=tuple(call.placeless),
            lost=tuple(call.lost),
            carried=tuple(call.carried),
            counterparts=own,
            differing=modified({name: followed.program.inputs[name] for name in own}, call.state.before),
            **failure,
        )

    def _state(self) -> KernelState:
        return KernelState(self.kernel, self._arguments.state, self._followed, self._framework)

    @contextlib.contextmanager
    def holding(self, values: Arrays) -> Iterator[None]:
        """Those of `values` that are no arguments, such as parameters, go into the kernel's own tensors."""
        names = values.keys() & self._followed.captured.keys()
        own = self._state().inputs if names else {}
        with self._overwritten((own[name], values[name]) for name in names):
            yield

    @contextlib.contextmanager
    def _overwritten(self, pairs: Iterable[tuple[Any, Array]]) -> Iterator[None]:
        with contextlib.ExitStack() as undo:
            for tensor, array in pairs:
                undo.callback(self._framework.overwrite, tensor, np.array(self._framework.array(tensor)))
                self._framework.overwrite(tensor, array)
            yield

    def shapes_of_its_own(self) -> list[tuple[int, ...]]:
        """Of the floats that its results depend on and that the reference lacks, such as folded weights."""
        usual, found = self.call(USUAL, {}, None), []
        for x in self._state().strangers():
            if dtypes.is_float(dtype := dtypes.name_of(array := self._framework.array(x))):
                with self._overwritten([(x, dtypes.convert(2 * dtypes.widest(array) + 1, dtype))]):
                    if not self.call(USUAL, {}, None).is_like(usual):
                        found.append(array.shape)
        return found

    def _plain_call(self) -> contextlib.closing[KernelCall]:
        return contextlib.closing(KernelCall(self.kernel, self._arguments, self._followed, USUAL))

    def picks(self, count: int) -> list[dict[str, Array]]:
        """Of calls that all start alike, but for the random generators, which run on."""
        found = []
        with self._arguments.generators.rewound():
            for _ in range(count):
                with self._plain_call() as call:
                    call.run()
                    found.append(picks(call.forward_sample().values))
        return found

    def seeds_a_generator(self) -> bool:
        """Whether it does so in each call, so that all its calls are one."""
        generators, states = self._arguments.generators, []
        with generators.rewound():
            for _ in range(2):
                with self._plain_call() as call:
                    call.run()
                states.append(generators.as_bytes())
        return bool(states[0] == states[1])

    def draws(self) -> Any:
        """What it asks torch's generators for."""
        with self._plain_call() as call, self._arguments.generators.rewound():
            return self._arguments.generators.draws_of(call.run)


def described(error: BaseException) -> str:
    """With the last lines of the user's own code that led to it."""
    own = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] not in _NOT_THE_KERNELS
        and not frame.f_code.co_filename.startswith("<frozen")
    ]
    frames = traceback.StackSummary.extract(iter(own[-_FRAMES:]))
    lines = [f"at {frame.filename}:{frame.lineno}: {frame.line}" for frame in frames]
    return "\n".join([f"{type(error).__name__}: {error}".strip(), *lines])
