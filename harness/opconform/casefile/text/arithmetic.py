"""Arithmetic in a case file: numbers, names and operators. It is walked as a tree and never executed."""

import ast
import functools
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

LONGEST = 200
LARGEST_INTEGER = 2**1100  # past every dtype

VARIABLE = re.compile(r"\$([A-Za-z_]\w*)", re.ASCII)
_MARK = "variable__"

Term = Callable[[Mapping[str, Any]], Any]


class Formula(NamedTuple):
    evaluate: Term  # raises ArithmeticError
    words: frozenset[str]  # names without a `$`, in lower case


def _divide(a: Any, b: Any) -> Any:
    return a // b if isinstance(a, int) and isinstance(b, int) and a % b == 0 else a / b


def _power(base: Any, exponent: Any) -> Any:
    if abs(exponent) > LARGEST_INTEGER.bit_length():
        raise OverflowError("the exponent is too large")
    if base < 0 and exponent % 1:
        raise ArithmeticError("the result is not a real number")
    return base**exponent


_UNARY: dict[type, Any] = {ast.USub: operator.neg, ast.UAdd: operator.pos}
_BINARY: dict[type, Any] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: _divide,
    ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: _power,
}  # fmt: skip


@functools.lru_cache(maxsize=4096)
def formula(text: str) -> Formula | None:
    """None if `text` is not arithmetic. `$n` is looked up as `$n`, and a word as itself."""
    if len(text) > LONGEST or not re.fullmatch(r"[\w$.+\-*/%() ]+", text, re.ASCII):
        return None
    words: set[str] = set()
    try:
        tree = ast.parse(VARIABLE.sub(rf" {_MARK}\1", text).strip(), mode="eval")
        return Formula(_term(tree.body, words), frozenset(words))
    except SyntaxError:
        return None


def _term(node: ast.expr, words: set[str]) -> Term:
    if isinstance(node, ast.Constant) and isinstance(number := node.value, int | float):
        return lambda names: number
    if isinstance(node, ast.Name):
        if node.id.startswith(_MARK):
            return operator.itemgetter("$" + node.id.removeprefix(_MARK))
        words.add(node.id.lower())
        return operator.itemgetter(node.id.lower())
    if isinstance(node, ast.UnaryOp) and (sign := _UNARY.get(type(node.op))):
        operand = _term(node.operand, words)
        return lambda names: sign(operand(names))
    if isinstance(node, ast.BinOp) and (apply := _BINARY.get(type(node.op))):
        left, right = _term(node.left, words), _term(node.right, words)
        return lambda names: _bounded(apply(left(names), right(names)))
    raise SyntaxError


def _bounded(number: Any) -> Any:
    if not isinstance(number, float) and max(abs(number.numerator), number.denominator) > LARGEST_INTEGER:
        raise OverflowError("the result is too large")
    return number
