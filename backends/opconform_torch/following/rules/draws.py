"""Operations that draw random numbers. Each keeps what torch has drawn, since a kernel may draw the same."""

from collections.abc import Callable, Sequence
from typing import Any

import torch

from opconform import Tensor, dtypes, op
from opconform_torch.arrays import array_of

Results = Sequence[torch.Tensor]


def _own(result: torch.Tensor) -> Any:
    return array_of(result).copy()


def _bernoulli(x: Tensor, p: Any = None, *, first: Any, results: Results, notebook: Any) -> Tensor:
    if p is None:
        p = 0.5 if results[0] is first else x
    odds = p if isinstance(p, Tensor) else notebook.constant(p, "float64")
    return notebook.coin(_own(results[0] != 0), odds)


def _dropout(
    x: Tensor, p: float, train: bool | None, *, results: Results, notebook: Any
) -> tuple[Tensor, Tensor]:
    if train is False or not x.size:
        return x, x.constant(True, "bool").expand(x.shape)
    keeps = notebook.coin(_own(results[1]), notebook.constant(1 - p, "float64"))
    return op.Where(keeps, x * (1 / (1 - p) if p < 1 else 0), 0), keeps


def _numbers(name: str, limits: Callable[..., tuple[Any, Any]]) -> Callable[..., Tensor | None]:
    def rule(x: Any, *, given: Any, results: Results, notebook: Any, **settings: Any) -> Tensor | None:
        start, width = limits(given)
        if results[0].is_complex() or isinstance(start, torch.Tensor) or isinstance(width, torch.Tensor):
            return None
        found: Tensor = notebook.numbers(_own(results[0]), name, float(start), float(width))
        return found

    return rule


def _multinomial(
    x: Tensor, num_samples: int, replacement: bool = False, *, results: Results, notebook: Any
) -> Tensor:
    own = _own(results[0])
    found: Tensor = notebook.picks(own, x) if replacement or num_samples == 1 else notebook.draw(own, True)
    return found


def _of_any_law(x: Any, *, results: Results, notebook: Any, **settings: Any) -> Tensor | None:
    return notebook.draw(_own(results[0]), False) if dtypes.canonical(str(results[0].dtype)) else None


_UNIFORM = _numbers(
    "uniform", lambda given: (given.get("from", 0), given.get("to", 1) - given.get("from", 0))
)
_NORMAL = _numbers("normal", lambda given: (given.get("mean", 0), given.get("std", 1)))
_WITHOUT_A_LAW = "randint randint_like random randperm exponential cauchy log_normal geometric"
RULES = {
    "bernoulli": _bernoulli,
    "native_dropout": _dropout,
    "multinomial": _multinomial,
    **dict.fromkeys(("rand", "rand_like", "uniform"), _UNIFORM),
    **dict.fromkeys(("randn", "randn_like", "normal"), _NORMAL),
    **dict.fromkeys(_WITHOUT_A_LAW.split(), _of_any_law),
}
