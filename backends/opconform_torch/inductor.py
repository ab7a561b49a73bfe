"""The torch adapter's own calls, compiled by Inductor."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch.fx.experimental.proxy_tensor import make_fx

from opconform import Backend, Compiled, Program, Unsupported
from opconform_torch import TorchBackend


class InductorBackend(TorchBackend):
    known_failures = Path(__file__).parent / "known-inductor"
    script = Backend.script  # eager calls would not show Inductor's faults
    max_workers = 1  # the C++ compiler already fills the cores

    def compile(self, program: Program) -> Compiled:
        torch.compiler.reset()  # past a few recompilations of one function, torch would run it eagerly
        compiled = super().compile(program)
        compiled.run(
            {name: array.copy() for name, array in program.inputs.items()}
        )  # it compiles on first use
        return compiled

    def staged(self, graph: Callable[..., list[Any]]) -> Callable[..., list[Any]]:
        by_strides: dict[object, Callable[..., list[Any]]] = {}

        def run(*tensors: torch.Tensor) -> list[Any]:
            key = tuple(tensor.stride() for tensor in tensors)
            if key not in by_strides:
                # Tracing first leaves Dynamo nothing but torch's calls, so none can fall back unseen.
                trace = make_fx(
                    lambda *copies: graph(*copies), pre_dispatch=True, _error_on_data_dependent_ops=False
                )
                traced = trace(*(tensor.detach().clone() for tensor in tensors))
                by_strides[key] = torch.compile(traced, fullgraph=True, dynamic=False)
            return by_strides[key](*tensors)

        return run

    def explain(self, error: Exception) -> Exception:
        if isinstance(error, torch._dynamo.exc.Unsupported):
            return Unsupported(f"torch.compile cannot capture it: {str(error).splitlines()[0][:200]}")
        return super().explain(error)
