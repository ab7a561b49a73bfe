"""Users' and frameworks' text, made safe to show."""

import html
import re
from collections.abc import Sequence

_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# All that XML 1.0 forbids, and the other control characters but tab and the line ends.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Drops terminal colours and spells out other control characters, as Python does."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], _TERMINAL_COLOUR.sub("", text))


def escaped(text: object) -> str:
    """For the content or a quoted attribute of an HTML or XML element."""
    return html.escape(printable(str(text)))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith(('s', 'x')) else 's'}"


def first_line(text: str) -> str:
    return text.partition("\n")[0]


def listed(items: Sequence[str]) -> str:
    """`a`, `a and b`, `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
