"""What a backend may declare about the approximations that it makes on purpose."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

# TF32 keeps 11 bits, and tensor cores may truncate to them rather than round.
PRODUCT_ROUNDOFF = {"tf32": 2.0**-10, "float16": 2.0**-11, "bfloat16": 2.0**-8}


@dataclass(frozen=True, kw_only=True)
class Precision:
    products: str | None = None  # factors are cut to tf32, float16 or bfloat16 before being multiplied
    accumulator: str | None = None  # sums are kept in float16, bfloat16 or float32
    intermediates: str | None = None  # steps inside an operator are rounded to that type, and no coarser one
    ulps: float = 0.0  # library functions are this many ULP off
    absolute: float = 0.0  # library functions are this far off in absolute terms
    flush_subnormals: bool = False  # subnormal inputs and results may be read as zero

    def __post_init__(self) -> None:
        narrow = ("float16", "bfloat16", "float32")
        allowed = {
            "products": tuple(PRODUCT_ROUNDOFF),
            "accumulator": narrow,
            "intermediates": (*narrow, "float64"),
        }
        for name, choices in allowed.items():
            if getattr(self, name) not in (None, *choices):
                raise ValueError(f"{name} must be one of {', '.join(choices)}, not {getattr(self, name)!r}")
        if not (self.ulps >= 0 and self.absolute >= 0):
            raise ValueError("ulps and absolute cannot be negative")

    def __str__(self) -> str:
        return ", ".join(f"{f.name}={getattr(self, f.name)}" for f in fields(self) if getattr(self, f.name))


FULL = Precision()

# One for the whole backend, or operator -> its own, with "*" for the rest.
Declared = Precision | Mapping[str, Precision]


def precision_for(declared: Declared, op: str) -> Precision:
    return declared if isinstance(declared, Precision) else declared.get(op, declared.get("*", FULL))
