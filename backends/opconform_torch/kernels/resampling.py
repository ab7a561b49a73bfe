from collections.abc import Sequence
from typing import Any

from torch import Tensor
from torch.nn import functional

from opconform import Kernel, Unsupported

_NEAREST = {("asymmetric", "floor"): "nearest", ("half_pixel", "round_prefer_ceil"): "nearest-exact"}
_FILTERS = {
    ("linear", 3): "linear",
    ("linear", 4): "bilinear",
    ("linear", 5): "trilinear",
    ("cubic", 4): "bicubic",
}
_ALIGNED = {"half_pixel": False, "align_corners": True}
_GRID_MODES = {"linear": "bilinear", "nearest": "nearest", "cubic": "bicubic"}


def _target(
    x: Tensor, scales: Tensor | None, sizes: Tensor | None, axes: Sequence[int] | None
) -> dict[str, Any]:
    """interpolate's `size` and `scale_factor`, which cover the image's axes alone."""
    target = {}
    for name, given, unchanged in (("scale_factor", scales, [1.0] * x.ndim), ("size", sizes, list(x.shape))):
        if given is not None and given.numel():
            values = list(unchanged)
            for axis, value in zip(axes or range(x.ndim), given.tolist(), strict=True):
                values[axis] = value
            if not 3 <= x.ndim <= 5 or values[:2] != unchanged[:2]:
                raise Unsupported("interpolate resizes one to three axes, after a batch and channels")
            target[name] = values[2:]
    return target


def resize(
    x: Tensor,
    roi: Tensor | None,
    scales: Tensor | None,
    sizes: Tensor | None,
    *,
    mode: str,
    coordinate_transformation_mode: str,
    nearest_mode: str,
    cubic_coeff_a: float,
    antialias: int,
    exclude_outside: int,
    axes: Sequence[int] | None,
) -> Tensor:
    target, transformation = _target(x, scales, sizes, axes), coordinate_transformation_mode
    if mode == "nearest":
        if (transformation, nearest_mode) not in _NEAREST:
            raise Unsupported(f"interpolate has no {nearest_mode} with {transformation}")
        return functional.interpolate(x, **target, mode=_NEAREST[transformation, nearest_mode])
    if (mode, x.ndim) not in _FILTERS or transformation not in _ALIGNED:
        raise Unsupported(f"interpolate has no {mode} with {transformation} at rank {x.ndim}")
    # Its antialiasing filters are Pillow's, which leave out what lies past the edge.
    cubic_differs = mode == "cubic" and cubic_coeff_a != (-0.5 if antialias else -0.75)
    if (
        cubic_differs
        or exclude_outside != antialias
        or (antialias and (x.ndim != 4 or _ALIGNED[transformation]))
    ):
        raise Unsupported("interpolate has no such filter")
    return functional.interpolate(
        x,
        **target,
        mode=_FILTERS[mode, x.ndim],
        align_corners=_ALIGNED[transformation],
        antialias=bool(antialias),
    )


def grid_sample(x: Tensor, grid: Tensor, *, mode: str, padding_mode: str, align_corners: int) -> Tensor:
    if x.dtype != grid.dtype or x.ndim not in ((4,) if mode == "cubic" else (4, 5)):
        raise Unsupported("grid_sample takes one dtype, and two spatial axes or (unless cubic) three")
    return functional.grid_sample(x, grid, _GRID_MODES[mode], padding_mode, bool(align_corners))


KERNELS: dict[str, Kernel] = {
    "AffineGrid": lambda theta, size, *, align_corners: functional.affine_grid(
        theta, size.tolist(), bool(align_corners)
    ),
    "GridSample": grid_sample,
    "Resize": resize,
}
