"""Noting what a framework's adapter does with Tensors as it follows a user's function."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.common.graph import Node, Program, TensorType, needed_for
from opconform.dtypes import Array
from opconform.ops import Operator, lookup
from opconform.ops.accuracy.precision import FULL, Precision, filled, is_full, step_name
from opconform.ops.core import Tensor
from opconform.ops.core.choices import Coin, Draw, Pick, Ranking, Spread, Unknown
from opconform.ops.core.validation import MAX_ELEMENTS, size_limit
from opconform.ops.users.followed import (
    DETACH,
    DRAW,
    OPAQUE,
    RANKING,
    REINTERPRET,
    SUBSTITUTE,
    UNORDERED,
    UNWRITTEN,
    Opaque,
)
from opconform.reference.evaluator import unrounded
from opconform.reference.slicing.sketch import Sketch, value_of
from opconform.reference.splitting import with_loops_made_linear
from opconform.reference.tape import Operands

_MULTIPLYING = ("linear", "convolution", "attention", "quantisation")


class Notebook(Sketch):
    """Composites are noted whole, so that they keep their own rules."""

    def __init__(self, rankings: Mapping[int, Array] | None = None) -> None:
        """`rankings` are what the function's own are to give, by their numbers."""
        super().__init__()
        self._rankings, self._ranked = rankings or {}, 0
        self._steering: list[str] = []  # values that have decided which steps there are
        self._coins: dict[str, tuple[Spread, list[str]]] = {}  # that each uniform draw was turned into
        self.inputs: dict[str, Array] = {}
        self.remarks: dict[str, None] = {}
        self.allowed: dict[str, Precision] = {}  # by step
        self.idle_windows: set[int] = set()  # the sizes from which limits on positions would change something
        self._constants: dict[str, Array] = {}
        self._nodes: list[Node] = []
        self._types: dict[str, TensorType] = {}
        self._fresh = (f"#{n}" for n in count())
        self._is_inside = False

    def given(self, name: str, array: Array) -> Tensor:
        self.inputs[name] = array
        return self._named(super().given(name, array), name)

    def constant(self, value: Any, dtype: str) -> Tensor:
        x = super().constant(value, dtype)
        if not self._is_inside:
            self._constants[self._named(x, next(self._fresh)).name] = unrounded(value, dtype)
        return x

    def apply(
        self, operator: Operator, inputs: Operands, attrs: Mapping[str, Any], count: int, opset: int
    ) -> Sequence[Tensor]:
        if self._is_inside:
            return super().apply(operator, inputs, attrs, count, opset)
        if any(isinstance(value, Tensor) for value in attrs.values()):
            raise TypeError(f"an attribute of {operator.name} cannot be a tensor")
        self._is_inside = True
        try:
            with size_limit(MAX_ELEMENTS):
                outputs = super().apply(operator, inputs, attrs, count, opset)
        finally:
            self._is_inside = False
            self.forget()
        names = tuple(self._named(y, next(self._fresh)).name for y in outputs)
        self._nodes.append(
            Node(operator.name, tuple("" if x is None else x.name for x in inputs), names, attrs, opset)
        )
        return outputs

    def opaque(
        self, name: str, inputs: Sequence[Tensor], dtype: str, function: Any, norms: Any = None
    ) -> Tensor:
        """`function` takes arrays. `Opaque` describes its `derived`, and the `norms`."""
        step = Opaque(name, dtype, function, function.derived, norms=norms)
        return self.call(OPAQUE, inputs, {"step": step}, 1)[0]

    def detached(self, x: Tensor) -> Tensor:
        return self.call(DETACH, [x], {}, 1)[0]

    def unordered(self, x: Tensor) -> Tensor:
        """`x`, whose equal elements may be ranked in any order."""
        return self.call(UNORDERED, [x], {}, 1)[0]

    def next_ranking(self, shape: tuple[int, ...]) -> Array | None:
        """The indices that it is to have in the place of its own, if any."""
        found = self._rankings.get(self._ranked)
        return found if found is not None and found.shape == shape else None

    def ranked(self, x: Tensor, own: Array, count: int, **law: Any) -> tuple[Tensor, ...]:
        """`own` are the framework's indices. It gives them, and with a `count` of 2 the values too."""
        attrs = {"law": Ranking(**law), "number": self._ranked}
        self._ranked += 1
        return self.call(RANKING, [x, self.constant(own, "int64")], attrs, count)

    # Draws. `own` is what the framework has drawn.

    def coin(self, own: Array, odds: Tensor) -> Tensor:
        return self._drawn(own, Coin(), odds)

    def numbers(self, own: Array, name: str, start: float, width: float) -> Tensor:
        x = self._drawn(own, law := Spread(name, start, width))
        if name == "uniform" and width:
            self._coins[x.name] = law, []
        return x

    def picks(self, own: Array, weights: Tensor) -> Tensor:
        return self._drawn(own, Pick(), weights)

    def draw(self, own: Array, follows_operands: bool) -> Tensor:
        return self._drawn(own, Unknown(follows_operands))

    def is_uniform(self, x: Tensor) -> bool:
        return x.name in self._coins

    def as_coin(self, uniform: Tensor, limit: float, is_below: bool, own: Array) -> Tensor:
        """Whether a uniform draw is below `limit`, or else above it."""
        law, coins = self._coins[uniform.name]
        odds = self.constant(np.clip((limit - law.start) / law.width, 0, 1), "float64")
        grain = float(dtypes.ulp(np.array(abs(law.start) + law.width), uniform.dtype)) / law.width
        coin = self._drawn(own, Coin(of_unset=not is_below, grain=grain), odds)
        coins.append(coin.name)
        return coin

    def _drawn(self, own: Array, law: Draw, operand: Tensor | None = None) -> Tensor:
        return self.call(DRAW, [self.constant(own, dtypes.name_of(own)), operand], {"law": law}, 1)[0]

    def steers(self, x: Tensor) -> None:
        """Says that the steps from here on depend on its elements."""
        self._steering.append(x.name)

    def unwritten(self, dtype: str) -> Tensor:
        """An element that may hold anything."""
        return self.call(UNWRITTEN, [self.constant(0, dtype)], {}, 1)[0]

    def reinterpreted(self, x: Tensor, dtype: str) -> Tensor:
        """The bytes of its last axis as that dtype."""
        return self.call(REINTERPRET, [x], {"to": dtype}, 1)[0]

    def at_hand(self, x: Tensor) -> Array | None:
        """Its elements, if they are known without much work."""
        return value_of(x).array

    def sources(self, x: Tensor) -> set[str]:
        """The inputs that it depends on."""
        read = {name for node in needed_for(self._nodes, [x.name]) for name in node.inputs}
        return self.inputs.keys() & {x.name, *read}

    def in_place_of(self, old: Tensor, new: Tensor) -> Tensor:
        """`new`, whose gradient goes to `old`."""
        return self.call(SUBSTITUTE, [new, old], {}, 1)[0]

    @contextlib.contextmanager
    def allowing(self, precision: Precision) -> Iterator[None]:
        """For the products that are noted meanwhile, as the framework's own settings do."""
        first = len(self._nodes)
        yield
        for node in self._nodes[first:]:
            if not is_full(precision) and lookup(node.op).family in _MULTIPLYING:
                step = step_name(node.op, self._types[node.inputs[0]].dtype)
                self.allowed[step] = filled(self.allowed.get(step, FULL), precision)
                self.remark(f"torch's settings allow {self.allowed[step]} for {step}")

    def remark(self, text: str) -> None:
        self.remarks[text] = None

    def program(self, outputs: Sequence[Tensor]) -> Program:
        """What `outputs` need, for `replayed`."""
        return with_loops_made_linear(self.as_noted(outputs))

    def as_noted(self, outputs: Sequence[Tensor]) -> Program:
        names = tuple(y.name for y in outputs)
        steering = needed_for(self._nodes, self._steering)
        choices = [node for node in steering if node.op in (RANKING.name, DRAW.name)]
        nodes = needed_for(self._nodes, [*names, *(node.outputs[0] for node in choices)])
        nodes = self._with_tied_draws(nodes, {node.outputs[0] for node in choices})
        for node in nodes:
            step = node.attrs.get("step") if node.op == OPAQUE.name else None
            if step and any(dtypes.is_float(self._types[name].dtype) for name in node.inputs + node.outputs):
                self.remark(f"{step.name} is one opaque step, with a coarser bound")
        used = {*names, *(name for node in nodes for name in node.inputs)}
        constants = {name: array for name, array in self._constants.items() if name in used}
        return Program(nodes, self.inputs, constants, names, types=self._types)

    def _with_tied_draws(self, nodes: Sequence[Node], tied: set[str]) -> tuple[Node, ...]:
        """A draw cannot be set by itself if it steers, or if it shares its random numbers with another."""
        made = {name for node in nodes for name in node.outputs}
        for uniform, (_, coins) in self._coins.items():
            if len(sharing := made.intersection([uniform, *coins])) > 1:
                tied |= sharing
        return tuple(
            replace(node, attrs={"law": Unknown()})
            if node.op == DRAW.name and node.outputs[0] in tied
            else node
            for node in nodes
        )

    def _named(self, tensor: Tensor, name: str) -> Tensor:
        tensor.name, self._types[name] = name, TensorType(tensor.dtype, tensor.shape)
        return tensor
