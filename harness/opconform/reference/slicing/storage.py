"""A value that is kept whole between stages, with its error."""

from typing import Any

import numpy as np

from opconform import dtypes
from opconform.common.regions import Region, index_of, taken
from opconform.dtypes import Array
from opconform.ops.accuracy.error import Error
from opconform.ops.core import Tensor
from opconform.reference.slicing.sketch import Value

_ARRAYS = ("noise", "slack", "open", "falls", "twins", "remainder")


class Stored:
    """Whatever is never written is open."""

    def __init__(self, value: Value) -> None:
        self._value, self._arrays = value, dict[str, Array]()
        self._holds = {"rounded_once": True, "signed_zero": True, "unrounded": True}  # of every piece so far
        self._unwritten = np.ones(value.shape, bool)
        self._others: Array | None = np.zeros((0, *value.shape))  # while every piece is listed
        self.gaps = value.size

    def write(self, region: Region, x: Tensor) -> None:
        error: Error = x.error
        parts = {"array": x.array, **{name: getattr(error, name) for name in _ARRAYS}}
        parts |= dict(zip(("count", "alignment"), error.terms or ()))
        parts |= dict(zip(("inner noise", "inner slack"), error.unrounded.parts if error.unrounded else ()))
        for name, part in parts.items():
            if part is not None:
                self._array(name, part, x.array)[index_of(region)] = part
        self._write_others(region, x)
        is_exact = error.noise is None and error.slack is None
        for name in self._holds:
            self._holds[name] &= bool(getattr(error, name)) or (is_exact and name != "signed_zero")
        self._unwritten[index_of(region)] = False
        self.gaps -= x.size

    def _write_others(self, region: Region, x: Tensor) -> None:
        others = x.error.others
        if self._others is None or others is None:
            is_code = x.dtype not in dtypes.FLOATS and x.error.noise is None
            self._others = self._others if is_code else None
            return
        if (more := len(others) - len(self._others)) > 0:
            self._others = np.concatenate([self._others, np.zeros((more, *self._value.shape))])
        self._others[: len(others)][index_of(region)] = np.asarray(others)

    def is_written(self, region: Region) -> bool:
        return not (self.gaps and taken(self._unwritten, region).all())

    def read(self, region: Region, evaluator: Any) -> Tensor:
        parts = {name: taken(array, region) for name, array in self._arrays.items()}
        unwritten = taken(self._unwritten, region)
        if self.gaps:
            parts["open"] = unwritten | parts.get("open", False)
        # As `tidied` leaves an error.
        found: dict[str, Any] = {
            name: part for name in _ARRAYS if (part := parts.get(name)) is not None and part.any()
        }
        error = Error(**found, terms=(parts["count"], parts["alignment"]) if "count" in parts else None)
        if self._holds["unrounded"] and ("noise" in found or "remainder" in found):
            error = error._replace(unrounded=Error(parts.get("inner noise"), parts.get("inner slack")))
        error = error._replace(
            rounded_once=self._holds["rounded_once"] and "noise" in found,
            signed_zero=self._holds["signed_zero"],
            others=self._others_in(region),
        )
        return Tensor(evaluator, parts.get("array", np.zeros(unwritten.shape)), self._value.dtype, error)

    def _others_in(self, region: Region) -> Array | None:
        if self._others is None or not (len(self._others) or self._value.dtype in dtypes.FLOATS):
            return None
        return taken(self._others, region)

    def _array(self, name: str, part: Any, like: Array) -> Array:
        if name not in self._arrays:
            leading = part.shape[:1] if name == "twins" else ()
            dtype = part.dtype if name in ("array", "open", "falls", "twins") else np.float64
            self._arrays[name] = np.zeros_like(like, dtype, "C", shape=(*leading, *self._value.shape))
        return self._arrays[name]
