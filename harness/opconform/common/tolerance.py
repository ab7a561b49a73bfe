"""A bound that a user states in place of the derived one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tolerance:
    kind: str  # derived, exact, ulp or isclose
    ulp: float = 0.0
    rtol: float = 0.0
    atol: float = 0.0
    # Each narrows where it applies; empty means everywhere. Rules for other dtypes are dropped on loading.
    backends: tuple[str, ...] = ()
    tensors: tuple[str, ...] = ()
