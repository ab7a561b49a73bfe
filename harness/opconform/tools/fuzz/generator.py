"""The stream of cases. It depends on the seed, the seed cases, and what the backend has answered so far."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from opconform import dtypes
from opconform.casefile.case import Case
from opconform.common.result import CRASH, TIMEOUT, UNSUPPORTED, Result
from opconform.tools.fuzz import graphs, mutations
from opconform.tools.fuzz.dice import Dice
from opconform.tools.fuzz.seeds import MOST_INPUT, MOST_TENSOR, Seeds, bare
from opconform.tools.shrink import edits
from opconform.tools.shrink.oracle import Evaluated, elements, evaluate_case

GRAPH_SHARE = 0.4
_SMALL = 1500  # elements, which most cases stay under
_LONG = 65536
_KEPT = 6  # recent cases of each operator, in which mutations build up
_TRIES = 8  # drafts for one operator
_MOST_ROUNDS = 500  # of those in a row that give no case
_SHAPED_BY_VALUES = ("Compress", "NonMaxSuppression", "NonZero", "OneHot", "Range", "Unique")


class Barren(Exception):
    """What is asked for leaves no case to generate."""


class Generator:
    def __init__(
        self, seeds: Seeds, seed: int, operators: Collection[str], dtypes: Collection[str], invalid: float
    ) -> None:
        """Each case has one of `operators`, and one of `dtypes` if any is given."""
        self._seeds, self._dice, self._dtypes, self._invalid = seeds, Dice(seed), dtypes, invalid
        self._wanted = {
            name: None
            for name in sorted(operators)
            if name in seeds.single and (not dtypes or self._dtypes_of(name))
        }
        self._patterns = [family for family in seeds.graphs if self._is_wanted(family[0])]
        self._recent: dict[str, deque[Evaluated]] = defaultdict(lambda: deque(maxlen=_KEPT))
        self._recent_graphs: deque[Evaluated] = deque(maxlen=10 * _KEPT)
        self._setbacks = Counter[object]()  # by operator, and by operator and dtype
        self._supported: set[object] = set()

    @property
    def operators(self) -> list[str]:
        """Those asked for that there is a seed for."""
        return list(self._wanted)

    def next(self) -> Evaluated:
        dice = self._dice
        invalid = dice.chance(self._invalid)
        for _ in range(_MOST_ROUNDS):
            operator = self._pick(self.operators)
            in_graph = not invalid and dice.chance(GRAPH_SHARE)
            for _ in range(_TRIES):
                draft = self._graph(operator) if in_graph else self._mutated(self._single(operator), 1)
                seen = draft and self._evaluate_case(replace(draft, seed=dice.randrange(1, 10**6)))
                if seen and (invalid or not seen.broken_rule):
                    return seen
            invalid = False
        raise Barren("no valid case can be made of these operators in these dtypes")

    def learn(self, seen: Evaluated, result: Result) -> None:
        """From a forward check: turn away from what the backend lacks, and from what costs it a worker."""
        case = seen.case
        keys = [key for node in case.nodes for key in (node.op, (node.op, case.dtype))]
        if result.status in (CRASH, TIMEOUT):
            self._setbacks.update(("fatal", key) for key in keys)
        elif seen.broken_rule:
            return
        elif result.status == UNSUPPORTED:
            self._setbacks.update(keys if len(case.nodes) == 1 else [node.op for node in case.nodes])
        else:
            self._supported.update(keys)
            is_handy = all(0 < value.size < _LONG for value in seen.values.values())
            if is_handy and case.outputs[0] in seen.values:
                (self._recent[case.op] if len(case.nodes) == 1 else self._recent_graphs).append(seen)

    def _weight(self, key: object) -> float:
        refusals = 0 if key in self._supported else self._setbacks[key]
        return max(1 / (1 + refusals) ** 2, 0.002) / (1 + self._setbacks["fatal", key])

    def _pick(self, operators: Sequence[str]) -> str:
        return self._dice.choices(operators, list(map(self._weight, operators)))[0]

    def _is_wanted(self, case: Case) -> bool:
        return any(node.op in self._wanted for node in case.nodes)

    def _dtypes_of(self, operator: str) -> list[str]:
        taken = edits.operator_of(self._seeds.single[operator][0][0].nodes[0]).dtypes
        return [dtype for dtype in taken if not self._dtypes or dtype in self._dtypes]

    def _single(self, operator: str) -> Case:
        dice, recent = self._dice, self._recent[operator]
        if recent and dice.chance(0.4):
            return bare(dice.choice(recent).case)
        offered = self._dtypes_of(operator)
        weights = [self._weight((operator, each)) * _popularity(each) for each in offered]
        (dtype,) = dice.choices(offered, weights)
        family = dice.choice(self._seeds.single[operator])
        return edits.retyped(bare(dice.choice([c for c in family if c.dtype == dtype] or family)), dtype)

    def _graph(self, operator: str) -> Case | None:
        dice = self._dice
        if self._patterns and dice.chance(0.4):
            pattern = bare(dice.choice(dice.choice(self._patterns)))
            if not all(self._setbacks[node.op] < 3 or node.op in self._supported for node in pattern.nodes):
                return None
            if dice.chance(0.6):
                return self._mutated(pattern, 1)
            base = self._evaluate_case(pattern)
        elif self._recent_graphs and dice.chance(0.5):
            base = dice.choice(self._recent_graphs)
        else:
            favourite = self._favourite()
            recent = self._recent[favourite if favourite in self._wanted else operator]
            base = dice.choice(recent) if recent else self._evaluate_case(self._single(operator))
        if base is None or base.case.outputs[0] not in base.values:
            return None
        if len(base.case.nodes) >= graphs.MOST_NODES:
            return self._mutated(bare(base.case), 1)
        base = replace(base, case=bare(base.case))
        value = graphs.graft_point(base, dice)
        grown = graphs.graft(base, value, self._donor(base.values[value].ndim), dice)
        return grown and self._mutated(grown, 0)

    def _favourite(self) -> str:
        """Mostly one of the operators that patterns are made of."""
        names, counts = list(self._seeds.single), self._seeds.in_graphs
        return self._dice.choices(
            names, [self._weight(name) * (0.5 + counts[name]) ** 0.7 for name in names]
        )[0]

    def _donor(self, rank: int) -> Case:
        families = self._seeds.single[self._favourite()]
        drawn = [self._dice.choice(self._dice.choice(families)) for _ in range(_TRIES)]
        fitting = (case for case in drawn if any(len(s.shape) == rank for s in [*case.inputs.values()][:1]))
        return bare(next(fitting, drawn[0]))

    def _mutated(self, case: Case, fewest: int) -> Case:
        weights = mutations.WEIGHTS | (graphs.WEIGHTS if len(case.nodes) > 1 else {})
        left = fewest + self._dice.choice((0, 0, 0, 1, 1, 2, 3) if fewest else (0, 0, 1))
        for mutation in self._dice.choices(list(weights), list(weights.values()), k=3 * left + 2):
            if left and (changed := mutation(case, self._dice, self._seeds)) and changed.nodes:
                case, left = changed, left - 1
        return case

    def _evaluate_case(self, draft: Case) -> Evaluated | None:
        is_stretched = any(_LONG < size < _LONG + 9 for spec in draft.inputs.values() for size in spec.shape)
        most = MOST_INPUT if self._dice.chance(0.3) else _SMALL
        if elements(draft) > (2 * MOST_TENSOR if is_stretched and len(draft.nodes) == 1 else most):
            return None
        if not self._is_wanted(draft) or (self._dtypes and draft.dtype not in self._dtypes):
            return None
        seen = evaluate_case(draft, limit=MOST_TENSOR)
        if seen is None or _has_uncertain_shape(seen):
            return None
        # Whether 0·∞ arises in a gradient depends on how it is grouped, and no specification says how.
        if not all(np.isfinite(value).all() for value in seen.values.values()):
            return replace(seen, case=replace(seen.case, backward=None))
        return seen


def _has_uncertain_shape(seen: Evaluated) -> bool:
    """How many computed floats or NaNs are distinct is not determined, and a shape has no bound."""
    case = seen.case
    operands = [name for node in case.nodes if node.op in _SHAPED_BY_VALUES for name in node.inputs if name]
    if any(name not in case.inputs for name in operands):
        return any(dtypes.is_float(dtypes.name_of(value)) for value in seen.values.values())
    return any(np.isnan(seen.values[name]).any() for name in operands)


def _popularity(dtype: str) -> int:
    return 8 if dtype == "float32" else 3 if dtypes.is_float(dtype) else 1
