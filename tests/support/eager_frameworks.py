"""What the tests of eager adapters share. Frameworks run in workers, since some cannot share a process."""

import importlib.util

import pytest

import opconform
from support.case_text import cases_of

CASES = """
cases:
  - name: graph
    dtypes: [float32, float64]
    inputs: {x: [3, 4], w: [4, 6], unused: [3, 6], shape: {values: [0, 2, -1], dtype: int64, const: true}}
    graph:
      - {op: MatMul, in: [x, w], out: product}
      - {op: Reshape, in: [product, shape], out: folded}
      - {op: Split, in: [folded], out: [a, b], attrs: {axis: 1, num_outputs: 2}}
      - {op: Mul, in: [a, b], out: y}
      - {op: Less, in: [product, unused], out: below}
    train: {steps: 2, lr: 0.1, update: [w]}
  - name: cell
    op: RNNCell
    attrs: {activation: relu6}
    inputs: {x: [3, 4], h: [3, 5], w_ih: [5, 4], w_hh: [5, 5], b_ih: [5], b_hh: [5]}
  - {name: invalid, op: Add, inputs: [[2, 3], [4]], raises: true}
  - {name: strided, op: Neg, inputs: [{shape: [3, 5], layout: strided}]}
  - {name: in_place, op: Add, inputs: {A: [5], B: [5]}, aliases: {C: A}, backward: false}
  - {name: view, op: Transpose, inputs: {data: [2, 3]}, aliases: {transposed: data}, backward: false}
  - {name: no_view, op: Sin, inputs: {input: [5]}, aliases: {output: input}, backward: false}
  - {name: bfloat16, op: Transpose, dtypes: [bfloat16], inputs: [[2, 3]]}
"""

# Each of these operators gets a kernel that is wrong in its own way.
PLANTED_CASES = """
backward: false
cases:
  - {name: adapter_bug, op: Add, inputs: [[2, 3], [4]], raises: true}
  - {name: spoils_input, op: Abs, inputs: [[5]]}
  - {name: copies, op: Transpose, inputs: {data: [2, 3]}, aliases: {transposed: data}}
"""


def needs(module):
    return pytest.mark.skipif(not importlib.util.find_spec(module), reason=f"{module} is not installed")


def by_case(text, backend):
    """Case name -> its results."""
    found = {}
    for result in opconform.run(cases_of(text), backend):
        found.setdefault(result.case, []).append(result)
    return found


def statuses(results):
    """Case name -> its status, or all of them if they differ."""
    return {case: "+".join(sorted({each.status for each in group})) for case, group in results.items()}


def planted(folder, adapter, kernels):
    """The results of an adapter class, named as `module.Class`, with a bug and with `kernels` put in."""
    file = folder / "planted.py"
    file.write_text(
        f"import {adapter.partition('.')[0]}\n"
        f"class backend({adapter}):\n"
        f"    name = 'planted'\n"
        f"    kernels = {{**{adapter}.kernels, 'Add': lambda a, b: a.shape[9], {kernels}}}\n"
    )
    return by_case(PLANTED_CASES, str(file))
