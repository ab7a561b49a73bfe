"""Conv and ConvTranspose, each the other's gradient."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, Rule, contracted, stored
from opconform.ops.accuracy.drift import Sample, sampled
from opconform.ops.accuracy.sums import accumulation
from opconform.ops.convolution.windows import (
    AUTO_PAD,
    Implied,
    Ints,
    Windows,
    explicit,
    halved,
    require_geometry,
    require_per_axis,
    span,
)
from opconform.ops.core import (
    Tensor,
    disputed,
    limit_size,
    may_be_invalid,
    op,
    primitive,
    require,
    zeros_like,
)
from opconform.ops.core.axes import along


def conv_defaults(
    x: Ints,
    w: Ints,
    *others: Ints | None,
    kernel_shape: Ints | None,
    strides: Ints | None,
    dilations: Ints | None,
    pads: Ints | None,
    auto_pad: str = "NOTSET",
) -> dict[str, Any]:
    kernel = list(w[2:]) if kernel_shape is None else kernel_shape
    return explicit(
        x[2:], kernel_shape=kernel, strides=strides, dilations=dilations, pads=pads, auto_pad=auto_pad
    )


def require_filters(x: Ints, w: Ints, group: int, kernel_shape: Ints) -> None:
    require(len(x) == len(w) > 2, f"X {list(x)} and W {list(w)} must have one rank, of at least 3")
    require(list(kernel_shape) == list(w[2:]), f"kernel_shape {list(kernel_shape)} is not W's {list(w[2:])}")
    require(group > 0 and w[0] % group == 0, f"W's first axis of {w[0]} does not divide into {group} groups")


def require_channels(x: Ints, channels: int) -> None:
    require(x[1] == channels, f"X has {x[1]} channels where W and group need {channels}")


def per_channel(b: Any, y: Any) -> Any:
    """The bias, shaped to broadcast against the result."""
    require(b.shape == y.shape[1:2], f"B must have shape [{y.shape[1]}], not {list(b.shape)}")
    return b.reshape((y.shape[1], *[1] * (y.ndim - 2)))


def _sample(call: Call, filters: Array, source: Callable[[int, Array, Array], Array]) -> Sample:
    """`filters` are groups × output channels × input channels × the kernel's axes.

    `source(axis, place, offset)` is where X meets that offset of the kernel, for that place in the result.
    """
    x, places = call.arrays[0], np.indices(call.result.shape[2:], sparse=True)
    some = sampled(np.arange(math.prod(filters.shape[2:])))
    channels, *offsets = np.unravel_index(some, filters.shape[2:])
    index, is_inside = [channels], np.True_
    for axis, length in enumerate(x.shape[2:]):
        at = source(axis, places[axis][..., None], offsets[axis])
        is_inside = is_inside & (at >= 0) & (at < length) & (at % 1 == 0)
        index.append(np.clip(at, 0, length - 1).astype(np.intp))
    images = x.reshape(len(x), len(filters), 1, -1, *x.shape[2:])[(..., *index)]
    weights = filters.reshape(*filters.shape[:2], *[1] * len(places), -1)[..., some]
    return Sample(some, [np.where(is_inside, images, 0), weights])


def _conv_sample(call: Call) -> Sample:
    w, group = call.arrays[1], call.attrs["group"]
    strides, dilations, pads = (call.attrs[name] for name in ("strides", "dilations", "pads"))

    def source(axis: int, place: Array, offset: Array) -> Any:
        return place * strides[axis] + offset * dilations[axis] - pads[axis]

    return _sample(call, w.reshape(group, -1, *w.shape[1:]), source)


def _transposed_sample(call: Call) -> Sample:
    w, group = call.arrays[1], call.attrs["group"]
    strides, dilations, pads = (call.attrs[name] for name in ("strides", "dilations", "pads"))

    def source(axis: int, place: Array, offset: Array) -> Any:
        return (place + pads[axis] - offset * dilations[axis]) / strides[axis]

    return _sample(call, w.reshape(group, -1, *w.shape[1:]).swapaxes(1, 2), source)


def _any_factor(x: Array, w: Array) -> tuple[Array, Array]:
    """For a whole image at once, since no slice holds less."""
    return np.any(x, tuple(range(1, x.ndim)), keepdims=True), np.asarray(w.any())


def _convolved(filter_totals: Callable[[Array, int], Array], sample: Callable[[Call], Sample]) -> Rule:
    """A sum of products and a bias. `filter_totals` sums what is in W over each output channel's filter."""

    def terms(call: Call) -> Array:
        return call.replacing({i: np.ones(array.shape) for i, array in enumerate(call.arrays[:2])})

    def rule(call: Call) -> Error:
        x, w, b = call.operands
        assert x is not None and w is not None
        bare = (
            call
            if b is None
            else call._replace(operands=[x, w, None], result=call.forward(x.array, w.array, None))
        )
        count = terms(bare)
        error = contracted(lambda _: count, sample, _any_factor)(bare)
        if b is not None:
            # The sum may be stored before the bias is added, or may start from the bias.
            bias = np.abs(per_channel(np.where(np.isfinite(b.array), b.array, 0), call.result))
            error = error.plus(stored(call)).plus(accumulation(call, count, bias, np.zeros(()), 0))
            error = error.plus(b.error.shared().map(lambda part: per_channel(part, call.result)))
        wild = ~np.isfinite(w.array) * 1.0
        if wild.any():
            # Padding may be multiplied as zeros or skipped, and 0 * inf tells the two apart.
            met = bare.replacing({0: np.ones(x.shape), 1: wild})
            error = error.plus(Error(open=met < per_channel(filter_totals(wild, call.attrs["group"]), met)))
        return error

    return rule


def _cropped(x: Tensor, shape: Ints) -> Tensor:
    return x if x.shape == shape else op.Slice(x, [0] * x.ndim, list(shape))


def _placement(windows: Windows) -> dict[str, list[int]]:
    return {name: list(getattr(windows, name)) for name in ("strides", "dilations", "pads")}


def _filter_gradient(image: Tensor, per_window: Tensor, w: Tensor, windows: Windows, group: int) -> Tensor:
    """A convolution in which batch and channels change places, and so do strides and dilations."""
    if not (image.size and per_window.size):
        return zeros_like(w)
    batch, spatial = image.shape[0], range(2, w.ndim)
    grouped = image.reshape((batch, group, w.shape[1], math.prod(windows.image))).transpose(2, 1, 0, 3)
    result = op.Conv(
        grouped.reshape((w.shape[1], group * batch, *windows.image)),
        per_window.transpose(1, 0, *spatial),
        group=group,
        strides=list(windows.dilations),
        dilations=list(windows.strides),
        pads=list(windows.pads),
    )
    return _cropped(result.transpose(1, 0, *spatial), w.shape)


def _bias_gradient(g: Tensor, y: Tensor, x: Tensor, w: Tensor, b: Tensor) -> Tensor:
    return g.sum([0, *range(2, g.ndim)], keepdims=False)


def _conv_input_gradient(g: Tensor, y: Tensor, x: Tensor, w: Tensor, b: Any, **attrs: Any) -> Tensor:
    if not g.size:
        return zeros_like(x)
    windows = Windows.over(x.shape[2:], **attrs)
    unreached = [after - reached for after, reached in zip(windows.pads[windows.rank :], windows.overhang)]
    return op.ConvTranspose(g, w, group=attrs["group"], output_padding=unreached, **_placement(windows))


def _conv_filter_gradient(g: Tensor, y: Tensor, x: Tensor, w: Tensor, b: Any, **attrs: Any) -> Tensor:
    return _filter_gradient(x, g, w, Windows.over(x.shape[2:], **attrs), attrs["group"])


@primitive(
    "Conv",
    axes=lambda x, w, b: along(range(1, x.ndim), x),
    error=_convolved(lambda w, group: w.reshape(len(w), -1).sum(1), _conv_sample),
    gradient=(_conv_input_gradient, _conv_filter_gradient, _bias_gradient),
    fill=conv_defaults,
    choices=AUTO_PAD,
)
def conv(x: Array, w: Array, b: Array | None = None, *, group: int, **geometry: Any) -> Array:
    """In the arrays' own dtype, so exact for integers. `geometry` is as `conv_defaults` leaves it."""
    require_filters(x.shape, w.shape, group, geometry["kernel_shape"])
    require_channels(x.shape, w.shape[1] * group)
    windows = Windows.over(x.shape[2:], **geometry)
    shape, terms = (len(x), len(w), *windows.counts), math.prod(w.shape[1:])
    limit_size(shape)
    columns = windows.columns(x).reshape(len(x), group, terms, math.prod(windows.counts))
    y = (w.reshape(group, len(w) // group, terms) @ columns).reshape(shape)
    return y if b is None else y + per_channel(b, y)


def _uncropped(x: Ints, *, kernel_shape: Ints, strides: Ints, dilations: Ints, **others: Any) -> list[int]:
    """What the windows of a transposed convolution cover, one for each element of `x`."""
    return [(n - 1) * s + span(k, d) for n, k, s, d in zip(x[2:], kernel_shape, strides, dilations)]


def _transposed_defaults(x: Ints, w: Ints, b: Ints | None, **attrs: Any) -> dict[str, Any]:
    """A result larger than the windows cover grows at its end, so pads are never negative."""
    given = {name: attrs[name] for name in ("kernel_shape", "strides", "dilations", "pads")}
    filled = conv_defaults(x, w, **given)
    extra = [0] * (len(x) - 2) if attrs["output_padding"] is None else attrs["output_padding"]
    target = attrs["output_shape"]
    if target is None and attrs["pads"] is None and attrs["auto_pad"].startswith("SAME"):
        target = [n * s for n, s in zip(x[2:], filled["strides"])]
    clash = attrs["pads"] is not None and attrs["auto_pad"] != "NOTSET"
    if target is None or clash or len(extra) != len(x) - 2 or min(extra, default=0) < 0:
        return {**filled, "output_padding": extra}
    # With SAME and a stride above the kernel, shape inference gives less than the input times the stride.
    totals = [n + more - wanted for n, more, wanted in zip(_uncropped(x, **filled), extra, target)]
    if not (
        min(totals, default=0) < 0
        and attrs["output_shape"] is None
        and disputed("SAME never adds to the result")
    ):
        extra = [more + max(-total, 0) for more, total in zip(extra, totals)]
    return {**filled, "pads": halved(totals, attrs["auto_pad"]), "output_padding": extra}


def _transposed_windows(x: Ints, *, output_padding: Ints, output_shape: Ints | None, **attrs: Any) -> Windows:
    rank, pads = len(x) - 2, attrs["pads"]
    kernel, strides, dilations = (attrs[name] for name in ("kernel_shape", "strides", "dilations"))
    if output_shape is not None:
        require_per_axis("output_shape", output_shape, rank, least=1)
    require_per_axis("output_padding", output_padding, rank, least=0)
    require_geometry(rank, kernel, strides, dilations, pads)
    require(
        attrs["auto_pad"] == "NOTSET" or isinstance(pads, Implied), "pads and auto_pad exclude each other"
    )
    require(
        all(more < max(s, d) for more, s, d in zip(output_padding, strides, dilations)),
        f"the result must end less than a stride or a dilation past its windows, not {list(output_padding)}",
    )
    if any(more >= s for more, s in zip(output_padding, strides)):
        # The text allows it below the dilation, and the reference does not.
        may_be_invalid("an output_padding that is not below the stride")
    axes = zip(_uncropped(x, **attrs), output_padding, pads, pads[rank:])
    image = [n + more - before - after for n, more, before, after in axes]
    require(min(*image, *x[2:]) > 0, f"an image of {list(x[2:])} would give one of {image}")
    return Windows(*map(tuple, (image, kernel, strides, dilations, pads, x[2:])))


def _transposed_input_gradient(g: Tensor, y: Tensor, x: Tensor, w: Tensor, b: Any, **attrs: Any) -> Tensor:
    if not (g.size and x.size):
        return zeros_like(x)
    placement = _placement(_transposed_windows(x.shape, **attrs))
    return _cropped(op.Conv(g, w, group=attrs["group"], **placement), x.shape)


def _transposed_filter_gradient(g: Tensor, y: Tensor, x: Tensor, w: Tensor, b: Any, **attrs: Any) -> Tensor:
    return _filter_gradient(g, x, w, _transposed_windows(x.shape, **attrs), attrs["group"])


@primitive(
    "ConvTranspose",
    axes=lambda x, w, b: along(range(1, x.ndim), x),
    error=_convolved(
        lambda w, group: w.reshape(group, len(w) // group, w.shape[1], -1).sum((1, 3)).ravel(),
        _transposed_sample,
    ),
    gradient=(_transposed_input_gradient, _transposed_filter_gradient, _bias_gradient),
    fill=_transposed_defaults,
    choices=AUTO_PAD,
    since=11,  # before, an odd padding went to the other end
)
def conv_transpose(x: Array, w: Array, b: Array | None = None, *, group: int, **geometry: Any) -> Array:
    require_filters(x.shape, w.shape, group, geometry["kernel_shape"])
    require_channels(x.shape, len(w))
    windows = _transposed_windows(x.shape, **geometry)
    shape = (len(x), w.shape[1] * group, windows.size, math.prod(windows.counts))
    limit_size(shape)
    filters = w.reshape(group, len(w) // group, math.prod(w.shape[1:])).swapaxes(1, 2)
    y = windows.fold((filters @ x.reshape(len(x), group, len(w) // group, shape[-1])).reshape(shape))
    return y if b is None else y + per_channel(b, y)
