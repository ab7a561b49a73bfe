"""Telling from a case file's text that `-k` will select none of its checks, which spares parsing it."""

import re
from collections.abc import Iterable

from opconform import dtypes
from opconform.common.graph import DIRECTIONS
from opconform.runner.keywords import may_match

# What an item's name can hold that its file need not spell out.
_IMPLIED = (*dtypes.EVERY, *DIRECTIONS, "opconform", "case", "null", "true", "false", "none", "inf", "nan")
_PLAIN_WORD = re.compile(r"[a-z_]{2,}")  # numbers may be computed, and other signs join the parts of a name
_JOINED = re.compile(r"(\w+)\$")  # as in `Reduce$kind`


class Foresight:
    def __init__(self, expression: str, names: Iterable[str]) -> None:
        """`names` are those of the backends, and all else that every item has."""
        self._expression, self._everywhere = expression, " ".join((*_IMPLIED, *names)).lower()
        self.has_left_out = False

    def is_wanted(self, file: str, text: str) -> bool:
        stems = set(_JOINED.findall(text := text.lower()))
        known = " ".join((self._everywhere, file.lower(), text))

        def may_occur(word: str) -> bool:
            is_across = any(_spans(stem, word, text) for stem in stems)
            return not _PLAIN_WORD.fullmatch(word) or word in known or is_across

        is_wanted = may_match(self._expression, may_occur)
        self.has_left_out |= not is_wanted
        return is_wanted


def _spans(stem: str, word: str, text: str) -> bool:
    """Whether `word` may begin in `stem`, and go on in the value of the variable after it."""
    return any(
        (stem.endswith(word[:cut]) or word[:cut].endswith(stem)) and word[cut:] in text
        for cut in range(1, len(word))
    )
