"""`-k` expressions: words that must occur in a text, joined by `and`, `or`, `not` and parentheses."""

import re
from collections.abc import Callable

Test = Callable[[str], bool]

# Parentheses within square brackets belong to the word, as in `rows[shape=(2,3)]`.
_TOKEN = re.compile(r"[()]|(?:\[[^\]\s]*\]|[^\s()])+")


def keyword_test(expression: str) -> Test:
    """Letter case is ignored. Raises ValueError if the expression is malformed."""
    tokens = _TOKEN.findall(expression.lower())[::-1]
    if not tokens:
        return lambda text: True
    test = _joined(tokens)
    if tokens:
        raise ValueError(f"expected `and` or `or` before {tokens[-1]!r}")
    return lambda text: test(text.lower())


def _took(tokens: list[str], token: str) -> bool:
    return tokens[-1:] == [token] and bool(tokens.pop())


def _joined(tokens: list[str], word: str = "or") -> Test:
    """`and` binds more tightly than `or`."""
    tests: list[Test] = []
    while not tests or _took(tokens, word):
        tests.append(_joined(tokens, "and") if word == "or" else _term(tokens))
    return lambda text: (any if word == "or" else all)(test(text) for test in tests)


def _term(tokens: list[str]) -> Test:
    if _took(tokens, "not"):
        negated = _term(tokens)
        return lambda text: not negated(text)
    if _took(tokens, "("):
        inner = _joined(tokens)
        if not _took(tokens, ")"):
            raise ValueError("expected a closing parenthesis")
        return inner
    if not tokens or tokens[-1] in ("and", "or", ")"):
        raise ValueError(f"expected a word {f'before {tokens[-1]!r}' if tokens else 'at the end'}")
    word = tokens.pop()
    return lambda text: word in text
