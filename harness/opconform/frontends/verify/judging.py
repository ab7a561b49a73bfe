"""A problem file as a problem, and the results of each candidate."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from opconform import dtypes
from opconform.adapter.following.framework import torch_functions
from opconform.adapter.following.nesting import leaves
from opconform.common.graph import FORWARD
from opconform.common.observation import modified
from opconform.common.result import ERROR, FAIL, REJECTED, Result
from opconform.common.variants import GIVEN_SIZES, USUAL
from opconform.frontends.conforms.caller import described
from opconform.frontends.conforms.comparison import Comparison, named
from opconform.frontends.conforms.conclusion import Terms, results_of
from opconform.frontends.conforms.setting_up import as_names, problem_of
from opconform.frontends.conforms.state import State
from opconform.frontends.verify.files import ANOTHER_MODEL, CALLS, ProblemFile
from opconform.frontends.verify.remote import Stopped, Workers, portable_inputs
from opconform.frontends.verify.worker import Start
from opconform.ops.accuracy.precision import FULL
from opconform.ops.core.validation import CannotFollow, TooLarge
from opconform.runner.discovery import CannotStart
from opconform.runner.settings import Settings


class Verifier:
    """Only the problem may declare anything, so that no candidate lowers its own bar."""

    def __init__(self, file: ProblemFile, backward: bool, settings: Settings) -> None:
        """Raises CannotStart."""
        self._file, torch = file, torch_functions()
        declared, reference, args = vars(file.module()), file.reference(), file.inputs()
        if backward:
            _ask_for_gradients(args, torch)
        file.seed_for(CALLS)
        try:
            terms = Terms.of(True, declared.get("requires", ()), declared.get("promises", ()))
            self._terms = Terms(True, terms.requires | {GIVEN_SIZES}, terms.promises)
            self._may_modify = as_names(declared.get("may_modify", ()))
            with torch.calling(backward):
                self.problem = problem_of(
                    reference,
                    args,
                    None,
                    None,
                    precision=declared.get("precision", FULL),
                    backward=backward,
                    upstream=None,
                    seed=file.seed,
                    judge_rows=settings.judge_rows,
                    engine=settings.engine,
                )
            self._inputs = portable_inputs(self.problem)
        except (CannotFollow, TooLarge) as error:
            raise CannotStart(f"{file.path}: {error}") from error
        except Exception as error:
            raise CannotStart(f"{file.path}: {described(error)}") from error
        self._shared = list(self._drawn_tensors())

    def _drawn_tensors(self) -> Iterator[str]:
        """The parameters, and whatever else the seed decides. A constant is the candidate's to get right."""
        followed, torch = self.problem.followed, self.problem.framework
        others = {name: x for name, x in followed.captured.items() if not torch.is_parameter(x)}
        yield from followed.captured.keys() - others.keys()
        if others:
            again = State.of_function(
                self._file.reference(ANOTHER_MODEL), torch, self.problem.arguments.state
            )
            arrays = {name: torch.array(x) for name, x in again.tensors.items() if name in others}
            yield from modified(arrays, followed.program.inputs)

    def results(self, candidate: Path, label: str, workers: Workers) -> Iterator[Result]:
        name, dtype = self._file.path.stem, self.problem.dtype
        about = {"id": name, "file": name, "case": name, "op": name, "family": "custom", "backend": label}
        about_inputs: Mapping[str, Any] = {
            **about,
            "shapes": {n: list(x.shape) for n, x in self.problem.movable.items()},
        }
        try:
            with workers.calling(
                Start(self._file, candidate, self._inputs, self._shared, self._may_modify)
            ) as kernel:
                yield from results_of(Comparison(self.problem, kernel, about_inputs), self._terms)
        except Stopped as stopped:
            variant, symptom = stopped.variant, REJECTED if stopped.status == FAIL else stopped.status
            reason = stopped.reason if variant == USUAL else f"{stopped.reason}\n{variant.dependence}"
            check = named(about_inputs, dtype, variant, FORWARD)
            yield Result(**check, status=stopped.status, symptom=symptom, reason=reason, variant=variant.name)
        except (CannotFollow, TooLarge) as error:
            yield Result(**named(about_inputs, dtype, USUAL, FORWARD), status=ERROR, reason=str(error))


def _ask_for_gradients(args: Sequence[Any], torch: Any) -> None:
    """Of every float input, unless the problem has chosen some itself."""
    tensors = [x for _, x in leaves(args, "", torch) if torch.is_tensor(x)]
    if not any(map(torch.wants_gradient, tensors)):
        for x in tensors:
            x.requires_grad_(dtypes.canonical(str(x.dtype)) in dtypes.FLOATS)
