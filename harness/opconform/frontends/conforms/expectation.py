"""`expect`: one reference, solved once for many kernels."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

from opconform import dtypes
from opconform.common.result import Result
from opconform.frontends.conforms.conclusion import Terms, results_of
from opconform.frontends.conforms.problem import Problem, outputs_of_kernel
from opconform.frontends.conforms.reference import floats_of
from opconform.frontends.conforms.setting_up import Recording, comparison_of, in_its_mode, problem_of
from opconform.ops import Operator
from opconform.ops.accuracy.precision import FULL, Precision

__tracebackhide__ = True


def expect(
    reference: Callable[..., Any] | str,
    args: Sequence[Any],
    kwargs: Mapping[str, Any] | None = None,
    *,
    precision: Precision = FULL,
    backward: bool | Mapping[str, int] | None = None,
    upstream: Any = None,
    seed: int = 0,
) -> "Expectation":
    """What `assert_conforms` would expect of a kernel on these arguments, as they are now."""
    problem = problem_of(
        reference, args, kwargs, None, precision=precision, backward=backward, upstream=upstream, seed=seed
    )
    return Expectation(reference, problem)


class Expectation:
    def __init__(self, reference: Callable[..., Any] | str, problem: Problem) -> None:
        self._reference, self._problem = reference, problem

    def judge(
        self,
        kernel: Callable[..., Any],
        *,
        may_modify: Iterable[str | int] = (),
        thorough: bool = False,
        allow_weak: bool = False,
        requires: Iterable[str] | str = (),
        promises: Iterable[str] | str = (),
    ) -> list[Result]:
        """As `assert_conforms`, but a failure or an exception of the kernel's is a result too.

        The kernel is right if none of them is `unexpected`. Random generators are left as they were.
        """
        resume = self._problem.arguments.generators.marked()
        with Recording(kernel, self._reference) as recording, in_its_mode(self._problem):
            try:
                comparison = comparison_of(self._problem_for(kernel), kernel, may_modify, recording)
                results = list(results_of(comparison, Terms.of(thorough, requires, promises)))
            finally:
                resume()
        return recording.finished(results, allow_weak)

    def _problem_for(self, kernel: Any) -> Problem:
        """A kernel has a say in two things, and those that say the same share a problem."""
        problem = self._problem
        if not (say := _say_of(kernel, problem)):
            return problem
        return problem.once(
            say, lambda: Problem(problem.reference, problem.arguments.beside(kernel), problem.settings)
        )


def _say_of(kernel: Any, problem: Problem) -> Hashable:
    """How many outputs an operator has, or in which narrower dtypes a module's parameters come."""
    followed, arguments = problem.followed, problem.arguments
    if isinstance(problem.reference, Operator):
        is_open = problem.reference.has_several_outputs
        return outputs_of_kernel(arguments.beside(kernel), followed.with_gradients) - 1 if is_open else 0
    own = (followed.program.inputs[name] for name in followed.captured)
    if not (widest := max((x.itemsize for x in own if dtypes.is_float(dtypes.name_of(x))), default=0)):
        return ()
    floats = floats_of(kernel, arguments.state, problem.framework)
    return tuple((x.name, x.value.dtype) for x in floats if x.value.itemsize < widest)
