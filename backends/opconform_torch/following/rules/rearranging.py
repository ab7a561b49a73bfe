"""Operations that only copy elements, to places which their shapes and settings decide.

torch is asked where each element goes, by running the operation on the elements' numbers.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch

from opconform import Tensor, op

_WHOLE_IN_FLOAT32 = 2**24


def _rearranged(
    x: Tensor | Sequence[Tensor],
    src: Tensor | None = None,
    *,
    to: str,
    rerun: Callable[..., Any],
    **settings: Any,
) -> tuple[Tensor, ...]:
    sources = [*([x] if isinstance(x, Tensor) else x), *([] if src is None else [src])]
    # Number 0 stands for the zeros that some operations fill in.
    starts = np.cumsum([1, *(source.size for source in sources)]).tolist()
    # Resampling finds its places in float32 for all narrower types, and may find others in float64.
    dtype = torch.float32 if to != "float64" and starts[-1] <= _WHOLE_IN_FLOAT32 else torch.float64
    numbers = [
        torch.arange(start, start + source.size, dtype=dtype, device="cpu").reshape(source.shape)
        for start, source in zip(starts, sources)
    ]
    others = {} if src is None else {"src": numbers.pop()}
    places = rerun(numbers[0] if isinstance(x, Tensor) else numbers, **others)
    elements = op.Concat(
        sources[0].constant([0], to), *(source.to(to).reshape([source.size]) for source in sources), axis=0
    )
    return tuple(
        op.Gather(elements, each.long().numpy())
        for each in (places if isinstance(places, list) else [places])
    )


_FOR_EACH_RANK = "reflection_pad replication_pad upsample_nearest _upsample_nearest_exact"
_COPIES_OF_VIEWS = (
    "alias diagonal expand narrow permute select slice squeeze t transpose unbind unfold unsqueeze"
)
_OTHERS = (
    "pixel_shuffle pixel_unshuffle channel_shuffle im2col rot90 diag_embed block_diag "
    "diagonal_scatter select_scatter slice_scatter split_with_sizes_copy"
)
RULES = dict.fromkeys(
    [
        *(f"{name}{rank}d" for name in _FOR_EACH_RANK.split() for rank in (1, 2, 3)),
        *(f"{name}_copy" for name in _COPIES_OF_VIEWS.split()),
        *_OTHERS.split(),
    ],
    _rearranged,
)
