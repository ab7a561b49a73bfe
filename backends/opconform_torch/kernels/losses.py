from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from opconform import Kernel, Unsupported


def class_loss(loss: Callable[..., Tensor]) -> Kernel:
    def kernel(
        x: Tensor, labels: Tensor, weights: Tensor | None, *, reduction: str, ignore_index: int | None
    ) -> Tensor:
        if labels.dtype != torch.int64:
            raise Unsupported("torch's labels are int64")
        ignored = {} if ignore_index is None else {"ignore_index": ignore_index}
        fixed = None if weights is None else weights.detach()  # the operator gives them no gradient
        return loss(x, labels, fixed, reduction=reduction, **ignored)

    return kernel


KERNELS: dict[str, Kernel] = {
    "NegativeLogLikelihoodLoss": class_loss(functional.nll_loss),
    "SoftmaxCrossEntropyLoss": class_loss(functional.cross_entropy),
}
