"""Single operators. `forward` is the reference, and `first` and `second` are right candidates."""

import math

import torch
import torch.nn.functional as F
from torch import nn


class Relu(nn.Module):
    def inputs():
        return [torch.rand(16, 2050)]

    def forward(self, x):
        return torch.relu(x)

    def first(self, x):
        return torch.where(x > 0, x, 0.0)

    def second(self, x):
        return torch.cat([tile.clamp(min=0.0) for tile in x.split(512, 1)], 1)


class LeakyRelu(nn.Module):
    def inputs():
        return [torch.rand(16, 2050)]

    def forward(self, x):
        return F.leaky_relu(x, 0.01)

    def first(self, x):
        return torch.where(x >= 0, x, x * 0.01)

    def second(self, x):
        return x.clamp(min=0.0) + 0.01 * x.clamp(max=0.0)


class HardSigmoid(nn.Module):
    def inputs():
        return [torch.rand(16, 2050)]

    def forward(self, x):
        return F.hardsigmoid(x)

    def first(self, x):
        return (x / 6.0 + 0.5).clamp(min=0.0, max=1.0)

    def second(self, x):
        return torch.where(x < -3.0, 0.0, torch.where(x > 3.0, 1.0, (x + 3.0) * (1.0 / 6.0)))


class Selu(nn.Module):
    def inputs():
        return [torch.rand(16, 2050)]

    def forward(self, x):
        return torch.selu(x)

    def first(self, x):
        return 1.0507009873554805 * torch.where(x > 0, x, 1.6732632423543772 * torch.expm1(x.clamp(max=0.0)))

    def second(self, x):
        return 1.0507009873554805 * x.clamp(min=0.0) + 1.7580993408473766 * torch.expm1(x).clamp(max=0.0)


class Softplus(nn.Module):
    def inputs():
        return [torch.rand(16, 2050)]

    def forward(self, x):
        return F.softplus(x)

    def first(self, x):
        return x.clamp(min=0.0) + torch.log1p(torch.exp(-x.abs()))

    def second(self, x):
        return torch.where(x > 20.0, x, torch.log1p(torch.exp(x.clamp(max=20.0))))


class TanhGelu(nn.Module):
    def inputs():
        return [torch.rand(32, 1030)]

    def forward(self, x):
        return 0.5 * x * (1.0 + torch.tanh(math.sqrt(2.0 / math.pi) * (x + 0.044715 * torch.pow(x, 3.0))))

    def first(self, x):
        inner = 0.7978845608028654 * x * (1.0 + 0.044715 * x * x)
        return 0.5 * (x + x * torch.tanh(inner))

    def second(self, x):
        return x * torch.sigmoid(1.5957691216057308 * (x + 0.044715 * x * x * x))


class Softmax(nn.Module):
    def inputs():
        return [torch.rand(16, 2050)]

    def forward(self, x):
        return torch.softmax(x, 1)

    def first(self, x):
        e = torch.exp(x - x.amax(1, keepdim=True))
        return e / e.sum(1, keepdim=True)

    def second(self, x):
        top, total = torch.full_like(x[:, :1], -3e38), 0.0
        for tile in x.split(512, 1):
            new = torch.maximum(top, tile.amax(1, keepdim=True))
            total = total * torch.exp(top - new) + torch.exp(tile - new).sum(1, keepdim=True)
            top = new
        return torch.exp(x - top) * (1.0 / total)


class LogSoftmax(nn.Module):
    def inputs():
        return [torch.rand(16, 2050)]

    def forward(self, x):
        return torch.log_softmax(x, 1)

    def first(self, x):
        shifted = x - x.amax(1, keepdim=True)
        return shifted - torch.log(torch.exp(shifted).sum(1, keepdim=True))

    def second(self, x):
        top = x.amax(1, keepdim=True)
        total = sum(
            torch.exp2((tile - top) * 1.4426950408889634).sum(1, keepdim=True) for tile in x.split(512, 1)
        )
        return (x - top) - torch.log2(total) * 0.6931471805599453


class LayerNorm(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = nn.LayerNorm(520)

    def inputs():
        return [torch.rand(48, 520)]

    def forward(self, x):
        return self.norm(x)

    def first(self, x):
        centred = x - x.mean(-1, keepdim=True)
        variance = (centred * centred).mean(-1, keepdim=True)
        return centred * torch.rsqrt(variance + 1e-5) * self.norm.weight + self.norm.bias

    def second(self, x):
        mean = x.sum(-1, keepdim=True) / 520.0
        deviation = torch.sqrt((x - mean).square().sum(-1, keepdim=True) / 520.0 + 1e-5)
        return torch.addcmul(self.norm.bias, (x - mean) / deviation, self.norm.weight)


class GroupNorm(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = nn.GroupNorm(4, 16)

    def inputs():
        return [torch.rand(6, 16, 18, 18)]

    def forward(self, x):
        return self.norm(x)

    def first(self, x):
        groups = x.reshape(6, 4, -1)
        centred = groups - groups.mean(2, keepdim=True)
        y = centred * torch.rsqrt(centred.square().mean(2, keepdim=True) + 1e-5)
        return y.reshape(x.shape) * self.norm.weight[:, None, None] + self.norm.bias[:, None, None]

    def second(self, x):
        variance, mean = torch.var_mean(x.reshape(24, -1), 1, correction=0, keepdim=True)
        y = ((x.reshape(24, -1) - mean) / torch.sqrt(variance + 1e-5)).reshape(6, 16, -1)
        return (self.norm.bias[:, None] + self.norm.weight[:, None] * y).reshape(x.shape)


class RmsNormInBfloat16(nn.Module):
    def __init__(self):
        super().__init__()
        self.weight = nn.Parameter(torch.ones(520, dtype=torch.bfloat16))

    def inputs():
        return [torch.randn(48, 520).bfloat16()]

    def forward(self, x):
        wide = x.float()
        return self.weight * (wide * torch.rsqrt(wide.pow(2).mean(-1, keepdim=True) + 1e-6)).to(x.dtype)

    def first(self, x):
        wide = x.float()
        scale = torch.rsqrt((wide * wide).sum(-1, keepdim=True) / 520.0 + 1e-6)
        return (wide * scale * self.weight).to(x.dtype)

    def second(self, x):
        total = sum(tile.float().square().sum(-1, keepdim=True) for tile in x.split(128, -1))
        return (x / torch.sqrt(total * (1.0 / 520.0) + 1e-6)).to(x.dtype) * self.weight


class L2Normalise(nn.Module):
    def inputs():
        return [torch.rand(48, 520)]

    def forward(self, x):
        return F.normalize(x, dim=1, eps=1e-8)

    def first(self, x):
        return x / torch.sqrt((x * x).sum(1, keepdim=True)).clamp(min=1e-8)

    def second(self, x):
        return x * torch.rsqrt(x.square().sum(1, keepdim=True).clamp(min=1e-16))


class MaxPool(nn.Module):
    def inputs():
        return [torch.rand(4, 8, 33, 33)]

    def forward(self, x):
        return F.max_pool2d(x, 3, 2, 1)

    def first(self, x):
        padded = F.pad(x, (1, 1, 1, 1), value=-math.inf)
        return padded.unfold(2, 3, 2).unfold(3, 3, 2).amax((-1, -2))

    def second(self, x):
        padded, top = F.pad(x, (1, 1, 1, 1), mode="replicate"), x[:, :, ::2, ::2]
        for i in range(3):
            for j in range(3):
                top = torch.maximum(top, padded[:, :, i : i + 33 : 2, j : j + 33 : 2])
        return top


class MinOverAnAxis(nn.Module):
    def inputs():
        return [torch.rand(8, 130, 40)]

    def forward(self, x):
        return torch.min(x, 1)[0]

    def first(self, x):
        least = torch.full_like(x[:, 0], math.inf)
        for tile in x.split(32, 1):
            least = torch.minimum(least, tile.amin(1))
        return least

    def second(self, x):
        return -(-F.pad(x, (0, 0, 0, 30), value=math.inf)).reshape(8, 5, 32, 40).amax(2).amax(1)


class Matmul(nn.Module):
    def inputs():
        return [torch.rand(130, 1030), torch.rand(1030, 70)]

    def forward(self, a, b):
        return a @ b

    def first(self, a, b):
        total = 0.0
        for k in range(0, 1030, 64):
            total = total + a[:, k : k + 64] @ b[k : k + 64]
        return total

    def second(self, a, b):
        return torch.cat([rows[:, :515] @ b[:515] + rows[:, 515:] @ b[515:] for rows in a.split(32)])


class ReverseCumsum(nn.Module):
    def inputs():
        return [torch.rand(32, 1024)]

    def forward(self, x):
        return torch.cumsum(x.flip(1), 1).flip(1)

    def first(self, x):
        y = x
        for power in range(10):
            y = y + F.pad(y[:, 2**power :], (0, 2**power))
        return y

    def second(self, x):
        inside = x.flip(1).reshape(32, 16, 64).cumsum(2)
        carried = F.pad(inside[:, :-1, -1].cumsum(1), (1, 0))
        return (inside + carried[:, :, None]).reshape(32, 1024).flip(1)


class Huber(nn.Module):
    def inputs():
        return [torch.rand(64, 500), torch.rand(64, 500)]

    def forward(self, x, target):
        return F.smooth_l1_loss(x, target)

    def first(self, x, target):
        gap = (x - target).abs()
        return torch.where(gap < 1.0, 0.5 * gap * gap, gap - 0.5).mean()

    def second(self, x, target):
        gap = (x - target).abs()
        near = gap.clamp(max=1.0)
        return (near * (gap - 0.5 * near)).sum(1).sum() / 32000.0


class Hinge(nn.Module):
    def inputs():
        return [torch.rand(64, 500), torch.randint(0, 2, (500,)).float() * 2 - 1]

    def forward(self, x, target):
        return torch.mean(torch.clamp(1 - x * target, min=0))

    def first(self, x, target):
        return torch.relu(1.0 - x * target).sum() / 32000.0

    def second(self, x, target):
        margin = x * target
        return torch.where(margin < 1.0, 1.0 - margin, 0.0).mean(1).mean()


class CrossEntropy(nn.Module):
    def inputs():
        return [torch.rand(130, 250), torch.randint(0, 250, (130,))]

    def forward(self, x, labels):
        return F.cross_entropy(x, labels, label_smoothing=0.1)

    def first(self, x, labels):
        shifted = x - x.amax(1, keepdim=True)
        logs = shifted - torch.log(torch.exp(shifted).sum(1, keepdim=True))
        return -(0.9 * logs.gather(1, labels[:, None])[:, 0] + 0.1 * logs.mean(1)).mean()

    def second(self, x, labels):
        logs = x.log_softmax(1)
        return (-0.9 * logs[torch.arange(130), labels].sum() - 0.1 * logs.sum() / 250.0) / 130.0


class TripletMargin(nn.Module):
    def inputs():
        return [torch.rand(64, 500), torch.rand(64, 500), torch.rand(64, 500)]

    def forward(self, anchor, near, far):
        return F.triplet_margin_loss(anchor, near, far, margin=1.0)

    def first(self, anchor, near, far):
        a = torch.sqrt((anchor - near + 1e-6).square().sum(1))
        b = torch.sqrt((anchor - far + 1e-6).square().sum(1))
        return (1.0 + a - b).clamp(min=0.0).mean()

    def second(self, anchor, near, far):
        gap = (anchor - near + 1e-6).norm(dim=1) - (anchor - far + 1e-6).norm(dim=1)
        return torch.where(gap > -1.0, gap + 1.0, 0.0).sum() / 64.0
