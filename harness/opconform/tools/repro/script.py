"""A check as a standalone script, for a report to the framework's makers."""

import base64
import math
import textwrap
import zlib

import numpy as np

from opconform import dtypes
from opconform.adapter.backend import Backend
from opconform.adapter.limits import Limits
from opconform.answer.expected import Expected
from opconform.check.answers import Answers
from opconform.check.target import Target
from opconform.common.placement import placement
from opconform.dtypes import Array

_WRITTEN_OUT = 256  # elements; larger arrays are packed

_UNPACK = """
def unpack(text, dtype, shape):
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), dtype).reshape(shape).copy()
"""
_LAID_OUT = """
def laid_out(array, strides, offset, size):
    buffer = np.full(size, np.nan if array.dtype.kind in "fV" else 1, array.dtype)
    steps = [stride * array.itemsize for stride in strides]
    view = np.ndarray(array.shape, array.dtype, buffer.view(np.uint8), offset * array.itemsize, steps)
    view[...] = array
    return view
"""
_VALID = """
{run}
wrong = False
for name, observed in results.items():
    if name in expected:
        value, bound = expected[name]
        print(name, "expected", repr(value), "observed", repr(observed), sep="\\n")
        if (observed.dtype, observed.shape) != (value.dtype, value.shape):
            wrong = True
            continue
        a, b = observed.astype(np.float64), value.astype(np.float64)
        with np.errstate(invalid="ignore"):
            right = (observed == value) | (np.isnan(a) & np.isnan(b)) | (abs(a - b) < bound){signs}
        right = right | np.isinf(bound)
        print("wrong at", np.argwhere(~right)[:8].tolist())
        wrong = wrong or not right.all()
sys.exit(int(wrong))
"""
_SIGNS = "\n            right &= (np.signbit(a) == np.signbit(b)) | (b != 0)"
_MAY_RAISE = """try:
    results = run(inputs)
except Exception as error:
    print("the result is undefined, so an error is right:", error)
    sys.exit(0)"""
_INVALID = """
try:
    print("expected an error, as the input is invalid; observed", run(inputs))
except Exception as error:
    print("rejected, as expected:", error)
else:
    sys.exit(1)
"""
_IN_A_CHILD = """
if "child" not in sys.argv:  # the process dies, so watch it from outside
    status = subprocess.call([sys.executable, __file__, "child"])
    print("exit status", status)
    sys.exit(int(status != 0))
"""


def _in_layout(array: Array, layout: str | None) -> str:
    if not layout:
        return literal(array)
    place = placement(array.shape, array.itemsize, layout)
    return f"laid_out({literal(array)}, {place.strides}, {place.offset}, {place.size})"


def script(
    answers: Answers, backend: Backend, target: Target, direction: str, limits: Limits, crashes: bool = False
) -> str:
    """It exits 1 while an element is out of bounds, valid input is rejected, or invalid input accepted."""
    case, answer = answers.case, answers.to(direction, target)
    program = limits._replace(has_views=True).applied(answer.program)
    inputs = {name: _in_layout(array, case.layouts.get(name)) for name, array in program.inputs.items()}
    judged = list(answer.expected())
    signs = _SIGNS if judged and all(one.signed_zero for one in judged) else ""
    run = _MAY_RAISE if answer.undefined or answer.may_be_refused() else "results = run(inputs)"
    body = "\n".join(
        [
            backend.script(program, literal).strip() + "\n\n",
            _dictionary("inputs", inputs),
            "# Each tensor's right value, and how far from it a right result can be.",
            _dictionary("expected", {one.name: f"({literal(one.rounded)}, {_bound(one)})" for one in judged}),
            'print(VERSION, "| numpy", np.__version__, flush=True)',
            (_INVALID if answer.invalid else _VALID.format(signs=signs, run=run)).strip(),
        ]
    )
    return "\n".join([f"# {case.check_id(target.label, direction)!a}", *_preamble(body, crashes), body, ""])


def _preamble(body: str, crashes: bool) -> list[str]:
    """The imports and helpers that it needs."""
    standard, others, helpers = ["sys"], ["numpy as np"], []
    if crashes:
        standard.append("subprocess")
        helpers.append(_IN_A_CHILD)
    if "unpack(" in body:
        standard += ["base64", "zlib"]
        helpers.append(_UNPACK)
    if "laid_out(" in body:
        helpers.append(_LAID_OUT)
    if "ml_dtypes" in body:
        others.insert(0, "ml_dtypes")
    return [*(f"import {x}" for x in sorted(standard)), "", *(f"import {x}" for x in others), *helpers]


def literal(array: Array) -> str:
    """An expression that gives exactly this array."""
    name = dtypes.name_of(array)
    dtype = f"ml_dtypes.{name}" if name in ("bfloat16", *dtypes.NARROW) else f"np.{name}"
    flat = array.ravel()
    if flat.size > 1 and flat.tobytes() == flat[:1].tobytes() * flat.size:
        return f"np.full({array.shape}, {_number(flat[0], name)}, {dtype})"
    if flat.size > _WRITTEN_OUT:
        return f"unpack({base64.b64encode(zlib.compress(flat.tobytes())).decode()!r}, {dtype}, {array.shape})"
    numbers = "\n        ".join(
        textwrap.wrap(", ".join(_number(x, name) for x in flat), 100, break_on_hyphens=False)
    )
    return f"np.array([{numbers}], {dtype})" + ("" if array.ndim == 1 else f".reshape({array.shape})")


def _number(element: np.generic, dtype: str) -> str:
    if not dtypes.is_float(dtype):
        return str(element)
    value = float(element)
    if not math.isfinite(value):
        return str(value).replace("inf", "np.inf").replace("nan", "np.nan")
    return str(np.float32(value)) if dtype in ("bfloat16", *dtypes.NARROW) else str(element)


def _bound(expected: Expected) -> str:
    """Around the rounded value, which is the one that the script shows."""
    limits = expected.limits()
    if not limits.any():
        return "0"
    with np.errstate(all="ignore"):
        shift = (
            np.abs(dtypes.widest(expected.rounded) - expected.value)
            if dtypes.is_float(expected.dtype)
            else 0.5
        )
        limits = np.where(limits > 0, limits + np.nan_to_num(shift, posinf=0), 0)
    return literal(limits if expected.dtype == "float64" else limits.astype(np.float32))


def _dictionary(name: str, entries: dict[str, str]) -> str:
    return "".join([f"{name} = {{\n", *(f"    {key!a}: {value},\n" for key, value in entries.items()), "}"])
