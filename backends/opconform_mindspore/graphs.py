"""MindSpore's graph compiler: tracing into it, and finding out what AKG generated."""

import contextlib
import functools
import itertools
import os
import re
import tempfile
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import mindspore
from mindspore.graph import jit_context, jit_trace

from opconform import Compiled, Outcome
from opconform.dtypes import Array

_serial_numbers = itertools.count()


def traced(graph: Callable[..., list[Any]]) -> Callable[..., list[Any]]:
    """`graph`, recorded on its first call and run compiled on that and every later one."""

    rehearsed = False

    compiled = _compiled(graph)

    def call(*tensors: Any) -> list[Any]:
        nonlocal rehearsed
        if not rehearsed:  # recording runs each operator eagerly, and does not recover if one raises
            with mindspore._no_grad():
                graph(*tensors)
            rehearsed = True
        try:
            return list(compiled(*tensors))
        except Exception:
            if not _recovers():
                _end_worker()
            raise

    return call


def _compiled(graph: Callable[..., list[Any]]) -> Callable[..., Any]:
    def function(*tensors: Any) -> tuple[Any, ...]:
        return tuple(graph(*tensors))

    # Its cache goes by name and address, and addresses are reused.
    function.__name__ = f"graph_{next(_serial_numbers)}"
    return mindspore.jit(function, capture_mode="trace")


def _recovers() -> bool:
    """Whether the compiler still works after an error. Left alone, it would run later graphs eagerly."""
    jit_context.set_jit_context(None)
    jit_trace._using_trace = jit_trace._trace_jit_context.compiled = False
    try:
        _compiled(lambda x: [mindspore.ops.neg(x)])(mindspore.Tensor([1.0]))
    except Exception:
        return False
    return True


def _end_worker() -> None:
    """Turn the error being handled into a crash, or this one fault would fail every later check."""
    traceback.print_exc(limit=0)
    os._exit(1)


class InScratchFolder(Compiled):
    """Runs where the logs and kernels that MindSpore writes are out of the user's way."""

    def __init__(self, inner: Compiled, akg: bool) -> None:
        self._inner, self._akg, self.via = inner, akg, inner.via

    def run(self, inputs: Mapping[str, Array]) -> Outcome:
        with contextlib.chdir(_scratch().name):
            _switch_akg(self._akg)
            if not self._akg or self.remarks:
                return self._inner.run(inputs)
            with tempfile.TemporaryDirectory(dir=Path.cwd()) as dumps:
                mindspore.set_context(save_graphs=1, save_graphs_path=dumps)
                try:
                    outcome = self._inner.run(inputs)
                except RuntimeError as error:
                    if "kernel_build_client" in str(error):  # AKG's server died, and is never restarted
                        _end_worker()
                    raise
                finally:
                    mindspore.set_context(save_graphs=0)
                self.remarks = (_evidence(Path(dumps)),)
            return outcome


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    """One for the process, since AKG's build server outlives a graph."""
    folder = tempfile.TemporaryDirectory(prefix="opconform-mindspore-")
    os.environ["MS_COMPILER_CACHE_PATH"] = folder.name
    os.environ["MS_DEV_DUMP_IR_PASSES"] = "graph_build"  # just the graphs that are finally run
    return folder


@functools.lru_cache(maxsize=1)
def _switch_akg(on: bool) -> None:
    """The setting is global, and a case's options may differ from the run's."""
    mindspore.set_context(enable_graph_kernel=on)


def _evidence(dumps: Path) -> str:
    """Names the kernels that the final graphs call and that AKG built a library for."""
    text = "".join(file.read_text() for file in dumps.rglob("graph_build*.ir"))
    libraries = Path(_scratch().name, "akg_kernel_meta")
    called = sorted(set(re.findall(r"^info_name: (\w+)", text, re.MULTILINE)))
    built = [name for name in called if (libraries / f"{name}.so").exists()]
    return (
        f"AKG generated {', '.join(built)}" if built else "no AKG kernel: MindSpore used its ready-made ones"
    )
