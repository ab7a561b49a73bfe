"""Results and runs to report on."""

import itertools
import random

from opconform.common.result import Result
from opconform.common.run import Run

WRONG_TENSOR = {
    "name": "grad(input)",
    "shape": [2, 3],
    "dtype": "float32",
    "wrong": 2,
    "size": 6,
    "worst": [{"index": [1, 2], "got": "nan", "expected": "0.01172", "bound": "4e-05"}],
    "map": [[0, 0, 0.001], [0, 0, 1.0]],
    "histogram": [1, 0, 3, 0, 0, 0, 0, 1, 0, 1],
}


def result(
    case="a", status="pass", *, op="Add", dtype="float32", backend="mine", direction="forward", **rest
):
    check = f"{op}/{case} {dtype} {backend} {direction}"
    names = {"id": check, "file": f"{op}.yaml", "case": case, "params": {}, "op": op}
    return Result(**names | rest, dtype=dtype, backend=backend, direction=direction, status=status)


def run_of(*results, backends=None, **rest):
    return Run(results, backends or {each.backend: {"version": "1.0"} for each in results}, **rest)


_BLIND = {"weak": True, "blind": True, "weak_reason": "y: zeros would pass too"}
_KNOWN = {"known": True, "known_reason": "it overflows"}
# Every way in which a check can come out: its status, and its other fields.
ENDINGS = [
    ("pass", {}),
    ("pass", {"via": "decomposed"}),
    ("pass", {"via": "gradient-graph"}),
    ("pass", {"used": 0.0}),
    ("pass", {"invalid": True, "tier": "invalid", "used": None, "resolution": None}),
    ("pass", {"weak": True, "weak_reason": "y: half the value would pass too", "resolution": 0.6}),
    ("pass", {**_BLIND, "used": 0.0, "resolution": 1e300}),
    ("pass", {**_BLIND, "weak_explained": "it cancels", "resolution": 18.0}),
    ("pass", {**_BLIND, "blind_excused": "it is built in"}),
    ("pass", {"fixed": True, "known_reason": "it overflows"}),
    ("fail", {"used": 37.0, "symptom": "wrong"}),
    ("fail", {"used": 0.0, "symptom": "shape"}),
    ("fail", {"invalid": True, "tier": "invalid", "symptom": "accepted"}),
    ("fail", {**_KNOWN, "used": 1e300}),
    ("crash", _KNOWN),
    ("crash", {"symptom": "crash"}),
    ("timeout", {"symptom": "timeout"}),
    ("error", {}),
    ("unsupported", {}),
    ("unsupported", {"used": 0.9}),
]


def assorted(seed, backends=("mine", "other")):
    """Results with each of the endings several times, in an order that the seed decides."""
    draw, found = random.Random(seed), []
    grid = list(
        itertools.product("abc", ["Erf", "Exp", "Sum"], ["float16", "float32"], ["forward", "backward"])
    )
    for backend in backends:
        endings = itertools.cycle(draw.sample(ENDINGS, len(ENDINGS)))
        for (case, op, dtype, direction), (status, own) in zip(grid, endings):
            fields = {"tier": draw.choice(["core", "core", "edge"]), "reason": f"it ends in {status}"}
            if status == "pass":
                used, resolution = draw.randrange(1, 100) / 100, draw.randrange(10, 100) / 1000
                fields |= {"reason": "", "used": used, "resolution": resolution}
            names = {"op": op, "dtype": dtype, "backend": backend, "direction": direction}
            found.append(result(case, status, **names, **fields | own))
    return found
