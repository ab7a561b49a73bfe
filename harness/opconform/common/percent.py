"""Relative errors as people read and type them."""

import math


def percent(share: float) -> str:
    """With two digits: 2.0%, 0.045%, 120%."""
    if not share < 100:
        return "any size"
    if share < 1e-7:
        return f"{share:.2g}"
    number = float(f"{100 * share:.2g}")
    return f"{number:.{max(1 - math.floor(math.log10(number)), 0)}f}%"


def share_of(text: str) -> float:
    """`2%` or `0.02`. Raises ValueError."""
    try:
        share = float(text.strip().removesuffix("%")) / (100 if "%" in text else 1)
    except ValueError:
        raise ValueError(f"{text!r} is not a share such as 2% or 0.02") from None
    if "%" not in text and share >= 1:
        raise ValueError(f"{text} is ambiguous: write {text}% or a fraction below 1")
    if not 0 < share < math.inf:
        raise ValueError(f"{text} is not above 0")
    return share
