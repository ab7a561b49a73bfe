"""What one tensor must be: the reference's value with the bound that applies to it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from opconform import dtypes
from opconform.answer.neighbours import Neighbours
from opconform.common.regions import Region, whole
from opconform.common.tolerance import Tolerance
from opconform.dtypes import Array, as_array
from opconform.ops.accuracy.codes import neighbours
from opconform.ops.accuracy.error import SIGMAS, underflow
from opconform.ops.accuracy.precision import FULL, Declared, each_of, is_full
from opconform.ops.core import Tensor
from opconform.reference.shaking import root_mean_square

# A float64 reference is no more accurate than the float64 kernel that it judges, so both errors count.
_OWN_ERROR = {"float64": 2.0}
_ROUNDED_BY_CHANCE = (*dtypes.HALVES, *dtypes.NARROW_FLOATS)
# The fields that have elements, and those of them that have a further, first axis.
ARRAYS = ("value", "bound", "open", "typical", "derived_bound", "unrounded", "twins", "others")
STACKED = ("twins", "others")


@dataclass(frozen=True, eq=False)
class Expected:
    """An element is right if it is within `bound` of `value`, or is `open`."""

    name: str
    dtype: str
    value: Array  # floats as float64
    bound: Array | None = None  # None if it must be equal; infinite where only the twins can tell
    open: Array | None = None
    typical: Array | None = None  # the size that errors do not exceed on average; derived bounds only
    signed_zero: bool = False
    rounds_to_nearest: bool = False  # whether results that are all truncated count as wrong
    derived_bound: Array | None = None  # the derived bound, whatever tolerance the case states
    twins: Array | None = None  # how far each twin is from the value; NaN where they cannot tell
    one_step: bool = False  # a single rule gives its bound
    others: Array | None = None  # as in `Error`; where it has any, nothing between them is right
    unrounded: Array | None = None  # of a result that is rounded by chance: its bound until then

    @cached_property
    def rounded(self) -> Array:
        """The value in the tensor's own dtype."""
        return dtypes.convert(self.value, self.dtype)

    @cached_property
    def sigma(self) -> Array | None:
        """What errors are measured in: the twins' spread, or else the bound's. It is 0 where they are not."""
        if (sigma := self.typical if self.twins is None else root_mean_square(self.twins)) is None:
            return None
        form, size = dtypes.FORMATS[self.dtype], np.abs(self.value)
        if self.twins is not None:  # at least one rounding
            sigma = np.maximum(sigma, form.roundoff * size + underflow(self.dtype))
        is_judged = size + SIGMAS * sigma <= form.largest
        return np.where(is_judged if self.open is None else is_judged & ~self.open, sigma, 0)

    def on_the_host(self) -> "Expected":
        if all(isinstance(getattr(self, name), np.ndarray | np.generic | None) for name in ARRAYS):
            return self
        parts = ((name, getattr(self, name)) for name in ARRAYS)
        return replace(self, **{name: np.asarray(part) for name, part in parts if part is not None})  # type: ignore[arg-type]

    def among(self, neighbours: Neighbours, region: Region) -> "Expected":
        """With the bounds that the twins of the whole tensor give to this piece of it."""
        if self.twins is None or self.sigma is None or self.bound is None:
            return self
        return replace(self, bound=np.minimum(self.bound, neighbours.limits(region, self.sigma)))

    def limits(self) -> Array:
        """How far off each element of a whole tensor may be, as float64. Infinite where it is open."""
        bound = self.bound
        if self.twins is not None and self.sigma is not None:
            neighbours, region = Neighbours(self.value.shape), whole(self.value.shape)
            neighbours.add(region, *neighbours.sums(self.sigma))
            bound = self.among(neighbours, region).bound
        bound = np.where(np.isfinite(self.value), 0.0 if bound is None else bound, 0.0)
        return bound if self.open is None else np.where(self.open, np.inf, bound)

    @property
    def sharpest(self) -> tuple[float, float]:
        """Among the floats that are judged: the largest value / bound, and the largest value."""
        if self.dtype not in dtypes.FLOATS:
            return 0.0, 0.0
        size = np.abs(self.value)
        counts = size <= dtypes.FORMATS[self.dtype].largest
        size = np.where(counts if self.open is None else counts & ~self.open, size, 0)
        if not (largest := float(size.max(initial=0))):  # exact zeros show no scale error
            return 0.0, 0.0
        with np.errstate(all="ignore"):
            ratio = np.inf if self.bound is None else np.fmax.reduce(size / self.bound, None, initial=0)
        return float(ratio), largest

    @cached_property
    def open_count(self) -> int:
        return 0 if self.open is None else int(np.count_nonzero(self.open))


def derived(name: str, tensor: Tensor, *, is_gradient: bool = False, declared: Declared = FULL) -> Expected:
    error = tensor.error
    if any(each.rounding for each in each_of(declared)) and tensor.dtype in _ROUNDED_BY_CHANCE:
        return _by_chance(name, tensor, is_certain=all(each.rounding for each in each_of(declared)))
    expected = _by_its_error(name, tensor, is_gradient, is_full(declared))
    has_others = error.others is not None and len(error.others) and expected.bound is not None
    return replace(expected, others=error.others) if has_others else expected


def _by_chance(name: str, tensor: Tensor, is_certain: bool) -> Expected:
    """No element tells of its odds, unless the last step is known to round so, and its error until then."""
    error, dtype = tensor.error, tensor.dtype
    plain = Tensor(tensor.evaluator, tensor.array, dtype, error._replace(unrounded=None, rounded_once=False))
    usual = _by_its_error(name, plain, is_gradient=False, full_precision=False)
    if usual.bound is None:
        return usual
    if error.unrounded is None or not is_certain:
        return replace(usual, unrounded=np.full_like(usual.bound, np.inf))
    real = tensor.array if error.remainder is None else tensor.array + error.remainder
    reach = np.broadcast_to(error.unrounded.reach, real.shape)
    low, high = neighbours(real, reach, dtype)
    lost = np.where(np.abs(real) < underflow(dtype), np.abs(real), 0) if dtype in dtypes.HALVES else 0
    bound = np.nan_to_num(np.maximum(real - low, high - real) + lost, posinf=0)
    return replace(usual, value=real, bound=bound, derived_bound=bound, unrounded=reach)


def _by_its_error(name: str, tensor: Tensor, is_gradient: bool, full_precision: bool) -> Expected:
    error, dtype = tensor.error, tensor.dtype
    expected = Expected(name, dtype, tensor.array, open=error.open)
    if not dtypes.is_float(dtype):
        # Rounded, since a slack of one step that was summed from parts can fall just short of 1.
        is_exact = error.noise is None and error.slack is None
        return expected if is_exact else replace(expected, bound=np.round(error.reach, 6))
    if dtype in dtypes.NARROW:  # the slack is a step to the next code
        if error.noise is None and error.slack is None:
            return replace(expected, signed_zero=error.signed_zero)
        return replace(expected, bound=as_array(error.reach * (1 + 1e-6)))
    # There are many right ways to write a gradient, so only a forward result is held to one rounding.
    all_open = error.open is not None and error.open.all()  # perhaps as its bound has overflowed
    is_exact = error.noise is None and error.slack is None and not all_open
    if is_exact or (error.rounded_once and not is_gradient):
        return replace(_equal(expected), signed_zero=error.signed_zero and not is_gradient)
    if error.unrounded:
        reach = np.nan_to_num(error.unrounded.reach + underflow("float32"), posinf=0)
        bound = as_array(reach + dtypes.ulp(np.abs(tensor.array) + reach, dtype) / 2)
        return replace(expected, bound=bound, rounds_to_nearest=True, derived_bound=bound)
    scale = _OWN_ERROR.get(dtype, 1.0)
    noise = 0.0 if error.noise is None else error.noise if scale == 1 else scale * error.noise
    # A value at the far side of a jump has roundings of its own, which the noise on this side leaves out.
    far_side = 1 + SIGMAS * dtypes.FORMATS[dtype].roundoff
    slack = underflow(dtype) if error.slack is None else scale * far_side * error.slack + underflow(dtype)
    bound = as_array(SIGMAS * noise + slack)
    nearest = full_precision and dtype in dtypes.HALVES
    return Expected(
        name, dtype, tensor.array, bound, error.open, as_array(noise + slack), False, nearest, bound
    )


def stated(expected: Expected, tolerances: Sequence[Tolerance]) -> Expected:
    """`expected` under the last of the case's tolerances that applies to this tensor."""
    rule = next((t for t in reversed(tolerances) if not t.tensors or expected.name in t.tensors), None)
    if rule is None or rule.kind == "derived":
        return expected
    plain = Expected(
        expected.name,
        expected.dtype,
        expected.value,
        open=expected.open,
        derived_bound=expected.derived_bound,
        one_step=expected.one_step,
    )
    if rule.kind == "exact":
        return replace(_equal(plain), signed_zero=expected.signed_zero)
    if not dtypes.is_float(plain.dtype):
        return replace(plain, bound=rule.ulp + rule.atol + rule.rtol * np.abs(plain.value.astype(float)))
    if rule.kind == "ulp":
        plain = _equal(plain)
        bound = rule.ulp * dtypes.ulp(plain.value, plain.dtype)
    else:
        bound = rule.atol + rule.rtol * np.abs(plain.value)
    return replace(plain, bound=np.where(np.isfinite(plain.value), bound, 0))


def _equal(expected: Expected) -> Expected:
    return replace(expected, value=dtypes.widest(expected.rounded))
