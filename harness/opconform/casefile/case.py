"""A case as the rest of the harness sees it: one matrix row in one dtype, with every default resolved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from opconform.casefile.tiers import tier_of
from opconform.common.graph import BACKWARD, FORWARD, Node, Subgraph, SymbolicShape, upstream_name
from opconform.common.tolerance import Tolerance
from opconform.dtypes import Array


class Problem(NamedTuple):
    path: Path
    line: int  # 0 if it concerns the file as a whole
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}" if self.line else f"{self.path}: {self.message}"


class BadFile(Exception):
    """Everything that is wrong with the files that a user gave."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(problems)
        self.problems = tuple(dict.fromkeys(problems))

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class Fill(NamedTuple):
    """One value in a block of a tensor. The bounds are a slice's, and belong to the last axes."""

    value: Any
    starts: tuple[int, ...] = ()
    stops: tuple[int, ...] = ()

    def block(self, rank: int) -> tuple[slice, ...]:
        starts, stops = ([*[None] * rank, *bounds][len(bounds) :] for bounds in (self.starts, self.stops))
        return tuple(map(slice, starts, stops))


@dataclass(frozen=True)
class Values:
    """How elements are drawn: normal, uniform, randint, linspace, values, special or file."""

    kind: str
    # Two numbers; for values a flat tuple, for file a path, and for special the ordinary elements' Values.
    arguments: Any = None
    scattered: tuple[Any, ...] = ()  # for special: these in place of the dtype's edge values
    sorted: bool = False
    fills: tuple[Fill, ...] = ()


STANDARD_NORMAL = Values("normal", (0.0, 1.0))


@dataclass(frozen=True)
class Input:
    shape: tuple[int, ...]
    dtype: str
    values: Values
    const: bool = False
    layout: str | None = None


@dataclass(frozen=True)
class Backward:
    wrt: tuple[str, ...]  # inputs or intermediate values
    sources: tuple[str, ...]  # the file's `from`
    upstream: Values | str = STANDARD_NORMAL  # or the name of an input
    layout: str | None = None  # of an upstream gradient that is drawn
    order: int = 1


@dataclass(frozen=True)
class Train:
    steps: int
    lr: float
    update: tuple[str, ...]


@dataclass(frozen=True)
class Dynamic:
    variables: tuple[str, ...]
    shapes: Mapping[str, SymbolicShape]  # of the inputs that differ among the rows of one compiled graph
    earlier: tuple["Case", ...]  # those of its rows that come before this one


@dataclass(frozen=True, eq=False)
class Case:
    file: str  # path within its suite, such as "Shrink.yaml"
    name: str
    params: Mapping[str, Any]  # the matrix row
    dtype: str
    path: Path
    line: int
    source: str  # the case's YAML, defaults included

    nodes: tuple[Node, ...]
    inputs: Mapping[str, Input]  # absent ones are left out, and are "" in the nodes
    outputs: tuple[str, ...]  # values only: a `grad(x)` that the file lists here is in `backward.wrt`
    backward: Backward | None = None
    tolerances: tuple[Tolerance, ...] = ()
    expect: Mapping[str, Array] = field(default_factory=dict)  # floats as float64, else in the tensor's dtype
    raises: Mapping[str, str] | None = None  # backend -> pattern; empty for `raises: true`
    equivalent: tuple[Node, ...] = ()
    train: Train | None = None
    aliases: Mapping[str, str] = field(default_factory=dict)  # void ones are left out
    may_modify: tuple[str, ...] = ()
    lowered: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    options: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    seed: int = 0
    note: str = ""
    weak: str = ""  # why a pass here cannot tell right from plainly wrong
    stated_tier: str = ""
    dynamic: Dynamic | None = None

    @property
    def op(self) -> str:
        return "+".join(node.op for node in self.nodes)

    @property
    def directions(self) -> tuple[str, ...]:
        return (FORWARD, BACKWARD) if self.backward else (FORWARD,)

    @cached_property
    def id(self) -> str:
        """Such as `Softmax/long_rows[n=4096] float16`."""
        row = ",".join(f"{name}={_compact(value)}" for name, value in self.params.items())
        return f"{self.file.rpartition('.')[0]}/{self.name}{f'[{row}]' if row else ''} {self.dtype}"

    @cached_property
    def tier(self) -> str:
        return self.stated_tier or tier_of(self)

    @cached_property
    def shapes(self) -> dict[str, list[int]]:
        return {name: list(spec.shape) for name, spec in self.inputs.items()}

    @cached_property
    def settings(self) -> dict[str, Any]:
        """The attributes that are plain data, and the layout of an input, for telling checks apart."""
        found = {
            key: value
            for node in self.nodes
            for key, value in node.attrs.items()
            if not (hasattr(value, "dtype") or isinstance(value, Subgraph))
        }
        return found | {"layout": next(iter(self.layouts.values()))} if self.layouts else found

    @cached_property
    def layouts(self) -> dict[str, str]:
        """Of the inputs and upstream gradients that have one."""
        found = {name: spec.layout for name, spec in self.inputs.items() if spec.layout}
        if how := self.backward:
            layout = found.get(how.upstream) if isinstance(how.upstream, str) else how.layout
            found |= dict.fromkeys(map(upstream_name, how.sources), layout) if layout else {}
        return found

    def values_only(self) -> "Case":
        """Without what only a live backend can be asked: memory, optimised graphs, further runs."""
        return replace(self, aliases={}, lowered={}, train=None, equivalent=(), dynamic=None)

    def check_id(self, backend: str, direction: str) -> str:
        return f"{self.id} {backend} {direction}"

    def problem(self, message: str) -> BadFile:
        return BadFile([Problem(self.path, self.line, f"{self.id}: {message}")])


def _compact(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"({','.join(map(_compact, value))})"
    if isinstance(value, Mapping):
        return f"({','.join(f'{key}:{_compact(item)}' for key, item in value.items())})"
    return "null" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
