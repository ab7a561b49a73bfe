"""Interpolation between pixels, whose operators allow for the rounding of coordinates and weights."""

from collections.abc import Callable, Sequence

from opconform import Tensor, op

_MODES, _PADDINGS = ("linear", "nearest", "cubic"), ("zeros", "border", "reflection")


def _interpolation(mode: str, **filtering: float) -> Callable[..., Tensor | None]:
    def rule(
        x: Tensor,
        output_size: Sequence[int] | None,
        align_corners: bool,
        scale_factors: Sequence[float] | None = None,
        *,
        shape: tuple[int, ...],
    ) -> Tensor | None:
        if filtering and align_corners:
            return None
        how = {
            **filtering,
            "mode": mode,
            "axes": list(range(2, x.ndim)),
            "coordinate_transformation_mode": "align_corners" if align_corners else "half_pixel",
        }
        sizes = list(zip(x.shape[2:], shape[2:]))
        if align_corners or all(old * scale == new for (old, new), scale in zip(sizes, scale_factors or ())):
            return op.Resize(x, None, None, list(shape[2:]), **how)
        # Where a factor leaves the size as it is, torch's kernels differ on whether it applies.
        if any(old == new and scale != 1 for (old, new), scale in zip(sizes, scale_factors or ())):
            return None
        return op.Resize(x, None, x.constant(scale_factors, "float32"), **how)

    return rule


def _grid_sample(
    x: Tensor, grid: Tensor, interpolation_mode: int, padding_mode: int, align_corners: bool
) -> Tensor:
    mode, padding = _MODES[interpolation_mode], _PADDINGS[padding_mode]
    return op.GridSample(x, grid, mode=mode, padding_mode=padding, align_corners=int(align_corners))


RULES = {
    **dict.fromkeys(
        ("upsample_linear1d", "upsample_bilinear2d", "upsample_trilinear3d"), _interpolation("linear")
    ),
    "upsample_bicubic2d": _interpolation("cubic"),
    # These are Pillow's filters, which leave out what lies past the edge.
    "_upsample_bilinear2d_aa": _interpolation("linear", antialias=1, exclude_outside=1),
    "_upsample_bicubic2d_aa": _interpolation("cubic", antialias=1, exclude_outside=1, cubic_coeff_a=-0.5),
    **dict.fromkeys(("grid_sampler", "grid_sampler_2d", "grid_sampler_3d"), _grid_sample),
}
