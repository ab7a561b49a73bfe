"""What an adapter implements: compile a graph once, run it many times."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any

from opconform.common.graph import DIRECTIONS, Program
from opconform.common.result import NATIVE
from opconform.dtypes import Array
from opconform.ops.accuracy.precision import FULL, Declared

Kernel = Callable[..., Any]
Values = dict[str, Any]  # a framework's own tensors, by name


class Unsupported(Exception):
    """The backend cannot do this, by a limit that it declares. Never counted as a pass."""


class HarnessError(Exception):
    """The fault is the adapter's or the harness's, not the framework's."""


@dataclass(frozen=True)
class Outcome:
    """What one run gave.

    A backend that works in the host's memory fills `values` alone, with views and never copies: the
    harness then reads changes and sharing off the arrays. One on a device reports them itself.
    """

    values: Mapping[str, Array]  # every name in `Program.results`
    inputs_after: Mapping[str, Array] | None = None
    shared: Collection[tuple[str, str]] | None = None  # (output, input) pairs that overlap in memory
    faults: tuple[str, ...] = ()  # what else it saw go wrong, such as a write past a buffer
    waived: tuple[str, ...] = ()  # gradients that it declares it does not give, which are then not judged


class Compiled:
    via: str = NATIVE
    lowered: Program | None = None  # what the framework was given, unless `via` is native
    remarks: tuple[str, ...] = ()  # shown with the result
    # Read only when `Program.inspected`; a backend with no optimised graph leaves them.
    node_counts: Mapping[str, int] | None = None
    graphs: Mapping[str, bytes] = MappingProxyType({})  # file name -> content

    requires: frozenset[str] = frozenset()  # what it needs of its callers, and so is not tried without
    promises: frozenset[str] = frozenset()  # what it is held to, beyond right values

    def run(self, inputs: Mapping[str, Array]) -> Outcome:
        """`inputs` are fresh, writable and laid out as the case asks; hand them over without copying."""
        raise NotImplementedError

    def run_backward_twice(self, inputs: Mapping[str, Array]) -> Outcome:
        """As `run`, with the gradients of a second backward pass from the one forward pass."""
        raise Unsupported("it has no backward pass of its own")


class Backend:
    """Options given after the backend's name reach the constructor as keyword arguments, all text.

    The constructor raises if the backend cannot work as asked, for one if its device is absent.
    """

    name: str = ""  # default: the entry point's
    version: str = ""  # the framework's, which known failures refer to
    device: str = "cpu"
    directions: tuple[str, ...] = DIRECTIONS
    max_workers: int | None = None
    takes_strides: bool = True
    wants_constants: bool = False  # axes, pads, scales and the like must be known when it compiles
    takes_dynamic: bool = False  # one compiled graph takes the changes that `Program.dynamic` announces
    has_views: bool = True  # whether a result can lie in an input's memory
    narrow_dtypes: Collection[str] = ()  # those of 8 bits or fewer that it can be given, int8 and uint8 apart
    max_order: int = 1  # of the derivatives that it gives
    thorough: bool = False  # whether each check also runs in other layouts, between guards, and so on
    precision: Declared = FULL
    hardware: str | None = None  # its device's, which counts where `precision` names none
    engine: str | None = None  # that computes on its device, and so judges its large checks
    control: str = ""  # a backend whose failures are not this one's, as a rewriter's runtime
    known_failures: Path | None = None  # a file, or a folder of them

    def compile(self, program: Program) -> Compiled:
        raise NotImplementedError

    def release(self) -> None:
        """After each check: gives back a device's memory that it has cached, which other workers may need."""

    def script(self, program: Program, literal: Callable[[Array], str]) -> str:
        """For `opconform repro`: Python source that uses the framework alone, with NumPy as `np`.

        It defines the text `VERSION`, and `run(inputs)` from a dictionary of arrays to another. `literal`
        writes an array as an expression.
        """
        raise Unsupported("its adapter writes no scripts")

    def explain(self, error: Exception) -> Exception:
        """What an exception from `compile` or `run` means.

        Return `Unsupported` for the framework's own "no such kernel", `HarnessError` for one that is not
        the framework's at all, and otherwise the error itself: the framework rejected the input.
        """
        return error
