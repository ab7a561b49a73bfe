"""What a backend may declare about the approximations that it makes on purpose."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

# TF32 keeps 11 bits, and tensor cores may truncate to them rather than round.
PRODUCT_ROUNDOFF = {"tf32": 2.0**-10, "float16": 2.0**-11, "bfloat16": 2.0**-8}
_NARROW = ("float16", "bfloat16", "float32")
_CHOICES = {
    "products": tuple(PRODUCT_ROUNDOFF),
    "accumulator": _NARROW,
    "intermediates": (*_NARROW, "float64"),
    "hardware": ("ampere", "ada", "hopper", "blackwell", "cdna3"),
    "partial_sums": _NARROW,
    "float8_sums": ("fast",),
    "rounding": ("stochastic",),
}


@dataclass(frozen=True, kw_only=True)
class Precision:
    products: str | None = None  # factors are cut to tf32, float16 or bfloat16 before being multiplied
    accumulator: str | None = None  # sums are kept in float16, bfloat16 or float32
    intermediates: str | None = None  # steps inside an operator are rounded to that type, and no coarser one
    ulps: float = 0.0  # library functions are this many ULP off
    absolute: float = 0.0  # library functions are this far off in absolute terms
    flush_subnormals: bool = False  # subnormal inputs and results may be read as zero
    hardware: str | None = None  # how its tensor cores add, and what its approximate functions cost
    partial_sums: str | None = None  # a sum of products may be split, and its parts stored in this dtype
    float8_sums: str | None = None  # "fast": a tensor core's short sum is never moved into float32
    rounding: str | None = None  # "stochastic": a result of 16 bits or fewer is either neighbour, by chance

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in (None, *choices):
                raise ValueError(f"{name} must be one of {', '.join(choices)}, not {getattr(self, name)!r}")
        if not (self.ulps >= 0 and self.absolute >= 0):
            raise ValueError("ulps and absolute cannot be negative")

    def __str__(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self._stated.items())

    def __repr__(self) -> str:
        words = (f"{name}={value!r}".replace("'", '"') for name, value in self._stated.items())
        return f"Precision({', '.join(words)})"

    @cached_property
    def _stated(self) -> dict[str, Any]:
        return {field.name: value for field in fields(self) if (value := getattr(self, field.name))}

    def _declares_nothing(self) -> bool:
        return self._stated.keys() <= {"hardware"}


FULL = Precision()

# One for the whole backend, or step -> its own, with "*" for the rest. A step is an operator's name; in a
# followed reference it is that with a dtype, as `step_name` writes it.
Declared = Precision | Mapping[str, Precision]


def step_name(op: str, dtype: str) -> str:
    return f"{op} in {dtype}"


def operator_of(step: str) -> str:
    return step.partition(" in ")[0]


def precision_for(declared: Declared, op: str) -> Precision:
    return declared if isinstance(declared, Precision) else declared.get(op, declared.get("*", FULL))


def each_of(declared: Declared) -> list[Precision]:
    return [declared] if isinstance(declared, Precision) else list(declared.values())


def is_full(declared: Declared) -> bool:
    """Whether it approximates nothing on purpose. Its hardware is no choice of a kernel's."""
    return all(each._declares_nothing() for each in each_of(declared))


def filled(declared: Declared, more: Precision) -> Any:
    """With what `more` states, wherever it states nothing itself."""
    if isinstance(declared, Precision):
        return replace(more, **declared._stated)
    return {op: filled(each, more) for op, each in {"*": FULL, **declared}.items()}
