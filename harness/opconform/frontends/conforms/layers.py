"""A module against a module, layer by layer: where a failure begins, and whether a weak pass hides one.

A layer is judged on the inputs and the upstream gradients that the kernel's really got. One that is not sharp
is opened in turn, into its own layers and the code between them, so that nothing of it goes unjudged.
"""

import functools
import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from opconform.adapter.following.nesting import leaves
from opconform.adapter.kernels.contract import UPSTREAM
from opconform.common.graph import FORWARD
from opconform.common.result import FAILURES, NUMERIC, Result
from opconform.common.variants import USUAL
from opconform.frontends.conforms.arguments import Arguments
from opconform.frontends.conforms.caller import Caller
from opconform.frontends.conforms.comparison import Comparison
from opconform.frontends.conforms.hints import NOT_JUDGED
from opconform.frontends.conforms.problem import Problem
from opconform.frontends.conforms.upstream import ByOutput
from opconform.report.text import counted

__tracebackhide__ = True


@dataclass(eq=False)
class _Visit:
    """One call of a submodule."""

    name: str
    given: Any  # copies of its args and kwargs
    returned: Any = None
    upstream: ByOutput = field(default_factory=ByOutput)
    inner: list["_Visit"] = field(default_factory=list)


class _Wrong(NamedTuple):
    name: str
    result: Result
    is_between: bool = False  # in its own code, since its submodules are right


class _Found(NamedTuple):
    wrong: Sequence[_Wrong] = ()
    # The results of the innermost layers that were judged, and of the code between.
    parts: Sequence[Result] = ()
    layers: int = 0


def by_layers(comparison: Comparison, results: Sequence[Result]) -> tuple[list[Result], bool]:
    """The `results` of the usual call with what the layers add to them, and whether one of those is wrong."""
    problem, caller = comparison.problem, comparison.kernel
    if not isinstance(caller, Caller) or not all(
        map(problem.framework.is_module, (caller.kernel, problem.reference))
    ):
        return list(results), False
    if not any(each.symptom in NUMERIC or _is_dull(each) for each in results) or problem.settings.order == 2:
        return list(results), False
    pairs = problem.framework.submodules(caller.kernel, problem.reference)
    layers = _Layers(comparison, pairs)
    found = layers.found(results) if len(pairs) > 1 else _Found()
    if not found.wrong:
        return [_with_passes(result, found) for result in results], False
    # The backward pass meets the last layer first.
    first = next((each for each in found.wrong if each.result.direction == FORWARD), found.wrong[-1])
    return _with_first_wrong(results, first._replace(result=layers.diagnosed(first.result)), pairs), True


def _is_dull(result: Result) -> bool:
    """Weak through its depth, and not since something was left out."""
    return result.weak and NOT_JUDGED not in result.weak_reason


def _with_first_wrong(results: Sequence[Result], wrong: _Wrong, pairs: Mapping[str, Any]) -> list[Result]:
    name, own, is_between = wrong
    layer = f"{name or 'the model itself'} ({type(pairs[name][0]).__name__})"
    line = f"the first wrong layer is {layer}, {own.direction}"
    if is_between:
        line += ", in the code between its submodules"
    lines = [line, *(f"  {each}" for each in own.reason.splitlines())]
    failed = [result for result in results if result.status in FAILURES]
    first = failed[0] if failed else next(each for each in results if each.direction == own.direction)
    if failed:
        blamed = replace(first, reason="\n".join([*lines, first.reason]))
    else:
        blamed = replace(own, id=first.id, dtype=first.dtype, reason="\n".join(lines))
    return [replace(blamed, nodes=(name,) if name else ()) if each is first else each for each in results]


def _with_passes(result: Result, found: _Found) -> Result:
    parts = [each for each in found.parts if each.direction == result.direction]
    if not found.layers or not parts:
        return result
    dull = [each for each in parts if each.weak]
    words = f"{counted(found.layers, 'layer')} and all the code between them"
    if result.status in FAILURES:
        return replace(result, reason=f"{result.reason}\n{words} pass, each on the inputs that it really got")
    if not _is_dull(result):
        return result
    if dull:
        how = (
            f"judged layer by layer too, where {len(dull):,} of {counted(len(parts), 'part')} are still weak"
        )
        is_blind = result.blind and any(each.blind for each in dull)
        reason = result.weak_reason if is_blind == result.blind else dull[0].weak_reason
        return replace(result, remarks=(*result.remarks, how), blind=is_blind, weak_reason=reason)
    resolution = max((each.resolution for each in parts if each.resolution), default=None)
    remarks = (*result.remarks, f"too deep to be judged whole, so judged in {words}")
    return replace(
        result,
        weak=False,
        blind=False,
        weak_reason="",
        resolution=resolution,
        local_resolution=None,
        remarks=remarks,
    )


class _Layers:
    def __init__(self, comparison: Comparison, pairs: Mapping[str, tuple[Any, Any]]) -> None:
        self._comparison, self._problem, self._pairs = comparison, comparison.problem, pairs
        self._torch = comparison.problem.framework
        self._failures: list[tuple[Result, Comparison]] = []

    def diagnosed(self, failure: Result) -> Result:
        comparison = next(each for result, each in self._failures if result is failure)
        return comparison.diagnosed(failure, comparison.problem.backward)

    def found(self, results: Sequence[Result]) -> _Found:
        own = self._visits(self._comparison, side=0)
        theirs = self._visits(self._comparison.of_the_reference(), side=1)
        # One that the two call a different number of times has another job in each.
        self._counts = [Counter(visit.name for visit in _all(each)) for each in (own, theirs)]
        return self._inside(own[0], results) if len(own) == 1 and not own[0].name else _Found()

    def _visits(self, comparison: Comparison, side: int) -> list[_Visit]:
        stack = [_Visit(name="", given=None)]

        def enter(name: str, args: Any, kwargs: Any) -> None:
            stack[-1].inner.append(visit := _Visit(name, self._copied(args, kwargs) if side == 0 else None))
            stack.append(visit)

        def leave(output: Any) -> None:
            visit = stack.pop()
            if side == 0:
                visit.returned = self._copied([output], {})[0][0]
                for name, y in self._problem.arguments.outputs_in(output).items():
                    if self._torch.is_tensor(y):
                        self._torch.on_gradient(y, functools.partial(visit.upstream.__setitem__, name))

        modules = {name: pair[side] for name, pair in self._pairs.items()}
        with self._torch.hooked(modules, enter, leave):
            comparison.kernel.call(USUAL, {}, self._problem.backward if side == 0 else None)
        return stack[0].inner

    def _copied(self, args: Any, kwargs: Any) -> tuple[Any, Any]:
        copy = Arguments(args, kwargs, reference=None, kernel=None).copied()
        return copy.args, copy.kwargs

    def _inside(self, visit: _Visit, results: Sequence[Result]) -> _Found:
        """Of a layer whose own `results` are wrong or dull."""
        has_failed = [_Wrong(visit.name, each) for each in results if each.status in FAILURES]
        wrong, parts, layers, judged = list[_Wrong](), list[Result](), 0, list[_Visit]()
        for inner, own in self._judged_among(visit.inner):
            is_sharp = not any(each.weak or each.status in FAILURES for each in own)
            found = _Found(parts=own, layers=1) if is_sharp else self._inside(inner, own)
            wrong, parts, layers = (
                [*wrong, *found.wrong],
                [*parts, *found.parts],
                layers + (found.layers or 1),
            )
            judged.append(inner)
            if has_failed and any(each.result.direction == FORWARD for each in wrong):
                return _Found(wrong)
        between = self._between(visit, judged) if judged else None
        is_wrong_between = [
            _Wrong(visit.name, each, True) for each in between or () if each.status in FAILURES
        ]
        # Where the whole passes, two wrong parts may be work that has only moved from one to the other.
        if wrong and (has_failed or not is_wrong_between):
            return _Found(wrong)
        if wrong or between is None:
            return _Found(has_failed if visit.name else (), results)
        return _Found(is_wrong_between or (has_failed if visit.name else ()), [*parts, *between], layers)

    def _judged_among(self, visits: Sequence[_Visit]) -> Iterator[tuple[_Visit, Sequence[Result]]]:
        """In place of one that is no pair come those inside it."""
        for visit in visits:
            is_pair = self._counts[0][visit.name] == self._counts[1][visit.name]
            results = (
                self._results(*self._pairs[visit.name], visit.given, visit.upstream) if is_pair else None
            )
            if results is None:
                yield from self._judged_among(visit.inner)
            else:
                yield visit, results

    def _between(self, visit: _Visit, layers: Sequence[_Visit]) -> Sequence[Result] | None:
        gives: dict[str, list[Any]] = {}
        for layer in layers:
            gives.setdefault(layer.name.removeprefix(f"{visit.name}." if visit.name else ""), []).append(
                layer.returned
            )
        kernel, reference = (self._torch.OwnCode(each, self._tensors_in) for each in self._pairs[visit.name])
        return self._results(kernel, reference, ((*visit.given, gives), {}), None)

    def _tensors_in(self, nested: Any) -> list[Any]:
        return [x for _, x in leaves(nested, "", self._torch) if self._torch.is_tensor(x)]

    def _results(
        self, kernel: Any, reference: Any, given: Any, upstream: ByOutput | None
    ) -> Sequence[Result] | None:
        """None if the two cannot be compared: they take or give other things, or hold other weights."""
        has_gradients = self._problem.backward and (upstream is None or upstream)
        settings = replace(
            self._problem.settings,
            order=None if has_gradients else 0,
            upstream=upstream or None,
            is_reused=False,
        )
        try:
            problem = Problem(reference, Arguments(given[0], given[1], reference, kernel), settings)
            caller = Caller(kernel, problem.arguments, problem.followed)
            caller.expendable = {*problem.arguments.tensors, UPSTREAM}
            comparison = replace(self._comparison, problem=problem, kernel=caller)
            results = list(comparison.results(comparison.usual))
        except Exception:
            return None
        self._failures += ((each, comparison) for each in results if each.status in FAILURES)
        is_alike = all(each.symptom in ("", *NUMERIC) for each in results) and not comparison.usual.differing
        return results if is_alike else None


def _all(visits: Sequence[_Visit]) -> Iterator[_Visit]:
    return itertools.chain.from_iterable((visit, *_all(visit.inner)) for visit in visits)
