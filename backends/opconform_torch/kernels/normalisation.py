import torch

from opconform import Kernel

KERNELS: dict[str, Kernel] = {"Softmax": lambda x, *, axis: torch.softmax(x, axis)}
