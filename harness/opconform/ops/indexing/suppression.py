"""Choosing boxes that do not overlap."""

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import decided
from opconform.ops.core import disputed, primitive, require

_ROUNDINGS = 16  # of an overlap, whose sides are differences of coordinates


def _number(name: str, given: Array | None, default: float) -> float:
    require(given is None or (given.size == 1 and given.ndim <= 1), f"{name} must be a scalar")
    return default if given is None else given.item()


def _corners(boxes: Array, center_point_box: int) -> tuple[Array, Array]:
    first, second = boxes[:, :2], boxes[:, 2:]
    if center_point_box:
        return first - second / 2, first + second / 2
    return np.minimum(first, second), np.maximum(first, second)


def _overlapping(low: Array, high: Array, chosen: int, threshold: float) -> Array:
    def area(sides: Array) -> Array:
        return np.asarray(np.maximum(sides, 0).prod(-1))

    common = area(np.minimum(high, high[chosen]) - np.maximum(low, low[chosen]))
    ratios = np.nan_to_num(common / (area(high - low) + area(high[chosen] - low[chosen]) - common))
    near = np.abs(ratios - threshold) < _ROUNDINGS * dtypes.FORMATS["float32"].roundoff * threshold
    near &= ratios != threshold
    is_crossed = near.any() and disputed("an overlap within rounding of the threshold is on its other side")
    return np.asarray((ratios > threshold) ^ (near & is_crossed))


def _candidates(scores: Array, threshold: float | None) -> Array:
    """The best first."""
    order = np.argsort(-scores, kind="stable")
    if np.unique(scores).size < scores.size and disputed("of equal scores, the last comes first"):
        order = np.argsort(scores, kind="stable")[::-1]
    if threshold is None:
        return order
    drops_equal = (scores == threshold).any() and disputed("a score that equals the threshold is dropped")
    return np.asarray(order[scores[order] > threshold if drops_equal else scores[order] >= threshold])


@primitive(
    "NonMaxSuppression",
    shaped_by_values=True,
    error=decided,
    undefined=lambda boxes, scores, *limits: not np.isfinite(boxes).all() or np.isnan(scores).any(),
    choices={"center_point_box": (0, 1)},
    domain={"boxes": {"uniform": [0.1, 4]}, "iou_threshold": {"uniform": [0.1, 0.7]}},
)
def non_max_suppression(
    boxes: Array,
    scores: Array,
    max_output_boxes_per_class: Array | None,
    iou_threshold: Array | None,
    score_threshold: Array | None,
    *,
    center_point_box: int,
) -> Array:
    fits = scores.ndim == 3 and boxes.shape == (scores.shape[0], scores.shape[2], 4)
    require(fits, f"boxes {list(boxes.shape)} and scores {list(scores.shape)} do not fit")
    most = _number("max_output_boxes_per_class", max_output_boxes_per_class, 0)
    overlap = _number("iou_threshold", iou_threshold, 0)
    least = None if score_threshold is None else _number("score_threshold", score_threshold, 0)
    require(0 <= overlap <= 1, f"iou_threshold must be 0 to 1, not {overlap:g}")
    selected: list[tuple[int, int, int]] = []
    for batch, kind in np.ndindex(scores.shape[:2]):
        low, high = _corners(boxes[batch].astype(np.float64), center_point_box)
        waiting, end = _candidates(scores[batch, kind], least), len(selected) + most
        while waiting.size and len(selected) < end:
            selected.append((batch, kind, waiting[0]))
            waiting = waiting[1:][~_overlapping(low[waiting], high[waiting], 0, overlap)[1:]]
    return np.array(selected, np.int64).reshape(-1, 3)
