"""A vendor's own operator, a residual add fused with RMSNorm, and torch kernels for it:

opconform run AddRMSNorm.yaml -b fused_norm.py
"""

import torch

from opconform import Kernels, Saved, composite, op


@composite("AddRMSNorm", outputs=["y", "total"])
def definition(x, residual, weight, *, epsilon=1e-6):
    total = x + residual
    return op.RMSNormalization(total, weight, epsilon=epsilon), total


backend = Kernels("fused", arrays="torch")


def widened(tensor):
    return tensor.to(torch.promote_types(tensor.dtype, torch.float32))


@backend.forward("AddRMSNorm")
def forward(x, residual, weight, *, epsilon):
    total = widened(x) + widened(residual)
    inverse = torch.rsqrt(total.square().mean(-1, keepdim=True) + epsilon)
    return Saved(((total * inverse * weight).to(x.dtype), total.to(x.dtype)), inverse)


@backend.backward("AddRMSNorm")
def backward(grad, x, residual, weight, *, epsilon, outputs, saved):
    dy, dtotal = map(widened, grad)
    unit, weighted = outputs[1] * saved, dy * weight
    dx = (dtotal + saved * (weighted - unit * (weighted * unit).mean(-1, keepdim=True))).to(x.dtype)
    return dx, dx, (dy * unit).sum_to_size(weight.shape).to(x.dtype)
