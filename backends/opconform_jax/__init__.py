"""JAX: its own functions, one by one, differentiated by `jax.vjp`."""

import itertools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import jax
import numpy as np

from opconform import (
    Compiled,
    EagerBackend,
    HarnessError,
    Precision,
    Program,
    Unsupported,
    dtypes,
    gather_tables,
    raised_in,
)
from opconform.dtypes import Array

# How JAX words a limit, as against "this input is wrong".
_NO_KERNEL = ("does not accept dtype", "Unsupported dtype", "UNIMPLEMENTED")
_ITS_PACKAGES = ("jax", "jaxlib", "opt_einsum")  # its einsum leaves the equation to the last


class JaxBackend(EagerBackend):
    version = jax.__version__
    known_failures = Path(__file__).parent / "known"
    kernels = gather_tables(f"{__name__}.kernels", "KERNELS")
    precision = Precision(flush_subnormals=True)  # XLA's CPU runtime has the processor flush them
    narrow_dtypes = (*dtypes.FLOAT8S, dtypes.EXPONENT, "float4_e2m1fn", *dtypes.NARROW_INTEGERS)
    max_order = 2
    # Its arrays are immutable and dense.
    takes_strides = False
    aliasing = ()

    def __init__(self) -> None:
        jax.config.update("jax_enable_x64", True)  # or 64-bit inputs are silently narrowed
        jax.config.update("jax_traceback_filtering", "off")  # `explain` reads who raised
        self._cpu = jax.devices("cpu")[0]
        self._programs = itertools.count(1)

    def compile(self, program: Program) -> Compiled:
        # It keeps a kernel for every shape that it meets, at over a megabyte each.
        if next(self._programs) % 100 == 0:
            jax.clear_caches()
        return super().compile(program)

    def tensor(self, array: Array) -> jax.Array:
        return jax.device_put(array, self._cpu)

    def array(self, tensor: jax.Array) -> Array:
        return np.asarray(tensor)

    def differentiate(
        self, forward: Callable[..., list[Any]], primals: Sequence[Any], upstream: Sequence[Any]
    ) -> tuple[Sequence[Any], Sequence[Any]]:
        def sources_and_all(*varied: Any) -> tuple[list[Any], list[Any]]:
            outputs = forward(*varied)
            return outputs[: len(upstream)], outputs

        _, pull_back, outputs = jax.vjp(sources_and_all, *primals, has_aux=True)
        return outputs, pull_back(list(upstream))

    differentiate_within = differentiate

    def explain(self, error: Exception) -> Exception:
        if not (raised_in(error, *_ITS_PACKAGES) or isinstance(error, jax.errors.JaxRuntimeError)):
            return HarnessError(f"{type(error).__name__}: {error}")
        if isinstance(error, NotImplementedError) or any(text in str(error) for text in _NO_KERNEL):
            return Unsupported(str(error).partition("\n")[0])
        return error
