"""Complex numbers, as far as rotary embeddings take them. The rest is opaque."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from torch.utils._pytree import tree_leaves, tree_map_only

from opconform import Tensor, dtypes, op

# They treat the real and the imaginary parts alike, given complex operands alone.
_LINEAR = ("add", "sub", "neg", "clone", "_to_copy", "copy", "index", "index_select", "cat", "sum", "repeat")


@dataclass(frozen=True, eq=False)
class Pair:
    real: Tensor
    imaginary: Tensor

    @classmethod
    def of(cls, joined: Tensor) -> "Pair":
        return cls(
            *(part.reshape(joined.shape[:-1]) for part in op.Split(joined, [1, 1], axis=-1, outputs=2))
        )

    def joined(self) -> Tensor:
        return op.Concat(*(part.reshape((*part.shape, 1)) for part in (self.real, self.imaginary)), axis=-1)


def on_pairs(name: str, rule: Callable[..., Any]) -> Callable[..., Any]:
    def by_parts(*args: Any, **named: Any) -> Pair | None:
        operands = tree_leaves((args, named))
        has_real = any(isinstance(x, Tensor) and dtypes.is_float(x.dtype) for x in operands)
        if has_real or not isinstance(named.get("other", tree_leaves(args)[0]), Pair):
            return None
        real, imaginary = (
            rule(*tree_map_only(Pair, pick, args), **tree_map_only(Pair, pick, named))
            for pick in (lambda z: z.real, lambda z: z.imaginary)
        )
        return None if real is None else Pair(real, imaginary)

    return _OWN.get(name) or (by_parts if name in _LINEAR else lambda *args, **named: None)


def _times(a: Any, other: Any, *, to: str) -> Pair:
    a, b = (a, other) if isinstance(a, Pair) else (other, a)
    if not isinstance(b, Pair):
        return Pair(a.real * b, a.imaginary * b)
    return Pair(a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real)


def _polar(size: Tensor, angle: Tensor) -> Pair:
    return Pair(size * op.Cos(angle), size * op.Sin(angle))


def _complex(real: Tensor, imag: Tensor, *, shape: tuple[int, ...]) -> Pair:
    return Pair(real.expand(shape), imag.expand(shape))


RULES = {"polar": _polar, "complex": _complex}
_OWN: dict[str, Any] = {"mul": _times, **RULES}
