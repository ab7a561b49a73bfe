"""Where the windows of a convolution or a pool lie, and moving values between them and the image."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from opconform.dtypes import Array
from opconform.ops.accuracy import kept_in
from opconform.ops.core import Tensor, disputed, limit_size, op, require
from opconform.ops.indexing.gather import summed_into

Ints = Sequence[int]

AUTO_PAD = {"auto_pad": ("NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID")}


class Implied(list[int]):
    """Pads that `fill` worked out, as against pads that the case gave."""


def span(kernel: int, dilation: int) -> int:
    return (kernel - 1) * dilation + 1


def halved(totals: Ints, auto_pad: str) -> Implied:
    """Each axis's total padding as its two ends, an odd one going where `auto_pad` says. None is negative."""
    totals = [max(total, 0) for total in totals]
    less, more = [total // 2 for total in totals], [total - total // 2 for total in totals]
    return Implied(less + more if auto_pad == "SAME_UPPER" else more + less)


def explicit(
    image: Ints,
    *,
    kernel_shape: Ints,
    strides: Ints | None,
    dilations: Ints | None = None,
    pads: Ints | None,
    auto_pad: str = "NOTSET",
) -> dict[str, Any]:
    """The window attributes as lists. It rejects nothing, since adapters use it and must not validate."""
    strides = [1] * len(image) if strides is None else strides
    dilations = [1] * len(image) if dilations is None else dilations
    if pads is None and auto_pad.startswith("SAME"):
        axes = zip(image, kernel_shape, strides, dilations)
        pads = halved([span(k, d) - 1 - (n - 1) % max(s, 1) for n, k, s, d in axes], auto_pad)
    elif pads is None:
        pads = Implied([0] * 2 * len(image))
    return {"kernel_shape": kernel_shape, "strides": strides, "dilations": dilations, "pads": pads}


def require_per_axis(name: str, values: Ints, count: int, least: int) -> None:
    require(len(values) == count, f"{name} must have {count} entries, not {len(values)}")
    require(min(values) >= least, f"{name} {list(values)} must all be at least {least}")


def require_geometry(rank: int, kernel: Ints, strides: Ints, dilations: Ints, pads: Ints) -> None:
    require(rank > 0, "the input needs a batch axis, a channel axis and at least one more")
    for name, values in (("kernel_shape", kernel), ("strides", strides), ("dilations", dilations)):
        require_per_axis(name, values, rank, least=1)
    require_per_axis("pads", pads, 2 * rank, least=0)


@dataclass(frozen=True)
class Windows:
    """Along each axis, element k of window w is the image's element w * stride + k * dilation - pad."""

    image: tuple[int, ...]
    kernel: tuple[int, ...]
    strides: tuple[int, ...]
    dilations: tuple[int, ...]
    pads: tuple[int, ...]  # all beginnings, then all ends
    counts: tuple[int, ...]  # of windows

    @classmethod
    def over(
        cls,
        image: Ints,
        *,
        kernel_shape: Ints,
        strides: Ints,
        dilations: Ints,
        pads: Ints,
        auto_pad: str = "NOTSET",
        ceil_mode: int = 0,
        **others: Any,
    ) -> "Windows":
        """From attributes that have been made `explicit`. Raises InvalidInput."""
        require_geometry(len(image), kernel_shape, strides, dilations, pads)
        require(auto_pad == "NOTSET" or isinstance(pads, Implied), "pads and auto_pad exclude each other")
        require(min(image) > 0, f"the image {list(image)} is empty")
        counts = []
        for n, k, s, d, before, after in zip(
            image, kernel_shape, strides, dilations, pads, pads[len(image) :]
        ):
            room = before + n + after - span(k, d)
            last = -(-room // s) if ceil_mode else room // s
            starts_in_padding = ceil_mode and last * s >= before + n
            # The formula of the earlier opsets keeps that window, which may then hold any value.
            if starts_in_padding and not disputed(
                "the last window may start in the padding", before_opset=22
            ):
                last -= 1
            require(last >= 0, f"a window of {span(k, d)} does not fit in {before + n + after} elements")
            counts.append(last + 1)
        limit_size([*kernel_shape, *counts])
        return cls(*map(tuple, (image, kernel_shape, strides, dilations, pads, counts)))

    @property
    def rank(self) -> int:
        return len(self.image)

    @property
    def size(self) -> int:
        return math.prod(self.kernel)

    @property
    def overhang(self) -> list[int]:
        """How far the last window reaches past the image; negative if it stops short."""
        axes = zip(self.image, self.kernel, self.strides, self.dilations, self.pads, self.counts)
        return [(count - 1) * s + span(k, d) - before - n for n, k, s, d, before, count in axes]

    @property
    def margins(self) -> list[tuple[int, int]]:
        """The least padding, before and after each axis, that holds every window."""
        return [(before, max(after, 0)) for before, after in zip(self.pads, self.overhang)]

    def _canvas(self, leading: Ints, value: Any, dtype: Any) -> tuple[Array, Array]:
        """A padded image full of `value`, as two views: inside the padding, and by window."""
        shape = [*leading, *(n + sum(margin) for n, margin in zip(self.image, self.margins))]
        limit_size(shape)
        limit_size([*leading, *self.kernel, *self.counts])
        whole = np.full(shape, value, dtype)
        steps = whole.strides[len(leading) :]
        by_window = as_strided(
            whole,
            (*leading, *self.kernel, *self.counts),
            (
                *whole.strides[: len(leading)],
                *(step * d for step, d in zip(steps, self.dilations)),
                *(step * s for step, s in zip(steps, self.strides)),
            ),
        )
        inside: Any = (..., *(slice(before, before + n) for before, n in zip(self.pads, self.image)))
        return whole[inside], by_window

    def columns(self, x: Array, padding: Any = 0) -> Array:
        """[..., *image] as [..., element of the window, window]."""
        leading = x.shape[: -self.rank]
        inside, by_window = self._canvas(leading, padding, x.dtype)
        inside[...] = x
        return by_window.reshape((*leading, self.size, math.prod(self.counts)))

    def fold(self, columns: Array) -> Array:
        """The transpose of `columns`: every element is added at its place in the image."""
        inside, by_window = self._canvas(columns.shape[:-2], 0, columns.dtype)
        columns = columns.reshape(by_window.shape)
        every = (slice(None),) * self.rank
        # Neither one window's elements nor one element of all windows overlap, so loop over the fewer.
        few_elements = self.size <= math.prod(self.counts)
        for at in np.ndindex(self.kernel if few_elements else self.counts):
            part = (..., *at, *every) if few_elements else (..., *at)
            by_window[part] += columns[part]
        return inside

    def positions(self) -> Array:
        """[element, window] -> its flat index in the image, or one past the last where it is padding."""
        size = math.prod(self.image)
        return self.columns(np.arange(size).reshape(self.image), size)


def unfolded(x: Tensor, windows: Windows, padding: float = 0) -> Tensor:
    """`Windows.columns` in operators, for x of shape [N, C, *image]."""
    rows = x.reshape((*x.shape[:2], math.prod(windows.image)))
    if any(map(any, windows.margins)):
        rows = op.Concat(rows, x.constant(np.full((*x.shape[:2], 1), padding)), axis=2)
    return op.Gather(rows, x.constant(windows.positions(), "int64"), axis=2)


def folded(columns: Tensor, windows: Windows, dtype: str) -> Tensor:
    """`Windows.fold` in operators, for a result in `dtype`. Terms that overlap may be stored in it first."""
    size, leading = math.prod(windows.image), columns.shape[:2]
    positions = windows.positions()
    if np.bincount(positions.ravel())[:size].max(initial=0) > 1:
        columns = kept_in(columns, dtype)
    rows = summed_into(columns, columns.constant(positions, "int64"), 2, size + 1)
    return op.Slice(rows, [0], [size], [2]).reshape((*leading, *windows.image))
