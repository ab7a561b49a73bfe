"""Small networks of the usual kinds, each with a batch."""

import torch
import torch.nn.functional as F
from torch import nn


class Block(nn.Module):
    def __init__(self, width=32):
        super().__init__()
        self.before, self.between = nn.LayerNorm(width), nn.RMSNorm(width)
        self.qkv, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.mlp = nn.Sequential(nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width))

    def forward(self, x):
        q, k, v = self.qkv(self.before(x)).unflatten(-1, (3, 2, -1)).permute(2, 0, 3, 1, 4)
        x = x + self.out(F.scaled_dot_product_attention(q, k, v, is_causal=True).transpose(1, 2).flatten(2))
        return x + self.mlp(self.between(x))


class Mixed(nn.Module):
    """Convolutions, then attention with a learned query, then a loss."""

    def __init__(self):
        super().__init__()
        norm, pool = nn.BatchNorm2d(32), nn.MaxPool2d(2)
        self.stem = nn.Sequential(nn.Conv2d(3, 32, 3), norm, nn.ReLU(inplace=True), pool, nn.Dropout(0.1))
        self.places, self.block = nn.Embedding(25, 32), Block()
        self.weigh, self.head = nn.Softmax(1), nn.Sequential(nn.SiLU(), nn.Linear(32, 10))

    def forward(self, images, labels, checkpoints=False):
        x = self.stem(images).flatten(2).mT + self.places(torch.arange(25))
        x = (
            torch.utils.checkpoint.checkpoint(self.block, x, use_reentrant=False)
            if checkpoints
            else self.block(x)
        )
        return F.cross_entropy(self.head((self.weigh(x) * x).sum(1)), labels)


def mixed():
    torch.manual_seed(0)
    return Mixed(), (torch.randn(4, 3, 12, 12), torch.randint(10, (4,)))
