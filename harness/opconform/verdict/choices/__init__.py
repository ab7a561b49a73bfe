"""Judging a kernel for the way in which it has chosen and drawn, once that way is known to be allowed.

What it shows is taken from its results. Flags are read from what they have done. Close calls that it hides
are first taken to have gone as usual, and are searched only if that does not fit.
"""

from opconform.verdict.choices.settling import UNREAD, in_its_own_way

__all__ = ["UNREAD", "in_its_own_way"]
