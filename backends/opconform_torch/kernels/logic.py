import torch

from opconform import Kernel, Unsupported

_SHIFTS = {"LEFT": torch.bitwise_left_shift, "RIGHT": torch.bitwise_right_shift}
_INFINITIES = {(1, 1): torch.isinf, (1, 0): torch.isneginf, (0, 1): torch.isposinf}


def bit_shift(x: torch.Tensor, places: torch.Tensor, *, direction: str) -> torch.Tensor:
    if direction not in _SHIFTS:
        raise Unsupported("torch has a function for each direction, and no attribute")
    return _SHIFTS[direction](x, places)


def is_inf(x: torch.Tensor, *, detect_negative: int, detect_positive: int) -> torch.Tensor:
    if (detect_negative, detect_positive) not in _INFINITIES:
        raise Unsupported("torch detects one infinity or both")
    return _INFINITIES[detect_negative, detect_positive](x)


KERNELS: dict[str, Kernel] = {
    "And": torch.logical_and,
    "BitShift": bit_shift,
    "BitwiseAnd": torch.bitwise_and,
    "BitwiseNot": torch.bitwise_not,
    "BitwiseOr": torch.bitwise_or,
    "BitwiseXor": torch.bitwise_xor,
    "Equal": torch.eq,
    "Greater": torch.gt,
    "GreaterOrEqual": torch.ge,
    "IsInf": is_inf,
    "IsNaN": torch.isnan,
    "Less": torch.lt,
    "LessOrEqual": torch.le,
    "Not": torch.logical_not,
    "Or": torch.logical_or,
    "Where": torch.where,
    "Xor": torch.logical_xor,
}
