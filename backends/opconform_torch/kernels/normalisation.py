import torch
from torch import Tensor
from torch.nn import functional

from opconform import Kernel, Unsupported
from opconform.conventions import composed, normalised_shape


def layer_norm(
    x: Tensor, scale: Tensor, bias: Tensor | None, *, axis: int, epsilon: float, outputs: int
) -> tuple[Tensor, ...]:
    if outputs > 1 and x.dtype != torch.float32:
        raise Unsupported("torch keeps the statistics in the input's dtype, not in float32")
    return torch.native_layer_norm(x, normalised_shape(x, axis, scale, bias), scale, bias, epsilon)


def rms_norm(x: Tensor, scale: Tensor, *, axis: int, epsilon: float) -> Tensor:
    if scale.dtype != x.dtype:
        raise Unsupported("torch's result has the dtype of the input, not of the scale")
    return functional.rms_norm(x, normalised_shape(x, axis, scale), scale, epsilon)


def batch_norm(
    x: Tensor,
    scale: Tensor,
    bias: Tensor,
    mean: Tensor,
    variance: Tensor,
    *,
    epsilon: float,
    momentum: float,
    training_mode: int,
) -> tuple[Tensor, ...]:
    if x.ndim < 2:
        raise Unsupported("torch's batch_norm needs a channel axis")
    working = torch.promote_types(x.dtype, torch.float32)
    if len({scale.dtype, mean.dtype}) > 1 or scale.dtype not in (x.dtype, working):
        raise Unsupported("torch's batch_norm takes parameters of the input's dtype, or float32 for 16 bits")
    if not training_mode:
        return (functional.batch_norm(x, mean, variance, scale, bias, eps=epsilon),)
    # torch updates the statistics in place, and keeps the sample's variance where ONNX has the population's.
    count = x.numel() // max(x.shape[1], 1)
    bessel = count / (count - 1) if count > 1 else 1
    mean, variance = mean.clone(), variance * bessel
    y = functional.batch_norm(x, mean, variance, scale, bias, True, 1 - momentum, epsilon)
    return y, mean, variance / bessel


def local_response_norm(x: Tensor, *, size: int, alpha: float, beta: float, bias: float) -> Tensor:
    if x.ndim == 2:
        raise Unsupported("torch's local_response_norm needs a spatial axis")
    if size % 2 == 0:
        raise Unsupported("torch puts the longer half of an even window first, ONNX last")
    return functional.local_response_norm(x, size, alpha, beta, bias)


KERNELS: dict[str, Kernel] = {
    "BatchNormalization": composed(batch_norm, lambda *inputs, training_mode: training_mode),
    "GroupNormalization": lambda x, scale, bias, *, num_groups, epsilon: functional.group_norm(
        x, num_groups, scale, bias, epsilon
    ),
    "InstanceNormalization": lambda x, scale, bias, *, epsilon: functional.instance_norm(
        x, weight=scale, bias=bias, eps=epsilon
    ),
    "LRN": local_response_norm,
    "LayerNormalization": layer_norm,
    "LogSoftmax": lambda x, *, axis: torch.log_softmax(x, axis),
    # ONNX has no epsilon here, and torch needs one above zero to keep 0/0 away.
    "LpNormalization": lambda x, *, axis, p: functional.normalize(x, p, axis, torch.finfo(x.dtype).tiny),
    "RMSNormalization": rms_norm,
    "Softmax": lambda x, *, axis: torch.softmax(x, axis),
}
