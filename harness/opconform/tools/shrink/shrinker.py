"""The search for a smaller case.

Invariant: `best` has been loaded from its own YAML and has failed on the backend in the same way as the
original, `trace_back` apart. Effort is counted in attempts, not seconds, so the outcome can be repeated.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from opconform.adapter.backend import HarnessError, Unsupported
from opconform.adapter.onnx_model import to_onnx
from opconform.casefile.case import Case
from opconform.check.programs import Drawn
from opconform.common.graph import DEFAULT_OPSET, FORWARD
from opconform.common.result import CRASH, ERROR, FAILURES, NATIVE, TIMEOUT, Result
from opconform.report.causes import gist
from opconform.tools.shrink import edits, shapes, structure, values
from opconform.tools.shrink.document import document, readable
from opconform.tools.shrink.failure import Bench, Failure
from opconform.tools.shrink.oracle import Evaluated, evaluate_case

Pass = Callable[[Evaluated], Iterable[Case | None]]

ATTEMPTS = 600
COSTS = {CRASH: 25, TIMEOUT: 100}  # in attempts: each takes a new worker, and a hang its time limit too
_LONGEST_LITERALS = 1200  # characters of YAML, past which drawn values read better
_GRAPH: Sequence[Pass] = (structure.fewer_demands, structure.fewer_nodes, structure.bystanders)
_SETTINGS: Sequence[Pass] = (structure.fewer_results, structure.plainer_settings)
_SHAPES: Sequence[Pass] = (shapes.smaller_sizes, shapes.fewer_axes)


class Shrinker:
    def __init__(
        self, bench: Bench, failure: Failure, attempts: int = ATTEMPTS, keeps: Callable[[Result], bool] = bool
    ) -> None:
        """`keeps` may ask more of a smaller case's result than that it fails in the same manner."""
        self._keeps = keeps
        self.best = failure
        self._bench, self._left = bench, attempts
        self._tried = {repr(document(failure.case))}

    def isolate(self) -> None:
        """The first, cheap part of `shrink`: to the direction and the nodes that are at fault."""
        if self.best.result.direction != FORWARD or self.best.case.backward:
            self._attempt(edits.pruned(replace(self.best.case, backward=None, train=None)))
        self._exhaust(_GRAPH)

    def trace_back(self) -> None:
        """To the first part of the graph that fails in any way: a wrong shape there may be an error later."""
        any(self._attempt(part, any_failure=True) for part in structure.first_parts(self.best.evaluated))

    def shrink(self) -> None:
        self.isolate()
        self._exhaust([*_SETTINGS, values.ordinary_values, *_SHAPES])
        if self._attempt(self._as_run()):
            self._exhaust([*_GRAPH, *_SETTINGS, *_SHAPES])
        drawn = self.best
        self._attempt(values.written_out(drawn.evaluated))
        self._exhaust([*_SHAPES, values.plainer_values, structure.smaller_attributes, *_SETTINGS, *_GRAPH])
        if len(self.best.case.source) > max(_LONGEST_LITERALS, len(drawn.case.source)):
            self.best = drawn
        self._left = 2 * COSTS[TIMEOUT]
        self._exhaust([structure.usual_names])

    def _exhaust(self, passes: Sequence[Pass]) -> None:
        """Until none of the passes gets any further."""
        before = None
        while before is not self.best:
            before = self.best
            for simpler in passes:
                while self._left > 0 and any(map(self._attempt, simpler(self.best.evaluated))):
                    pass

    def _attempt(self, draft: Case | None, any_failure: bool = False) -> bool:
        """Whether it is the new best."""
        if draft is None or not draft.nodes or self._left <= 0:
            return False
        if (text := repr(document(draft))) in self._tried:
            return False
        self._tried.add(text)
        self._left -= 1
        best, seen = self.best, evaluate_case(draft, self._bench.runner.settings.seed)
        if seen is None or gist(seen.broken_rule) != gist(best.evaluated.broken_rule):
            return False
        if seen.case.source == best.case.source:  # the loader's defaults undid the edit
            return False
        direction = best.result.direction if draft.backward else FORWARD
        if direction not in seen.case.directions:
            return False
        (result,) = self._bench.run([(seen.case, direction)])
        self._left -= COSTS.get(result.status, 0)
        failure = Failure(seen, result)
        if result.status in FAILURES and (any_failure or best.admits(failure)) and self._keeps(result):
            self.best = failure
        return self.best is failure

    def _as_run(self) -> Case | None:
        """The gradient graph or the decomposition that the backend was given, as a forward case.

        One faulty kernel shows in every operator whose gradient uses it. This leads them all back to it.
        """
        case, result = self.best.case, self.best.result
        if result.via == NATIVE or result.status == ERROR or case.raises is not None:
            return None
        drawn = Drawn(case, self._bench.runner.settings.seed)
        try:
            flat = to_onnx(drawn.programs(result.direction)[0]).program
        except (Unsupported, HarnessError):
            return None
        inputs = {name: structure.as_input(array) for name, array in flat.inputs.items()}
        inputs |= {name: structure.as_input(array, const=True) for name, array in flat.constants.items()}
        opset = max(case.nodes[0].opset, DEFAULT_OPSET)
        nodes = tuple(replace(node, opset=opset) for node in flat.nodes)
        wrong = [tensor["name"] for tensor in result.tensors[:1]] or flat.outputs
        draft = replace(case.values_only(), nodes=nodes, inputs=inputs, outputs=tuple(wrong), backward=None)
        names = {name: f"v{number}" for number, name in enumerate([*inputs, *edits.produced(draft)])}
        return edits.pruned(edits.renamed(draft, names))


def case_file(failure: Failure, remarks: Iterable[str] = ()) -> str:
    """With a note that says how it fails."""
    result, rule = failure.result, failure.evaluated.broken_rule
    lines = [line.strip() for line in result.reason.splitlines()[:3]]
    said = f"{result.backend}, {result.direction}, {result.status}: {'; '.join(lines)[:400].rstrip('.')}."
    note = " ".join(filter(None, [said, rule and f"The rule: {rule}.", *remarks]))
    return readable(replace(failure.case, note=note))
