"""The catalogue's own NumPy functions, run in the case's dtype: a real low-precision implementation."""

from collections.abc import Mapping

import numpy as np

from opconform import Backend, Compiled, Outcome, Program, dtypes, evaluate
from opconform.dtypes import Array


class NumpyBackend(Backend):
    version = np.__version__
    takes_dynamic = True
    narrow_dtypes = dtypes.NARROW
    max_order = 2

    def compile(self, program: Program) -> Compiled:
        return _Evaluation(program)


class _Evaluation(Compiled):
    def __init__(self, program: Program) -> None:
        self.program = program

    def run(self, inputs: Mapping[str, Array]) -> Outcome:
        try:
            values = evaluate(self.program, inputs)
        except ValueError as error:  # here the catalogue's checks are the kernel's own
            raise ValueError(str(error)) from None
        for output, source in self.program.aliases.items():
            result, buffer = values[output], inputs[source]
            fits = result.shape == buffer.shape and result.dtype == buffer.dtype
            if fits and not np.shares_memory(result, buffer):  # not a view, so an update in place
                buffer[...] = result
                values[output] = buffer
        return Outcome(values)
