"""Fusions and small networks. `forward` is the reference, and `first` and `second` are right candidates."""

import math

import torch
import torch.nn.functional as F
from torch import nn


class LinearScaleClamp(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(200, 130)

    def inputs():
        return [torch.rand(48, 200)]

    def forward(self, x):
        return F.gelu(F.hardtanh(self.linear(x) * 0.5, -2.0, 2.0))

    def first(self, x):
        y = ((x @ self.linear.weight.T + self.linear.bias) * 0.5).clamp(min=-2.0, max=2.0)
        return 0.5 * y * torch.erfc(-y * 0.7071067811865476)

    def second(self, x):
        y = torch.addmm(self.linear.bias * 0.5, x, self.linear.weight.T * 0.5)
        return F.gelu(torch.where(y > 2.0, 2.0, torch.where(y < -2.0, -2.0, y)))


class LinearClampLogSumExpMish(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(200, 130)

    def inputs():
        return [torch.rand(48, 200)]

    def forward(self, x):
        y = self.linear(x) * 2.0
        y = torch.logsumexp(torch.clamp(y + y, -10.0, 10.0), 1, keepdim=True)
        return y * F.mish(y)

    def first(self, x):
        y = (4.0 * (x @ self.linear.weight.T + self.linear.bias)).clamp(min=-10.0, max=10.0)
        y = torch.log(torch.exp(y).sum(1, keepdim=True))
        return y * y * torch.tanh(torch.log1p(torch.exp(y)))

    def second(self, x):
        y = 4.0 * self.linear(x).clamp(min=-2.5, max=2.5)
        top = y.amax(1, keepdim=True)
        y = top + torch.log(torch.exp(y - top).sum(1, keepdim=True))
        return y.square() * torch.tanh(F.softplus(y))


class ConvReluPool(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(3, 12, 3)

    def inputs():
        return [torch.rand(4, 3, 26, 26)]

    def forward(self, x):
        return torch.relu(self.conv(x)).amax((2, 3))

    def first(self, x):
        y = self.conv.weight.reshape(12, -1) @ F.unfold(x, 3) + self.conv.bias[:, None]
        return y.clamp(min=0.0).amax(2)

    def second(self, x):
        return torch.relu(F.conv2d(x, self.conv.weight).flatten(2).amax(2) + self.conv.bias)


class ConvHardSwishMinPool(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(3, 12, 3)

    def inputs():
        return [torch.rand(4, 3, 26, 26)]

    def forward(self, x):
        return torch.tanh(torch.tanh(F.hardswish(self.conv(x) - 0.2).amin(1, keepdim=True)))

    def first(self, x):
        y = F.conv2d(x, self.conv.weight, self.conv.bias) - 0.2
        y = y * (y + 3.0).clamp(min=0.0, max=6.0) / 6.0
        return torch.tanh(torch.tanh(y.amin(1, keepdim=True)))

    def second(self, x):
        y = self.conv.weight.reshape(12, -1) @ F.unfold(x, 3) + (self.conv.bias - 0.2)[:, None]
        y = torch.where(y < -3.0, 0.0, torch.where(y > 3.0, y, y * (y / 6.0 + 0.5)))
        return y.amin(1).tanh().tanh().reshape(4, 1, 24, 24)


class ConvBatchNormRelu6(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv, self.norm = nn.Conv2d(4, 12, 3, padding=1, bias=False), nn.BatchNorm2d(12).eval()

    def inputs():
        return [torch.rand(4, 4, 20, 20)]

    def forward(self, x):
        return F.relu6(self.norm(self.conv(x)))

    def first(self, x):
        scale = self.norm.weight * torch.rsqrt(self.norm.running_var + 1e-5)
        shift = self.norm.bias - self.norm.running_mean * scale
        y = F.conv2d(x, self.conv.weight * scale[:, None, None, None], shift, padding=1)
        return y.clamp(min=0.0, max=6.0)

    def second(self, x):
        y = self.conv(x).permute(0, 2, 3, 1) - self.norm.running_mean
        y = y / torch.sqrt(self.norm.running_var + 1e-5) * self.norm.weight + self.norm.bias
        return torch.where(y > 6.0, 6.0, torch.relu(y)).permute(0, 3, 1, 2)


class InstanceNormClampMax(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv, self.norm = nn.Conv2d(3, 10, 3), nn.InstanceNorm2d(10, affine=True)
        self.factor = nn.Parameter(torch.randn(10, 1, 1))

    def inputs():
        return [torch.rand(4, 3, 22, 22)]

    def forward(self, x):
        return (torch.clamp(self.norm(self.conv(x)), -8.0, 8.0) * self.factor).amax(1)

    def first(self, x):
        y = self.conv(x)
        y = y - y.mean((2, 3), keepdim=True)
        y = y * torch.rsqrt(y.square().mean((2, 3), keepdim=True) + 1e-5)
        y = y * self.norm.weight[:, None, None] + self.norm.bias[:, None, None]
        return (y.clamp(min=-8.0, max=8.0) * self.factor).amax(1)

    def second(self, x):
        y = F.conv2d(x, self.conv.weight).flatten(2)
        variance, mean = torch.var_mean(y, 2, correction=0, keepdim=True)
        y = (y - mean) * (self.norm.weight[:, None] / torch.sqrt(variance + 1e-5)) + self.norm.bias[:, None]
        return (F.hardtanh(y, -8.0, 8.0) * self.factor[:, 0]).amax(1).reshape(4, 20, 20)


class SwiGluInBfloat16(nn.Module):
    def __init__(self):
        super().__init__()
        self.gate, self.up = nn.Linear(96, 200).bfloat16(), nn.Linear(96, 200).bfloat16()

    def inputs():
        return [torch.randn(48, 96).bfloat16()]

    def forward(self, x):
        gate, up = self.gate(x).clamp(max=7.0), self.up(x).clamp(-7.0, 7.0)
        return gate * torch.sigmoid(1.702 * gate) * (up + 1)

    def first(self, x):
        gate, up = self.gate(x).float().clamp(max=7.0), self.up(x).float().clamp(min=-7.0, max=7.0)
        return (gate / (1.0 + torch.exp(-1.702 * gate)) * (up + 1.0)).to(x.dtype)

    def second(self, x):
        both = x.float() @ torch.cat([self.gate.weight, self.up.weight]).float().T
        gate = (both[:, :200] + self.gate.bias).clamp(max=7.0)
        up = (both[:, 200:] + self.up.bias + 1.0).clamp(min=-6.0, max=8.0)
        return (gate * torch.sigmoid(gate * 1.702) * up).to(x.dtype)


class AddNormInBfloat16(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = nn.LayerNorm(264).bfloat16()

    def inputs():
        return [torch.randn(48, 264).bfloat16(), torch.randn(48, 264).bfloat16()]

    def forward(self, x, residual):
        return F.silu(self.norm(x + residual))

    def first(self, x, residual):
        y = x.float() + residual
        y = y - y.mean(1, keepdim=True)
        y = y * torch.rsqrt(y.square().mean(1, keepdim=True) + 1e-5) * self.norm.weight + self.norm.bias
        return (y * torch.sigmoid(y)).to(x.dtype)

    def second(self, x, residual):
        y = (x + residual).float()
        variance, mean = torch.var_mean(y, 1, correction=0, keepdim=True)
        y = self.norm.bias + self.norm.weight * ((y - mean) / torch.sqrt(variance + 1e-5))
        return (y / (1.0 + torch.exp(-y))).to(x.dtype)


class CausalAttention(nn.Module):
    def inputs():
        return [torch.rand(2, 3, 70, 16) for _ in range(3)]

    def forward(self, q, k, v):
        return F.scaled_dot_product_attention(q, k, v, is_causal=True)

    def first(self, q, k, v):
        places = torch.arange(70)
        scores = torch.where(places[:, None] >= places, q @ k.mT * 0.25, -math.inf)
        e = torch.exp(scores - scores.amax(-1, keepdim=True))
        return e @ v / e.sum(-1, keepdim=True)

    def second(self, q, k, v):
        top, total, y = torch.full_like(q[..., :1], -3e38), 0.0, 0.0
        for start in range(0, 70, 32):
            scores = (q / 4.0) @ k[:, :, start : start + 32].mT
            scores = scores.masked_fill(
                torch.arange(70)[start : start + 32] > torch.arange(70)[:, None], -math.inf
            )
            new = torch.maximum(top, scores.amax(-1, keepdim=True))
            e, decay = torch.exp(scores - new), torch.exp(top - new)
            total, y, top = (
                total * decay + e.sum(-1, keepdim=True),
                y * decay + e @ v[:, :, start : start + 32],
                new,
            )
        return y / total


class CappedWindowAttention(nn.Module):
    def inputs():
        return [torch.randn(2, 3, 70, 16) for _ in range(3)]

    def forward(self, q, k, v):
        scores = 50.0 * torch.tanh(q @ k.mT / 4.0 / 50.0)
        seen = torch.ones(70, 70, dtype=torch.bool).tril().triu(-23)
        return scores.masked_fill(~seen, -math.inf).softmax(-1) @ v

    def first(self, q, k, v):
        gaps = torch.arange(70)[:, None] - torch.arange(70)
        e = torch.where((gaps >= 0) & (gaps < 24), torch.exp(50.0 * torch.tanh(q @ k.mT * 0.005)), 0.0)
        return (e / e.sum(-1, keepdim=True)) @ v

    def second(self, q, k, v):
        rows = []
        for i in range(70):
            start = max(i - 23, 0)
            scores = torch.tanh((q[:, :, i : i + 1] / 200.0) @ k[:, :, start : i + 1].mT) * 50.0
            rows.append(scores.softmax(-1) @ v[:, :, start : i + 1])
        return torch.cat(rows, 2)


class Rotary(nn.Module):
    def __init__(self):
        super().__init__()
        angles = torch.arange(70.0)[:, None] * 10000.0 ** -torch.linspace(0, 1, 16)
        self.register_buffer("cos", angles.cos())
        self.register_buffer("sin", angles.sin())
        self.norm = nn.RMSNorm(32, eps=1e-6)

    def inputs():
        return [torch.rand(2, 4, 70, 32)]

    def forward(self, x):
        a, b = self.norm(x).chunk(2, -1)
        return torch.cat([a * self.cos - b * self.sin, b * self.cos + a * self.sin], -1)

    def first(self, x):
        y = x * torch.rsqrt(x.square().mean(-1, keepdim=True) + 1e-6) * self.norm.weight
        turned = torch.cat([-y[..., 16:], y[..., :16]], -1)
        return y * self.cos.repeat(1, 2) + turned * self.sin.repeat(1, 2)

    def second(self, x):
        y = x * self.norm.weight
        a, b = y[..., :16], y[..., 16:]
        y = torch.cat([a * self.cos - b * self.sin, a * self.sin + b * self.cos], -1)
        return y / torch.sqrt((x * x).sum(-1, keepdim=True) / 32.0 + 1e-6)


class LowRankAdapter(nn.Module):
    def __init__(self):
        super().__init__()
        self.base, self.down = nn.Linear(130, 130), nn.Linear(130, 8, bias=False)
        self.up, self.gain = nn.Parameter(torch.zeros(130, 8)), nn.Parameter(torch.ones(130))

    def inputs():
        return [torch.rand(48, 130)]

    def forward(self, x):
        return x + self.gain * (self.base(x) + 2.0 * F.linear(F.elu(self.down(x)), self.up))

    def first(self, x):
        low = x @ self.down.weight.T
        low = torch.where(low > 0, low, torch.expm1(low.clamp(max=0.0)))
        return x + (x @ self.base.weight.T + self.base.bias + (2.0 * low) @ self.up.T) * self.gain

    def second(self, x):
        both = torch.cat([x, F.elu(self.down(x))], 1)
        return torch.addcmul(
            x, F.linear(both, torch.cat([self.base.weight, self.up * 2.0], 1), self.base.bias), self.gain
        )


class FakeQuantisedLinear(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(130, 70)

    def inputs():
        return [torch.rand(48, 130)]

    def forward(self, x):
        return self.linear(torch.clamp(torch.round(x * 16), -128, 127) / 16)

    def first(self, x):
        codes = torch.round((x * 16.0).clamp(min=-128.0, max=127.0))
        return codes @ self.linear.weight.T * 0.0625 + self.linear.bias

    def second(self, x):
        codes = torch.round(x / 0.0625)
        codes = torch.where(codes > 127.0, 127.0, torch.where(codes < -128.0, -128.0, codes))
        return F.linear(codes, self.linear.weight / 16.0, self.linear.bias)


class CosineLogits(nn.Module):
    def __init__(self):
        super().__init__()
        self.log_scale, self.bias = nn.Parameter(torch.zeros(())), nn.Parameter(torch.zeros(()))

    def inputs():
        return [torch.rand(48, 130), torch.rand(40, 130)]

    def forward(self, a, b):
        scale = self.log_scale.exp().clamp(max=100.0)
        return F.logsigmoid(F.normalize(a, dim=1) @ F.normalize(b, dim=1).T * scale + self.bias)

    def first(self, a, b):
        lengths = a.norm(dim=1).clamp(min=1e-12)[:, None] * b.norm(dim=1).clamp(min=1e-12)
        y = a @ b.T / lengths * torch.exp(self.log_scale).clamp(max=100.0) + self.bias
        return y.clamp(max=0.0) - torch.log1p(torch.exp(-y.abs()))

    def second(self, a, b):
        a = a / torch.sqrt(a.square().sum(1, keepdim=True)).clamp(min=1e-12)
        b = b / torch.sqrt(b.square().sum(1, keepdim=True)).clamp(min=1e-12)
        return -F.softplus(-(self.bias + (a * self.log_scale.exp().clamp(max=100.0)) @ b.T))


class Mlp(nn.Module):
    def __init__(self):
        super().__init__()
        self.a, self.b, self.c = nn.Linear(100, 130), nn.Linear(130, 70), nn.Linear(70, 10)

    def inputs():
        return [torch.rand(48, 100)]

    def forward(self, x):
        return torch.softmax(self.c(torch.sigmoid(self.b(torch.relu(self.a(x))))), 1)

    def first(self, x):
        y = (x @ self.a.weight.T + self.a.bias).clamp(min=0.0)
        y = 1.0 / (1.0 + torch.exp(-(y @ self.b.weight.T + self.b.bias)))
        y = y @ self.c.weight.T + self.c.bias
        e = torch.exp(y - y.amax(1, keepdim=True))
        return e / e.sum(1, keepdim=True)

    def second(self, x):
        y = self.a(x)
        y = torch.sigmoid(torch.addmm(self.b.bias, torch.where(y > 0, y, 0.0), self.b.weight.T))
        return (F.linear(y, self.c.weight) + self.c.bias).softmax(1)


class SqueezeExcite(nn.Module):
    def __init__(self):
        super().__init__()
        self.depthwise = nn.Conv2d(16, 16, 3, padding=1, groups=16)
        self.squeeze, self.excite = nn.Linear(16, 4), nn.Linear(4, 16)

    def inputs():
        return [torch.rand(4, 16, 14, 14)]

    def forward(self, x):
        y = F.relu6(self.depthwise(x))
        return x + y * F.hardsigmoid(self.excite(F.silu(self.squeeze(y.mean((2, 3))))))[:, :, None, None]

    def first(self, x):
        y = F.conv2d(x, self.depthwise.weight, self.depthwise.bias, padding=1, groups=16).clamp(
            min=0.0, max=6.0
        )
        s = y.sum((2, 3)) / 196.0 @ self.squeeze.weight.T + self.squeeze.bias
        s = (s * torch.sigmoid(s)) @ self.excite.weight.T + self.excite.bias
        return x + y * (s / 6.0 + 0.5).clamp(min=0.0, max=1.0)[:, :, None, None]

    def second(self, x):
        padded, y = F.pad(x, (1, 1, 1, 1)), self.depthwise.bias[:, None, None]
        for i in range(3):
            for j in range(3):
                y = y + padded[:, :, i : i + 14, j : j + 14] * self.depthwise.weight[:, :, i, j, None]
        y = F.hardtanh(y, 0.0, 6.0)
        s = self.excite(F.silu(self.squeeze(y.flatten(2).mean(2))))
        return torch.addcmul(x, y, F.relu6(s + 3.0)[:, :, None, None] / 6.0)


class GruSteps(nn.Module):
    def __init__(self):
        super().__init__()
        self.cell = nn.GRUCell(20, 32)

    def inputs():
        return [torch.rand(6, 10, 20), torch.zeros(10, 32)]

    def forward(self, xs, h):
        for x in xs:
            h = self.cell(x, h)
        return h

    def first(self, xs, h):
        for given in xs @ self.cell.weight_ih.T + self.cell.bias_ih:
            own = h @ self.cell.weight_hh.T + self.cell.bias_hh
            gates = torch.sigmoid(given[:, :64] + own[:, :64])
            new = torch.tanh(given[:, 64:] + gates[:, :32] * own[:, 64:])
            h = (1.0 - gates[:, 32:]) * new + gates[:, 32:] * h
        return h

    def second(self, xs, h):
        for x in xs:
            a, b, c = F.linear(x, self.cell.weight_ih, self.cell.bias_ih).chunk(3, 1)
            d, e, f = F.linear(h, self.cell.weight_hh, self.cell.bias_hh).chunk(3, 1)
            new = torch.tanh(c + torch.sigmoid(a + d) * f)
            h = new + torch.sigmoid(b + e) * (h - new)
        return h


class SelectiveScan(nn.Module):
    def __init__(self):
        super().__init__()
        self.step = nn.Linear(24, 24)
        self.log_decay, self.skip = nn.Parameter(torch.zeros(24)), nn.Parameter(torch.ones(24))

    def inputs():
        return [torch.rand(12, 6, 24)]

    def forward(self, xs):
        h, ys = 0.0, []
        for x in xs:
            step = F.softplus(self.step(x))
            h = torch.exp(-step * self.log_decay.exp()) * h + step * x
            ys.append(h + self.skip * x)
        return torch.stack(ys)

    def first(self, xs):
        steps = xs @ self.step.weight.T + self.step.bias
        steps = steps.clamp(min=0.0) + torch.log1p(torch.exp(-steps.abs()))
        decays, states = torch.exp(-torch.exp(self.log_decay) * steps), [steps[0] * xs[0]]
        for t in range(1, 12):
            states.append(decays[t] * states[-1] + steps[t] * xs[t])
        return torch.stack(states) + xs * self.skip

    def second(self, xs):
        steps = F.softplus(self.step(xs))
        a, b = torch.exp(-steps * self.log_decay.exp()), steps * xs
        for gap in (1, 2, 4, 8):
            b = torch.cat([b[:gap], a[gap:] * b[:-gap] + b[gap:]])
            a = torch.cat([a[:gap], a[gap:] * a[:-gap]])
        return torch.addcmul(b, self.skip, xs)


class TransformerBlock(nn.Module):
    def __init__(self):
        super().__init__()
        self.before, self.between = nn.LayerNorm(32), nn.LayerNorm(32)
        self.qkv, self.out = nn.Linear(32, 96), nn.Linear(32, 32)
        self.up, self.down = nn.Linear(32, 64), nn.Linear(64, 32)

    def inputs():
        return [torch.rand(3, 20, 32)]

    def forward(self, x):
        q, k, v = self.qkv(self.before(x)).reshape(3, 20, 3, 2, 16).permute(2, 0, 3, 1, 4)
        x = x + self.out(F.scaled_dot_product_attention(q, k, v).transpose(1, 2).flatten(2))
        return x + self.down(F.gelu(self.up(self.between(x))))

    def first(self, x):
        y = x - x.mean(-1, keepdim=True)
        y = y * torch.rsqrt(y.square().mean(-1, keepdim=True) + 1e-5) * self.before.weight + self.before.bias
        q, k, v = self.qkv(y).reshape(3, 20, 3, 2, 16).permute(2, 0, 3, 1, 4)
        scores = q @ k.mT * 0.25
        e = torch.exp(scores - scores.amax(-1, keepdim=True))
        x = x + self.out((e @ v / e.sum(-1, keepdim=True)).transpose(1, 2).flatten(2))
        return x + self.down(F.gelu(self.up(self.between(x))))

    def second(self, x):
        parts = F.linear(self.before(x), self.qkv.weight, self.qkv.bias).split(16, -1)
        heads = [(parts[h] @ parts[h + 2].mT / 4.0).softmax(-1) @ parts[h + 4] for h in range(2)]
        x = torch.cat(heads, -1) @ self.out.weight.T + self.out.bias + x
        y = self.up(F.layer_norm(x, (32,), self.between.weight, self.between.bias, 1e-5))
        return x + (0.5 * y * (1.0 + torch.erf(y / 1.4142135623730951))) @ self.down.weight.T + self.down.bias


class ResidualBlock(nn.Module):
    def __init__(self):
        super().__init__()
        self.a, self.b = nn.Conv2d(8, 8, 3, padding=1, bias=False), nn.Conv2d(8, 8, 3, padding=1, bias=False)
        self.after_a, self.after_b = nn.BatchNorm2d(8, track_running_stats=False), nn.GroupNorm(2, 8)
        self.head = nn.Linear(8, 5)
        nn.init.zeros_(self.after_b.weight)

    def inputs():
        return [torch.rand(6, 8, 12, 12)]

    def forward(self, x):
        y = self.after_b(self.b(torch.relu(self.after_a(self.a(x)))))
        return self.head(F.max_pool2d(torch.relu(x + y), 2).mean((2, 3)))

    def first(self, x):
        y = self.a(x)
        y = y - y.mean((0, 2, 3), keepdim=True)
        y = y * torch.rsqrt(y.square().mean((0, 2, 3), keepdim=True) + 1e-5)
        y = (y * self.after_a.weight[:, None, None] + self.after_a.bias[:, None, None]).clamp(min=0.0)
        y = (x + self.after_b(self.b(y))).clamp(min=0.0)
        return y.reshape(6, 8, 6, 2, 6, 2).amax((3, 5)).mean((2, 3)) @ self.head.weight.T + self.head.bias

    def second(self, x):
        y = F.batch_norm(
            self.a(x), None, None, self.after_a.weight, self.after_a.bias, training=True, eps=1e-5
        )
        y = F.conv2d(torch.relu(y), self.b.weight, padding=1)
        y = F.group_norm(y, 2, self.after_b.weight, self.after_b.bias, 1e-5) + x
        return self.head(torch.relu(F.max_pool2d(y, 2)).sum((2, 3)) / 36.0)
