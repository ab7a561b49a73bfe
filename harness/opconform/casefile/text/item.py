"""Reading typed values out of a document, so that every mistake has a line and names its key."""

import math
from collections.abc import Collection, Mapping
from typing import Any

from opconform import dtypes
from opconform.casefile.limits import MAX_MISTAKES
from opconform.casefile.text.arithmetic import formula
from opconform.casefile.text.yaml_reader import scalar
from opconform.common.suggest import did_you_mean, spelled

NON_FINITE = {"inf": math.inf, "infinity": math.inf, "nan": math.nan}
_FLAGS = {
    True: True, "true": True, "yes": True, "on": True,
    False: False, "false": False, "no": False, "off": False,
}  # fmt: skip


class Mistake(Exception):
    """Its arguments are pairs of a line and a message."""


class Mistakes(list[tuple[int, str]]):
    """`with mistakes:` notes a Mistake and goes on, so that all can be reported at once."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, Mistake):
            self.add(error)
        return isinstance(error, Mistake)

    def add(self, mistake: Mistake) -> None:
        """Gives up once there are more than anyone would read: finding each suggestion takes time."""
        self.extend(mistake.args)
        if len(self) > MAX_MISTAKES:
            found = self[: MAX_MISTAKES + 1]
            self.clear()
            raise Mistake(*found) from None

    def check(self) -> None:
        if self:
            raise Mistake(*self)


class Item:
    """A value and where it stands. Its methods return it as one type, or raise a Mistake."""

    __slots__ = ("label", "line", "value")

    def __init__(self, value: Any, line: int, label: str = "") -> None:
        self.value, self.line, self.label = value, line, label

    def mistake(self, message: str) -> Mistake:
        return Mistake((self.line, f"{self.label}: {message}" if self.label else message))

    def expected(self, what: str) -> Mistake:
        value = self.value
        if isinstance(value, dict | list):
            found = "a mapping" if isinstance(value, dict) else "a list"
        else:
            found = (
                "nothing" if value is None else repr(value[:60]) if isinstance(value, str) else self.text()
            )
        return self.mistake(f"expected {what}, not {found}")

    def entries(self) -> dict[str, "Item"]:
        """A mapping whose keys are the user's own."""
        if not isinstance(self.value, dict):
            raise self.expected("a mapping")
        lines, prefix = getattr(self.value, "lines", {}), self.label and self.label + "."
        return {
            key: Item(value, lines.get(key, self.line), prefix + key) for key, value in self.value.items()
        }

    def fields(
        self, known: Collection[str], mistakes: Mistakes | None = None, what: str = "key"
    ) -> dict[str, "Item"]:
        """A mapping whose keys are among `known`, in any letter case. Empty entries are left out.

        Given `mistakes`, unknown keys are noted there and the rest is returned.
        """
        found, fields = Mistakes() if mistakes is None else mistakes, {}
        for key, item in self.entries().items():
            name = spelled(key, known)
            if name is None:
                message = f"unknown {what} {key}{did_you_mean(key, known)}"
                found.add(Item(key, item.line, self.label).mistake(message))
            elif name != key and (name in self.value or name in fields):
                found.add(item.mistake(f"duplicate {what} {name}"))
            elif item.value is not None:
                fields[name] = item
        if mistakes is None:
            found.check()
        return fields

    def items(self) -> list["Item"]:
        if not isinstance(self.value, list):
            raise self.expected("a list")
        lines = getattr(self.value, "lines", None) or [self.line] * len(self.value)
        return [Item(value, line, self.label) for value, line in zip(self.value, lines)]

    def several(self) -> list["Item"]:
        """A list without its empty entries; one value stands for a list of one."""
        items = self.items() if isinstance(self.value, list) else [self]
        return [item for item in items if item.value is not None]

    def text(self) -> str:
        if isinstance(self.value, dict | list | None):
            raise self.expected("text")
        return str(self.value).lower() if isinstance(self.value, bool) else str(self.value)

    def one_of(self, known: Collection[str], what: str) -> str:
        name = spelled(text := self.text(), known)
        if name is None:
            raise self.mistake(f"unknown {what} {text}{did_you_mean(text, known)}")
        return name

    def dtype(self, others: Collection[str] = ()) -> str:
        if reason := dtypes.left_out(self.text()):
            raise self.mistake(reason)
        return dtypes.canonical(self.text()) or self.one_of((*dtypes.EVERY, *others), "dtype")

    def flag(self) -> bool:
        flag = _FLAGS.get(self.value if isinstance(self.value, int) else str(self.value).lower())
        if flag is None:
            raise self.expected("true or false")
        return flag

    def number(self, words: Mapping[str, Any] = NON_FINITE) -> Any:
        """A number, or arithmetic on numbers and `words`. Integers stay exact."""
        value = scalar(self.value.strip()) if isinstance(self.value, str) else self.value
        if isinstance(value, int | float):
            return value
        found = formula(value) if isinstance(value, str) and "$" not in value else None
        if found is None or not found.words <= words.keys():
            raise self.expected("a number")
        try:
            return found.evaluate(words)
        except ArithmeticError as error:
            raise self.mistake(f"cannot compute {value}: {error.args[-1]}") from None

    def real(self, words: Mapping[str, Any] = NON_FINITE) -> float:
        try:
            return float(self.number(words))
        except OverflowError:
            raise self.mistake("the number is too large") from None

    def size(self) -> float:
        """A finite number that is not negative."""
        if isinstance(self.value, bool) or not 0 <= (number := self.real()) < math.inf:
            raise self.expected("a finite number, 0 or more")
        return number

    def integer(self, low: int = -(2**63), high: int = 2**63 - 1) -> int:
        number = self.value if type(self.value) is int else self.number()
        if isinstance(number, bool) or number % 1 != 0:
            raise self.expected("a whole number")
        if not low <= number <= high:
            raise self.expected(f"at least {low:,}" if number < low else f"at most {high:,}")
        return int(number)


def required(fields: Mapping[str, Item], key: str, parent: Item) -> Item:
    if key not in fields:
        raise parent.mistake(f"{key} is missing")
    return fields[key]
