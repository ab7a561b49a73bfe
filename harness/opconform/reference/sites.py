"""The places in a program that some inputs never put to the test: its branches, limits and small terms.

A site is a primitive, with the result that a kernel which lacks a part of it would give there. Inputs show
the site if that changes the program's outputs. A composite has the sites of its primitives.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.common.graph import Program
from opconform.dtypes import Array
from opconform.ops.core import Tensor
from opconform.ops.core.validation import TooLarge, size_limit
from opconform.reference.evaluator import Float64, compute
from opconform.reference.tape import Operands, Use

LARGER, SMALLER, EITHER = (1,), (-1,), (1, -1)
_KINKED = ("Abs", "Celu", "Elu", "Gelu", "Relu", "Selu", "Sign", "Softplus")
_SATURATING = ("Erf", "Sigmoid", "Softsign", "Tanh")
_BY_EXPONENTIAL = ("Celu", "Elu", "Exp", "Gelu", "Selu", "Sigmoid", "Softplus", "Tanh")
_COMPARISONS = ("Greater", "GreaterOrEqual", "Less", "LessOrEqual")
_EXTREMA = {"MaxPool": np.maximum, "ReduceMax": np.maximum, "ReduceMin": np.minimum}
_FAR = 256  # past which an exponential overflows in float32, even of a softmax's largest operand
_START = 1 << 16  # from which, or from whose negation, a careless kernel starts an extremum
_MARKED = 0.1  # a relative change that no rounding hides
_STEP = 1 << 14  # what a step costs by itself, in elements
_HEADROOM = 16  # below the largest number, for a kernel's own intermediates


class Site(NamedTuple):
    words: str  # what inputs that show it reach; {} is the step's operator
    otherwise: Callable[[], Array]
    needs: tuple[int, ...] = EITHER  # which way the operand's size must go to show it
    is_branch: bool = True  # of the reference's own, and not only of how kernels compute it
    value: float | None = None  # that the operand must have exactly
    is_range: bool = False  # to reach it is enough, since a kernel's overflow shows where no change would


class Reach(NamedTuple):
    """How far one evaluation has reached a site."""

    site: Site  # without its arrays
    step: int  # of the followed program
    change: float  # the largest relative one, at the site itself
    share: float  # of the elements that change markedly


Key = tuple[int, int]  # the primitive's number, and the site's among its own


class Survey(NamedTuple):
    outputs: Mapping[str, Array]
    reached: Mapping[Key, Reach]
    wild: frozenset[int]  # the primitives whose tensors are near the end of their dtype's range, or past it
    work: int  # in elements

    def effect_on(self, other: "Survey") -> float:
        """The largest change of an output's element, beside its own size and its tensor's."""
        return max(_largest_change(y, other.outputs[name]) for name, y in self.outputs.items())


def survey(
    program: Program,
    values: Mapping[str, Array],
    most_elements: int,
    watched: Callable[[Key, Site], bool] = lambda key, site: False,
    without: Collection[Key] = (),
    within: str = "float64",
) -> Survey:
    """With `values` in place of some inputs. Raises TooLarge if a tensor has over `most_elements`.

    Each float is to stay in the range of its own dtype, and `within` that of this one.
    """
    evaluator = _Surveyor(watched, without, 8 * most_elements, within)
    with size_limit(most_elements):
        found = evaluator.forward(program, {**program.inputs, **values})
    outputs = {name: found[name].array for name in program.outputs}
    return Survey(
        outputs, evaluator.reached, frozenset(evaluator.wild), evaluator.elements + _STEP * evaluator.count
    )


class _Surveyor(Float64):
    def __init__(
        self, watched: Callable[[Key, Site], bool], without: Collection[Key], most_in_all: int, within: str
    ) -> None:
        super().__init__()
        self._watched, self._without, self._most_in_all = watched, without, most_in_all
        self._within = within
        self.reached: dict[Key, Reach] = {}
        self.wild: set[int] = set()
        self.count = self.elements = 0
        self._step, self._op = -1, ""

    def entering(self, op: str) -> None:
        self._op = op

    def entering_step(self, op: str, operands: Operands) -> None:
        self._step, self._op = self._step + 1, op
        self.forget()

    def primitive(self, use: Use) -> Sequence[Tensor]:
        first, *others = super().primitive(use)
        y, number = first.array, self.count
        self.count, self.elements = number + 1, self.elements + (y.size if y.base is None else 0)
        if self.elements > self._most_in_all:
            raise TooLarge("its steps are too many and too large to be held at once")
        if not y.size:
            return [first, *others]
        if not all(self._is_in_range(x) for x in (first, *use.inputs) if x is not None and x.size):
            self.wild.add(number)
        for place, site in enumerate(_sites(use, y, is_a_step=use.operator.name == self._op)):
            if (number, place) in self._without:
                first = Tensor(self, np.broadcast_to(site.otherwise(), y.shape).astype(y.dtype), first.dtype)
            if self._watched((number, place), site):
                changes = _changes(y, site.otherwise())
                bare = site._replace(words=site.words.format(self._op), otherwise=lambda: np.zeros(0))
                share = np.count_nonzero(changes > _MARKED) / y.size
                self.reached[number, place] = Reach(bare, max(self._step, 0), float(changes.max()), share)
        return [first, *others]

    def _is_in_range(self, x: Tensor) -> bool:
        if x.dtype not in dtypes.FLOATS:
            return True
        largest = min(dtypes.FORMATS[dtype].largest for dtype in (x.dtype, self._within))
        return bool(max(x.array.max(), -x.array.min()) * _HEADROOM < largest)


def _changes(y: Array, other: Array) -> Array:
    if y.dtype == bool:
        return np.asarray(y != other, float)
    return np.asarray(
        np.fmax(np.abs(other - y) / (np.abs(other) + np.abs(y)), np.isfinite(y) != np.isfinite(other))
    )


def _largest_change(y: Array, other: Array) -> float:
    if y.shape != other.shape or y.dtype.kind != "f":
        return float(not np.array_equal(y, other))
    if (np.isfinite(y) != np.isfinite(other)).any():
        return 1.0
    y, other = y[is_finite := np.isfinite(y)], other[is_finite]
    with np.errstate(all="ignore"):
        return float(
            np.fmax.reduce(np.abs(other - y) / (np.abs(y) + np.sqrt(np.sum(y * y) / y.size)), initial=0)
        )


def _sites(use: Use, y: Array, is_a_step: bool) -> Iterator[Site]:
    """They depend on the shapes and the constants alone, so a key means the same site for any inputs."""
    name, operands = use.operator.name, use.arrays
    if not operands or operands[0] is None:
        return
    if (x := operands[0]).dtype.kind != "f":
        if name == "Equal" and x.dtype.kind in "iu" and operands[1].size == 1 < x.size:
            value = operands[1].item()
            yield Site(f"the test of {{}} for {value}", lambda: np.zeros_like(y), value=value)
    elif name == "Clip":
        yield from _of_limits(y, *operands)
    elif name in ("Max", "Min") and len(operands) == 2:
        for place, (own, other) in enumerate((operands, operands[::-1])):
            which = f"the limit {own.item():.3g}" if own.size == 1 < y.size else f"operand {place + 1}"
            yield Site(f"{which} of {{}}", other.view)
    elif name in _COMPARISONS:
        yield from _of_comparison(y, *operands)
    elif name == "Add":
        for own, other in (operands, operands[::-1]):
            if own.size == 1 < y.size or (own.size == 1 and own is operands[1]):
                yield Site(
                    f"the {own.item():.3g} that {{}} adds", other.view, SMALLER, is_branch=bool(own.item())
                )
    elif name in _EXTREMA and is_a_step:
        sign = "positive" if name == "ReduceMin" else "negative"
        yield Site(f"a {sign} result of {{}}", lambda: _EXTREMA[name](y, 0), is_branch=False)
        start = _START if name == "ReduceMin" else -_START
        yield Site(
            f"a result of {{}} past {start:,}", lambda: _EXTREMA[name](y, start), LARGER, is_branch=False
        )
    else:
        yield from _of_function(name, x, y, lambda other: compute(use, [other])[0])


def _of_limits(y: Array, x: Array, low: Array | None, high: Array | None) -> Iterator[Site]:
    if low is not None:
        yield Site(f"the lower limit {low.item():.3g} of {{}}", lambda: np.where(x < low, x, y))
    if high is not None:
        yield Site(f"the upper limit {high.item():.3g} of {{}}", lambda: np.where(x > high, x, y))
    yield Site("the range within the limits of {}", lambda: np.where(x == y, 2 * y, y))


def _of_comparison(y: Array, a: Array, b: Array) -> Iterator[Site]:
    limit = b.item() if b.size == 1 < y.size else None
    if limit is not None and not np.isfinite(limit):
        return
    test = "{}'s comparison" if limit is None else f"{{}}'s comparison with {limit:.3g}"
    yield Site(f"the true side of {test}", lambda: np.zeros_like(y))
    yield Site(f"the false side of {test}", lambda: np.ones_like(y))
    if limit is not None:
        yield Site(f"a tie in {test}", lambda: y ^ (a == b), is_branch=False, value=limit)


def _of_function(name: str, x: Array, y: Array, function: Callable[[Array], Array]) -> Iterator[Site]:
    def raised(where: Array) -> Array:
        return np.where(where, 1 + 2 * np.abs(y), y)

    if name in (*_KINKED, *_SATURATING):
        yield Site("the negative side of {}", lambda: y + np.minimum(x, 0), is_branch=name in _KINKED)
        yield Site("the positive side of {}", lambda: np.where(x > 0, 0, y), is_branch=name in _KINKED)
    if name == "Sign":
        yield Site("a zero in {}", lambda: raised(x == 0), is_branch=False, value=0.0)
    if name == "Tanh":  # as a soft cap is written
        yield Site("the bend of {}", x.view, LARGER)
    if name in (*_SATURATING, "Exp"):
        yield Site("the slope of {}", lambda: np.where(np.abs(x) < 3, function(2 * x), y), is_branch=False)
    if name in _BY_EXPONENTIAL:
        far = Site("", x.view, LARGER, is_branch=False, is_range=True)
        yield far._replace(
            words=f"operands of {{}} below -{_FAR}", otherwise=lambda: raised((x < -_FAR) & (x > -np.inf))
        )
        if name != "Exp":
            yield far._replace(words=f"operands of {{}} above {_FAR}", otherwise=lambda: raised(x > _FAR))
