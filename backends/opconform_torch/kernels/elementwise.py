import functools

import torch

from opconform import Kernel, dtypes


def torch_dtype(onnx_code: int) -> torch.dtype:
    return getattr(torch, dtypes.BY_ONNX_CODE[onnx_code])


KERNELS: dict[str, Kernel] = {
    "Abs": torch.abs,
    "Add": torch.add,
    "Cast": lambda x, *, to: x.to(torch_dtype(to)),
    "Div": lambda a, b: torch.div(a, b, rounding_mode=None if a.is_floating_point() else "trunc"),
    "Exp": torch.exp,
    "Log": torch.log,
    "Mul": torch.mul,
    "Neg": torch.neg,
    "Sign": torch.sign,
    "Sqrt": torch.sqrt,
    "Sub": torch.sub,
    "Sum": lambda *terms: functools.reduce(torch.add, terms),
}

IN_PLACE: dict[str, Kernel] = {
    "Add": lambda a, b, *, into: torch.add(a, b, out=(a, b)[into[0]]),
    "Mul": lambda a, b, *, into: torch.mul(a, b, out=(a, b)[into[0]]),
    "Sub": lambda a, b, *, into: torch.sub(a, b, out=(a, b)[into[0]]),
}
