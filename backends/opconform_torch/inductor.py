"""The torch adapter's own calls, compiled by Inductor."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch._inductor.utils import run_and_get_code
from torch.fx.experimental.proxy_tensor import make_fx

from opconform import Backend, Compiled, HarnessError, Program, Unsupported
from opconform_torch import TorchBackend

Graph = Callable[..., list[Any]]


class InductorBackend(TorchBackend):
    """No check passes unless Inductor generated code for it."""

    known_failures = Path(__file__).parent / "known-inductor"
    script = Backend.script  # eager calls would not show Inductor's faults
    max_order = 1  # a compiled backward pass cannot be differentiated
    max_workers = 1  # the C++ compiler already fills the cores

    def compile(self, program: Program) -> Compiled:
        self._traced: Any = None
        self._is_dynamic = bool(program.dynamic)
        compiled = super().compile(program)
        # torch compiles on first use, for the strides that it meets. That belongs under the compile limit.
        inputs = {name: x.copy() if x.flags.c_contiguous else x for name, x in program.inputs.items()}
        try:
            _, modules = run_and_get_code(compiled.run, inputs)
        except Exception as error:
            if self._traced is None and not program.valid and self.explain(error) is error:
                raise Unsupported("torch rejects it while it is traced, before Inductor sees it") from error
            raise
        if not modules:
            raise Unsupported("Inductor generated no code for it, so it would run eagerly")
        compiled.graphs = {f"inductor{index}.py": code.encode() for index, code in enumerate(modules)}
        if not any("async_compile.cpp" in code or "async_compile.triton" in code for code in modules):
            compiled.remarks = ("Inductor wrote no kernel: its code only makes views or calls torch's own",)
        return compiled

    def staged(self, graph: Graph) -> Graph:
        optimised: list[Graph] = []

        is_dynamic = self._is_dynamic
        first: list[str] = []

        def run(*tensors: torch.Tensor) -> list[Any]:
            if not optimised:
                self._traced = _traced(graph, tensors)
                first.append(self._traced.code)
                optimised.append(torch.compile(self._traced, fullgraph=True, dynamic=is_dynamic))
            elif is_dynamic and _traced(graph, tensors).code != first[0]:
                raise Unsupported("its torch calls have the first call's sizes or values written into them")
            return optimised[0](*tensors)

        return run

    def explain(self, error: Exception) -> Exception:
        if isinstance(error, torch._dynamo.exc.Unsupported):
            return Unsupported(f"torch.compile cannot capture it: {str(error).splitlines()[0][:200]}")
        if isinstance(getattr(error, "inner_exception", None), torch._inductor.exc.InvalidCxxCompiler):
            return HarnessError("Inductor needs a C++ compiler, and finds none")
        return super().explain(error)


def _traced(graph: Graph, tensors: Sequence[torch.Tensor]) -> Any:
    """Tracing first leaves Dynamo nothing but torch's calls, so none can fall back unseen."""
    trace = make_fx(lambda *copies: graph(*copies), pre_dispatch=True, _error_on_data_dependent_ops=False)
    traced = trace(*(tensor.detach().clone() for tensor in tensors))
    # Questions such as `result_type` are answered already, and Dynamo refuses their calls.
    traced.graph.eliminate_dead_code()
    traced.recompile()
    return traced
