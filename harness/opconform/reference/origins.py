"""Which choice each element of a result shows, so that a kernel's choices can be read from its results."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy.movement import Moved
from opconform.ops.core import Tensor
from opconform.ops.core.axes import pointwise
from opconform.ops.core.choices import Choice, Coin, Cut, Key, Made, Pick, Way
from opconform.reference.choosing import Choosing
from opconform.reference.evaluator import Float64, compute, unrounded
from opconform.reference.tape import Use

NONE = -1  # as a label


class Block(NamedTuple):
    """The labels from `start` on, one for each element of a choice."""

    start: int
    key: Key
    shape: tuple[int, ...]
    table: Array | None = None  # for each row, what stands for each position that may be picked

    def places(self, labels: Array) -> tuple[Array, Array]:
        """A mask of those that are its own, and their flat places in the choice."""
        own = (labels >= self.start) & (labels < self.start + np.prod(self.shape, dtype=int))
        return own, labels[own] - self.start


class Origin(NamedTuple):
    upstream: frozenset[Key] = frozenset()  # all the choices that it depends on
    copy_of: Array | None = None  # labels
    coin: Array | None = None  # the label of the flag that reaches each element through no sum
    flipped: Array | None = None  # what the element would be if that flag alone had fallen otherwise
    is_coupled: bool = False  # other flags reach it too, through a sum such as a norm's


class Origins(Float64):
    """A value's `error` is its `Origin`. With `of_codes` it labels every code, in place of the choices."""

    def __init__(self, way: Way, fills: Callable[[Key, Choice], bool], of_codes: bool = False) -> None:
        super().__init__()
        self.choosing: Choosing = Choosing(way, fills)
        self.blocks: list[Block] = []
        self._of_codes, self._labels = of_codes, 0

    def chosen(self, key: Key, made: Made, dtype: str) -> Tensor:
        x, law = self.constant(made.values, dtype), self.choosing.choices[key].law
        if self._of_codes:
            return x
        x.error = Origin(frozenset([key]))
        if isinstance(law, Coin):
            x.error = x.error._replace(coin=self._new_labels(key, x.shape), flipped=~x.array)
        elif not isinstance(law, Cut):
            x.error = x.error._replace(copy_of=self._new_labels(key, x.shape))
        return x

    def composed(self, use: Use, results: Sequence[Tensor]) -> Sequence[Tensor]:
        return self._with_codes(use, super().composed(use, results))

    def primitive(self, use: Use) -> Sequence[Tensor]:
        results = super().primitive(use)
        origins = {index: x.error for index, x in enumerate(use.inputs) if x is not None and x.error}
        if not origins:
            return self._with_codes(use, results)
        upstream = frozenset().union(*(each.upstream for each in origins.values()))
        for index, y in enumerate(results):
            if isinstance(rule := _rule_of(use, index), Moved):
                y.error = self._moved(use, index, rule, origins)._replace(upstream=upstream)
            elif use.operator.broadcasts or use.operator.axes is pointwise:
                y.error = _of_each_element(use, index, y, origins)._replace(upstream=upstream)
            else:
                y.error = Origin(upstream)
        return self._with_codes(use, results)

    def _new_labels(self, key: Key, shape: tuple[int, ...], table: Array | None = None) -> Array:
        self.blocks.append(Block(self._labels, key, shape, table))
        start, self._labels = self._labels, self._labels + int(np.prod(shape, dtype=int))
        return np.arange(start, self._labels).reshape(shape)

    def _with_codes(self, use: Use, results: Sequence[Tensor]) -> Sequence[Tensor]:
        if not (self._of_codes and use.key) or isinstance(use.operator.error, Moved):
            return results
        origins = [x.error or Origin() for x in use.inputs if x is not None]
        from_codes = use.operator.jumps or any(each.copy_of is not None for each in origins)
        for index, y in enumerate(results):
            origin, key = y.error or Origin(), use.key._replace(output=index)
            is_code = y.dtype not in dtypes.FLOATS or (from_codes and (y.array == np.rint(y.array)).all())
            if is_code and origin.copy_of is None:
                y.error = Origin(origin.upstream | {key}, self._new_labels(key, y.shape))
        return results

    def _moved(self, use: Use, index: int, rule: Moved, origins: Mapping[int, Origin]) -> Origin:
        sources = [i for i, x in enumerate(use.inputs) if x is not None and (i in rule.data or not rule.data)]
        if not origins.keys() <= set(sources):  # where an element goes is itself a choice
            return Origin(copy_of=self._looked_up(use))

        def moved(part: Callable[[Tensor], Array]) -> Array:
            arrays = [part(x) if x is not None and i in sources else a for i, (x, a) in _operands(use)]
            return compute(use, arrays)[index]

        def labels(name: str) -> Array | None:
            if all(getattr(each, name) is None for each in origins.values()):
                return None
            # From 1 on, since padding brings zeros.
            return moved(lambda x: _part(x, name, np.full(x.shape, NONE)) + 1.0).astype(np.int64) - 1

        coin = labels("coin")
        flipped = None if coin is None else moved(lambda x: _part(x, "flipped", x.array))
        return Origin(
            copy_of=labels("copy_of"),
            coin=coin,
            flipped=flipped,
            is_coupled=any(x.is_coupled for x in origins.values()),
        )

    def _looked_up(self, use: Use) -> Array | None:
        """A sampler picks a position among sorted tokens, and returns the token that stands there."""
        if use.operator.name != "GatherElements" or self._of_codes:
            return None
        table, picks = (x for x in use.inputs if x is not None)
        labels = picks.error and picks.error.copy_of
        if (
            labels is None
            or dtypes.is_float(table.dtype)
            or use.settings["axis"] % table.ndim < table.ndim - 1
        ):
            return None
        for block in (each for each in self.blocks if each.table is None):
            choice, (own, places) = self.choosing.choices[block.key], block.places(labels)
            is_all = own.all() and np.array_equal(places, np.arange(np.prod(block.shape)))
            if is_all and isinstance(choice.law, Pick) and choice.operand is not None:
                fits = table.size == choice.operand.size and table.shape[-1] == choice.operand.shape[-1]
                if fits and table.array.min() >= 0:
                    return self._new_labels(block.key, block.shape, table.array).reshape(labels.shape)
        return None


def _of_each_element(use: Use, index: int, y: Tensor, origins: Mapping[int, Origin]) -> Origin:
    first = origins.get(0, Origin())
    is_copy = use.operator.name == "Cast" and first.copy_of is not None
    copy_of = first.copy_of if is_copy and _holds_the_same(use.arrays[0], y) else None
    if not (coins := [each.coin for each in origins.values() if each.coin is not None]):
        return Origin(copy_of=copy_of)
    coin = np.broadcast_to(coins[0], y.shape)
    for other in coins[1:]:
        coin = np.where(coin == NONE, other, coin)

    def flipped(x: Tensor | None) -> Array | None:
        if x is None or not x.error or x.error.coin is None:
            return None if x is None else x.array
        return (
            x.error.flipped if len(coins) == 1 else np.where(x.error.coin == coin, x.error.flipped, x.array)
        )

    other = unrounded(compute(use, list(map(flipped, use.inputs)))[index], y.dtype)
    is_coupled = any(each.is_coupled or each.coin is None for each in origins.values())
    return Origin(copy_of=copy_of, coin=coin, flipped=other, is_coupled=is_coupled)


def _holds_the_same(array: Array, y: Tensor) -> bool:
    return np.array_equal(dtypes.widest(dtypes.convert(y.array, y.dtype)), array, equal_nan=True)


def _rule_of(use: Use, index: int) -> Any:
    rules = use.operator.error
    return rules[index] if isinstance(rules, tuple) else rules


def _operands(use: Use) -> Any:
    return enumerate(zip(use.inputs, use.arrays))


def _part(x: Tensor, name: str, otherwise: Array) -> Array:
    part: Array | None = getattr(x.error, name, None)
    return otherwise if part is None else part
