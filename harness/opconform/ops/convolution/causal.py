"""The short convolution of state-space models, which carries its last inputs from call to call."""

import numpy as np

from opconform import dtypes
from opconform.ops.accuracy import kept_in, with_gradient_hint
from opconform.ops.core import Tensor, composite, limit_size, op, require


@composite("CausalConvWithState", choices={"activation": ("none", "silu", "swish")})
def causal_conv_with_state(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    past_state: Tensor | None,
    *,
    activation: str,
    dilation: int,
) -> tuple[Tensor, Tensor]:
    require(x.ndim == weight.ndim == 3, "input and weight must have 3 axes")
    (batch, channels, length), taps, dtype = x.shape, weight.shape[2], x.dtype
    require(weight.shape[:2] == (channels, 1) and taps > 0, f"weight must have shape [{channels}, 1, k]")
    require(bias is None or bias.shape == (channels,), f"bias must have shape [{channels}]")
    require(dilation > 0, f"dilation must be positive, not {dilation}")
    history = (batch, channels, (taps - 1) * dilation)
    require(past_state is None or past_state.shape == history, f"past_state must have shape {list(history)}")
    limit_size(max(size, 1) for size in history)
    padded = op.Concat(np.zeros(history) if past_state is None else past_state, x, axis=2)
    state = op.Slice(padded, [length], [padded.shape[2]], [2])
    if not x.size:
        return op.Identity(x), state
    wide = (None if each is None else each.to(dtypes.working(dtype)) for each in (padded, weight, bias))
    sums = op.Conv(*wide, group=channels, dilations=[dilation])
    if activation == "none":
        return sums, state
    # Unfused, the sums and their gradient are stored between the two steps.
    stored = with_gradient_hint(kept_in(sums, dtype), lambda g: kept_in(g, dtype))
    return op.Swish(stored), state
