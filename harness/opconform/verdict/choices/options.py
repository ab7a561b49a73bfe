"""What a ranking or a cut may choose, row by row. A choice is a matrix here, with a row for each of those."""

import copy
import itertools
from collections.abc import Iterator
from typing import Protocol

import numpy as np

from opconform.answer.expected import Expected
from opconform.dtypes import Array
from opconform.ops.core.choices import Choice, Cut, Ranking

_NEAREST = 8  # places, within which the ranked change places in one move


class Options(Protocol):
    axis: int
    shape: tuple[int, ...]  # of the operand

    def contested(self, chosen: Array) -> Array:
        """A mask of the rows that could be chosen otherwise."""

    def moves(self, row: int, chosen: Array) -> Iterator[Array]:
        """The right choices that are one step from this one, the likeliest first."""

    def pushed(self, chosen: Array, push: Array) -> Array:
        """A right choice in which each element is favoured by its `push`, from -1 to 1."""

    def upset(self, chosen: Array) -> Array:
        """A choice that need not be right, and changes all that could depend on it."""


def as_rows(array: Array, axis: int) -> Array:
    moved = np.moveaxis(array, axis, -1)
    return moved.reshape(int(np.prod(moved.shape[:-1])), moved.shape[-1])


def from_rows(rows: Array, like: Array, axis: int) -> Array:
    return np.moveaxis(rows.reshape(np.moveaxis(like, axis, -1).shape), -1, axis)


def options_of(choice: Choice, operand: Expected) -> Options:
    return Cuts(choice, operand) if isinstance(choice.law, Cut) else Ranks(choice, operand)


class Ranks:
    def __init__(self, choice: Choice, operand: Expected) -> None:
        law = choice.law
        assert isinstance(law, Ranking)
        self.axis, self.shape, self._law = law.axis, operand.value.shape, law
        self._values = as_rows(operand.value, law.axis)
        self.scores = self._values * (1.0 if law.largest else -1.0)
        self.reach = as_rows(np.broadcast_to(operand.limits(), self.shape), law.axis)
        # Floats that one rounding has made equal may have been ranked before it.
        is_given = operand.bound is None and (operand.signed_zero or operand.value.dtype.kind != "f")
        self.is_settled = law.orders_equals and is_given
        self._usual = as_rows(choice.usual(), law.axis) if self.is_settled else None

    @property
    def has_an_order(self) -> bool:
        return not (np.isnan(self.scores).any() or np.isinf(self.reach).any())

    def wrong(self, chosen: Array) -> Array:
        """A mask of rows."""
        if self._usual is not None:
            ordered = np.asarray if self._law.is_sorted else np.sort
            return np.asarray((ordered(chosen) != ordered(self._usual)).any(1))
        is_malformed = self.malformed(chosen)
        inside = np.where(is_malformed[:, None], 0, chosen)
        return np.asarray(is_malformed | (self._rival(inside, -1) > self._at(inside, 1)).any(1))

    def malformed(self, chosen: Array) -> Array:
        """A mask of the rows that are wrong whatever the scores are."""
        is_stray = ((chosen < 0) | (chosen >= self.scores.shape[1])).any(1)
        return np.asarray(is_stray | (np.diff(np.sort(chosen, 1)) == 0).any(1))

    def beaten(self, chosen: Array, operand: Array) -> Array:
        """For each place, by how many usual bounds another element would beat it, were the operand that."""
        usual = self.reach.sum(1, keepdims=True) / np.maximum((self.reach > 0).sum(1, keepdims=True), 1)
        other = copy.copy(self)
        other.scores = as_rows(operand, self.axis) * (1.0 if self._law.largest else -1.0)
        lead = other._rival(chosen, 0) - other._at(chosen, 0)
        return np.where(lead > 0, lead / usual, 0)

    def complaint(self, row: int, chosen: Array) -> str:
        """About a row that is wrong."""
        scores, count = self.scores[row], self.scores.shape[1]
        if (strays := chosen[(chosen < 0) | (chosen >= count)]).size:
            return f"{strays[0]} is not one of its {count:,} indices"
        values, counts = np.unique(chosen, return_counts=True)
        if counts.max() > 1:
            return f"{values[counts.argmax()]} is chosen more than once"
        lower, upper = scores - self.reach[row], scores + self.reach[row]
        for place, index in enumerate(chosen):
            rivals = np.setdiff1d(np.arange(count), chosen[: place + 1] if self._law.is_sorted else chosen)
            if rivals.size and lower[better := rivals[lower[rivals].argmax()]] > upper[index]:
                own, other = self._values[row, index], self._values[row, better]
                return f"{index} with {own:.6g} is ranked before {better} with {other:.6g}"
        return "equal elements are not in the order that is prescribed"

    def completed(self, partial: Array, is_shown: Array) -> Array:
        """With the best of the rest in the places that are not shown."""
        chosen = partial.copy()
        for row in np.flatnonzero(~is_shown.all(1) & (np.diff(np.sort(partial, 1)) == 0).any(1)):
            order = np.argsort(-self.scores[row], kind="stable")
            rest = order[~np.isin(order, partial[row, is_shown[row]])]
            chosen[row, ~is_shown[row]] = rest[: np.count_nonzero(~is_shown[row])]
        return chosen

    def best(self, count: int) -> Array:
        return np.argsort(-self.scores, 1, kind="stable")[:, :count] if self._usual is None else self._usual

    def contested(self, chosen: Array) -> Array:
        if not self._law.is_sorted and chosen.shape[1] > 1:
            return np.ones(len(chosen), bool)
        if self.is_settled:
            return np.zeros(len(chosen), bool)
        rival = self._rival(chosen, 1)
        return np.asarray(((rival >= self._at(chosen, -1)) & (rival > -np.inf)).any(1))

    def moves(self, row: int, chosen: Array) -> Iterator[Array]:
        scores, reach, count = self.scores[row], self.reach[row], len(chosen)
        rest = np.setdiff1d(np.arange(len(scores)), chosen)
        order = np.concatenate([chosen, rest[np.argsort(-scores[rest], kind="stable")]])
        # Those that change which are chosen come first, and then those that change only their order.
        for first, second in (_across(count, len(order)), _within(count)):
            a, b = order[first], order[second]
            gaps = np.where(scores[a] == scores[b], 0, (scores[a] - scores[b]) / (reach[a] + reach[b]))
            is_free = not self._law.is_sorted and not (second >= count).any()
            for pair in np.argsort(gaps, kind="stable")[
                : len(gaps) if is_free else np.count_nonzero(gaps <= 1)
            ]:
                moved = chosen.copy()
                if second[pair] < count:
                    moved[[first[pair], second[pair]]] = b[pair], a[pair]
                else:
                    moved = np.append(np.delete(moved, first[pair]), b[pair])
                if not self._only(row).wrong(moved[None])[0]:
                    yield moved

    def pushed(self, chosen: Array, push: Array) -> Array:
        if self.is_settled:
            return chosen
        places = np.full(self.scores.shape, chosen.shape[1])
        np.put_along_axis(places, chosen, np.arange(chosen.shape[1]), 1)
        return np.lexsort((places, -push, -(self.scores + push * self.reach)))[:, : chosen.shape[1]]

    def upset(self, chosen: Array) -> Array:
        count, order = chosen.shape[1], self.best(self.scores.shape[1]) if self._usual is None else None
        if order is None or 2 * count > order.shape[1]:
            return self.scores.shape[1] - 1 - chosen if order is None else order[:, ::-1][:, :count]
        is_chosen = np.zeros(order.shape, bool)
        np.put_along_axis(is_chosen, chosen, True, 1)
        return order[~np.take_along_axis(is_chosen, order, 1)].reshape(len(order), -1)[:, :count]

    def _at(self, chosen: Array, side: int) -> Array:
        return np.take_along_axis(self.scores + side * self.reach, chosen, 1)

    def _rival(self, chosen: Array, side: int) -> Array:
        """For each place, the best end on that side among the elements that it has beaten."""
        ends = self.scores + side * self.reach
        own = np.take_along_axis(ends, chosen, 1)
        np.put_along_axis(ends, chosen, -np.inf, 1)
        outside = ends.max(1, keepdims=True, initial=-np.inf)
        if not self._law.is_sorted:
            return outside
        return np.maximum.accumulate(np.hstack([own[:, 1:], outside])[:, ::-1], 1)[:, ::-1]

    def _only(self, row: int) -> "Ranks":
        one = copy.copy(self)
        one.scores, one.reach = self.scores[row : row + 1], self.reach[row : row + 1]
        one._usual = None if self._usual is None else self._usual[row : row + 1]
        return one


def _across(count: int, length: int) -> tuple[Array, Array]:
    inside, outside = np.meshgrid(np.arange(count)[-_NEAREST * 8 :], np.arange(count, length)[: _NEAREST * 8])
    return inside.ravel(), outside.ravel()


def _within(count: int) -> tuple[Array, Array]:
    first, step = (each.ravel() for each in np.meshgrid(np.arange(count), np.arange(1, _NEAREST + 1)))
    return first[first + step < count], (first + step)[first + step < count]


class Cuts:
    axis = -1

    def __init__(self, choice: Choice, operand: Expected) -> None:
        assert isinstance(choice.law, Cut) and choice.ranks is not None
        self.shape, self._masked = choice.shape, choice.law.masks_where
        self.unsure = as_rows(np.broadcast_to(operand.limits() > 0, self.shape), -1)
        self._ranks = as_rows(np.broadcast_to(choice.ranks.array, self.shape), -1)

    def contested(self, chosen: Array) -> Array:
        return np.asarray(self.unsure.any(1))

    def moves(self, row: int, chosen: Array) -> Iterator[Array]:
        """The edge of the cut moves by 1, 2, 4… elements; then single elements change sides."""
        unsure = np.flatnonzero(self.unsure[row])
        unsure = unsure[np.argsort(self._ranks[row, unsure], kind="stable")]
        is_masked = chosen[unsure] == self._masked
        sides = unsure[~is_masked], unsure[is_masked][::-1]
        edges = (side[: 1 << power] for power in range(len(unsure).bit_length() + 1) for side in sides)
        singles = (side[place : place + 1] for place in range(1, len(unsure)) for side in sides)
        seen = {b""}
        for flipped in itertools.chain(edges, singles):
            if flipped.tobytes() not in seen:
                seen.add(flipped.tobytes())
                moved = chosen.copy()
                moved[flipped] ^= True
                yield moved

    def pushed(self, chosen: Array, push: Array) -> Array:
        return np.where(self.unsure & (push != 0), (push < 0) == self._masked, chosen)

    def upset(self, chosen: Array) -> Array:
        return np.asarray(chosen ^ self.unsure)
