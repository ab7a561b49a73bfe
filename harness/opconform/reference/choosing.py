"""Evaluating a program in one way: with given results for the steps that choose or draw."""

import contextlib
import dataclasses
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops import Operator
from opconform.ops.accuracy.error import Error
from opconform.ops.accuracy.hints import widened
from opconform.ops.core import Tensor
from opconform.ops.core.choices import Choice, Cut, Draw, Key, Made, Ranking, Way
from opconform.ops.core.signature import call_with
from opconform.ops.users.followed import RANKING, SUBSTITUTE
from opconform.reference.tape import Use


class Choosing:
    """Notes the choices of one forward pass, and makes those that `way` has.

    Only the user's own steps count, and draws: the catalogue's composites have rules for their close calls.
    `fills` says which of the others are to be made as usual, and added to `way`.
    """

    def __init__(self, way: Way | None = None, fills: Callable[[Key, Choice], bool] | None = None) -> None:
        self.way, self._fills = dict(way or {}), fills
        self.choices: dict[Key, Choice] = {}
        self.results: dict[Key, Sequence[Tensor]] = {}
        self.is_on = False
        self._scope, self._counts = 0, Counter[str]()
        self._in_catalogue = self._in_one_step = 0  # how deep

    @contextlib.contextmanager
    def at_work(self) -> Iterator[None]:
        self.is_on = True
        try:
            yield
        finally:
            self.is_on = False

    def enter(self) -> None:
        """Before each node, and each followed reference."""
        self._scope += 1
        self._counts.clear()

    def rankings_here(self) -> dict[int, Array]:
        """Of the followed reference that was entered last, by their numbers."""
        own = (key for key in self.way if key.scope == self._scope and key.op == RANKING.name)
        return {key.number: self.way[key].values for key in own}

    @contextlib.contextmanager
    def inside(self, operator: Operator) -> Iterator[None]:
        is_whole = bool(operator.choice or operator.error)
        self._in_one_step += is_whole
        self._in_catalogue += not operator.is_users
        try:
            yield
        finally:
            self._in_one_step -= is_whole
            self._in_catalogue -= not operator.is_users

    def met(self, use: Use, evaluator: Any) -> Use:
        """With its key, and as a composite of what was chosen if `way` has that."""
        operator = use.operator
        # How many casts between floats there are depends on the precision.
        is_widening = operator.name == "Cast" and use.dtypes[0] in dtypes.FLOATS
        if self._in_one_step or is_widening or (self._in_catalogue and not operator.draws):
            return use
        self._counts[operator.name] += 1
        number = use.attrs["number"] if operator is RANKING else self._counts[operator.name]
        key = Key(self._scope, operator.name, number)
        choice = call_with(operator.choice, use.inputs, use.settings) if operator.choice else None
        use = use._replace(key=key)
        if choice is None:
            if not self.way:
                return use
            codes = (key._replace(output=index) for index in range(len(use.dtypes)))
            made = {each: self.way[each] for each in codes if each in self.way}
            return _as_composite(use, _with_codes, made, evaluator) if made else use
        self.choices[key] = choice
        if key in self.way and self.way[key].values.shape != choice.shape:
            del self.way[key]
        if key not in self.way and self._fills and self._fills(key, choice):
            self.way[key] = Made(choice.usual())
        return _as_composite(use, _as_chosen, {key: self.way[key]}, evaluator) if key in self.way else use

    def operands(self) -> dict[str, Tensor]:
        found = {key.operand_name: each.operand for key, each in self.choices.items()}
        return {name: x for name, x in found.items() if x is not None}

    def doubts(self, is_in_doubt: Callable[[Tensor], bool]) -> dict[Key, Choice]:
        """The choices that a kernel could make otherwise, if they are worth following."""

        def could_differ(key: Key, choice: Choice) -> bool:
            if isinstance(choice.law, Cut):
                return choice.operand is not None and is_in_doubt(choice.operand)
            if isinstance(choice.law, Ranking):
                return any(is_in_doubt(y) for y in self.results[key] if not dtypes.is_float(y.dtype))
            return True

        found = {key: each for key, each in self.choices.items() if could_differ(key, each)}
        if any(isinstance(each.law, Draw) for each in found.values()):
            return found
        return {
            key: each for key, each in found.items() if not isinstance(each.law, Cut) or each.law.is_steep
        }


def chosen(evaluator: Any, made: Made, dtype: str) -> Tensor:
    x: Tensor = evaluator.constant(made.values, dtype)
    if made.doubt is None or not made.doubt.any():
        return x
    return widened(x, _either_way, evaluator.constant(made.doubt, "float64"))


def _either_way(x: Tensor, doubt: Tensor) -> Error:
    """Each by chance, and by itself."""
    return Error(noise=doubt.array)


def _as_composite(use: Use, function: Callable[..., Any], made: Way, evaluator: Any) -> Use:
    operator = dataclasses.replace(
        use.operator,
        function=function,
        is_composite=True,
        choice=function,
        error=None,
        gradient=None,
        undefined=None,
    )
    return use._replace(operator=operator, settings={"use": use, "made": made, "evaluator": evaluator})


def _as_chosen(*inputs: Tensor | None, use: Use, made: Way, evaluator: Any) -> Any:
    assert use.operator.choice
    choice, ((key, values),) = call_with(use.operator.choice, inputs, use.settings), made.items()
    return choice.results(evaluator.chosen(key, values, choice.dtype))


def _with_codes(*inputs: Tensor | None, use: Use, made: Way, evaluator: Any) -> list[Tensor]:
    """Their gradients go where those of the step's own results would."""
    results = list(evaluator.apply(use.operator, inputs, use.attrs, len(use.dtypes), use.opset))
    for key, values in made.items():
        own = results[key.output]
        if values.values.shape == own.shape:
            results[key.output] = evaluator.call(
                SUBSTITUTE, [chosen(evaluator, values, own.dtype), own], {}, 1
            )[0]
    return results
