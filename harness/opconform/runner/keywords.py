"""`-k` expressions: words that must occur in a text, joined by `and`, `or`, `not` and parentheses."""

import itertools
import re
from collections.abc import Callable
from typing import Any

Test = Callable[[Any], bool]  # of a text, or of the words that occur

# Parentheses within square brackets belong to the word, as in `rows[shape=(2,3)]`.
_TOKEN = re.compile(r"[()]|(?:\[[^\]\s]*\]|[^\s()])+")
_SYNTAX, _MOST_WORDS = ("and", "or", "not", "(", ")"), 8


def keyword_test(expression: str) -> Test:
    """Letter case is ignored. Raises ValueError if the expression is malformed."""
    test = _parsed(expression)
    return lambda text: test(text.lower())


def may_match(expression: str, may_occur: Callable[[str], bool]) -> bool:
    """False only if it holds for no text in which just some of the words that `may_occur` do."""
    try:
        test = _parsed(expression)
    except ValueError:  # whoever applies it will say so
        return True
    words = [
        word
        for word in dict.fromkeys(_TOKEN.findall(expression.lower()))
        if word not in _SYNTAX and may_occur(word)
    ]
    choices = (chosen for count in range(len(words) + 1) for chosen in itertools.combinations(words, count))
    return len(words) > _MOST_WORDS or any(map(test, choices))


def _parsed(expression: str) -> Test:
    tokens = _TOKEN.findall(expression.lower())[::-1]
    if not tokens:
        return lambda text: True
    test = _joined(tokens)
    if tokens:
        raise ValueError(f"expected `and` or `or` before {tokens[-1]!r}")
    return test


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
