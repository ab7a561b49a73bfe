"""How often things happened, against how often they should, at the one false-alarm rate."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import fft, special

from opconform.answer.chance import FALSE_ALARMS
from opconform.common.percent import percent
from opconform.dtypes import Array


class Counts(NamedTuple):
    """A family of events, with an entry for each. Trials are independent, and their odds may differ."""

    name: Callable[[int], str]  # of an event, as in "row 3 is kept"
    seen: Array
    trials: Any
    least: Any  # the expected count is known to lie between these
    most: Any


class Outcome(NamedTuple):
    problem: str = ""
    resolution: float = 0.0  # the smallest bias in a frequency that would have shown
    error: float = 0.0  # the most that a frequency is off
    strays: float = 0.0  # the share of the draws that cannot come at all
    is_finite: bool = True


def in_groups(
    name: Callable[[int], str], groups: Array, happened: Array, least: Array, most: Array
) -> Counts:
    """Each trial has the number of its group, and the least and the most that its odds can be."""
    seen, trials, low, high = (np.bincount(groups, each) for each in (happened, None, least, most))
    return Counts(name, seen, trials, low, high)


def surprise(families: Sequence[Counts]) -> Outcome:
    """What is too unlikely in the first family that has any such thing. Each has its share of the rate."""
    for each in families:
        seen, trials, least, most = (x * 1.0 for x in np.broadcast_arrays(*each[1:]))
        low, high = (np.clip(x / np.maximum(trials, 1), 0, 1) for x in (least, most))
        # Unequal odds give thinner tails than the binomial's of their mean (Hoeffding, 1956).
        tails = np.ones(seen.shape)
        many, few = seen > most + 0.5, seen < least - 0.5
        tails[many] = special.betainc(seen[many], (trials - seen + 1)[many], high[many])
        tails[few] = special.betainc((trials - seen)[few], seen[few] + 1, 1 - low[few])
        is_off = tails < FALSE_ALARMS / 2 / len(families) / max(int(np.count_nonzero(trials)), 1)
        if is_off.any():
            worst = np.lexsort((-np.abs(seen - (least + most) / 2), tails))[0]
            wanted = " to ".join(dict.fromkeys(_share(x[worst]) for x in (low, high)))
            found = (
                f"{seen[worst]:,.0f} of {trials[worst]:,.0f} times, or {_share(seen[worst] / trials[worst])}"
            )
            error = np.maximum(seen - most, least - seen)[is_off] / trials[is_off]
            return Outcome(f"{each.name(int(worst))} {found}; expected {wanted}", error=float(error.max()))
    return Outcome()


def resolution(trials: int, least: float, most: float, tests: int) -> float:
    """Of the frequency of one event, among that many tests."""
    if not trials:
        return 1.0
    odds, sigmas = (least + most) / 2, -special.ndtri(FALSE_ALARMS / 2 / tests)
    # Bernstein's form, which holds for rare events too.
    skew = sigmas**2 / 6 / trials
    return min(skew + math.sqrt(skew**2 + sigmas**2 * odds * (1 - odds) / trials) + most - least, 1.0)


def repetition(residuals: Array, variances: Array, bias: float = 0.0) -> tuple[int, float] | None:
    """The distance at which draws are too much alike or unlike, and their correlation there.

    `residuals` are the draws less their means, in order and none beyond 1; and 0 for one that is not known.
    `bias` is how far off those means may be. The sum of the products at one distance is a martingale, which
    Freedman's inequality bounds.
    """
    if (count := len(residuals)) < 2:
        return None
    size = fft.next_fast_len(2 * count, real=True)

    def lagged(first: Array, second: Array) -> Array:
        return np.asarray(fft.irfft(fft.rfft(first, size).conj() * fft.rfft(second, size), size)[1:count])

    sums, spread = lagged(residuals, residuals), np.maximum(lagged(np.square(residuals), variances), 0)
    evidence = math.log(2 * count / FALSE_ALARMS)
    limits = evidence / 3 + np.sqrt(evidence**2 / 9 + 2 * evidence * spread)
    limits += bias * (bias * np.arange(count - 1, 0, -1) + math.sqrt(2 * evidence * count))
    if not (excess := np.abs(sums) / limits).max() > 1:
        return None
    distance = int(excess.argmax())
    scale = math.sqrt(
        np.square(residuals[distance + 1 :]).sum() * np.square(residuals[: -distance - 1]).sum()
    )
    return distance + 1, float(sums[distance] / scale)


def _share(fraction: float) -> str:
    """With enough digits to tell 89.6% from 90%."""
    return percent(fraction) if fraction < 0.01 else f"{100 * fraction:.{4 if fraction > 0.1 else 3}g}%"
