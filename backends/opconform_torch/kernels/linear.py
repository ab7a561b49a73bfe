from collections.abc import Container

import torch
from torch import Tensor

from opconform import Kernel, Unsupported
from opconform.conventions import composed


def gemm(
    a: Tensor, b: Tensor, c: Tensor | None, *, alpha: float, beta: float, transA: int, transB: int
) -> Tensor:
    if a.ndim != 2:
        raise Unsupported("torch's addmm takes only matrices")
    a, b = a.t() if transA else a, b.t() if transB else b
    if c is None:
        return torch.mm(a, b) if alpha == 1 else torch.addmm(a.new_zeros(()), a, b, beta=0, alpha=alpha)
    return torch.addmm(c, a, b, beta=beta, alpha=alpha)


def fused_linear_param_grad_add(
    x: Tensor,
    dy: Tensor,
    dweight: Tensor | None,
    dbias: Tensor | None,
    *,
    has_bias: bool,
    multi_precision: bool,
    into: Container[int],
) -> tuple[Tensor, Tensor | None]:
    if multi_precision and x.element_size() == 2:
        x, dy = x.float(), dy.float()
    x, dy = (torch.atleast_2d(t).flatten(0, -2) for t in (x, dy))
    if dweight is None:
        dweight = torch.mm(x.t(), dy)
    else:
        dweight = dweight.addmm_(x.t(), dy) if 0 in into else dweight.addmm(x.t(), dy)
    if not has_bias:
        return dweight, None
    if dbias is None:
        return dweight, dy.sum(0)
    return dweight, dbias.add_(dy.sum(0)) if 1 in into else dbias + dy.sum(0)


# torch has no BiasAdd or BiasAddGrad, so those run decomposed.
KERNELS: dict[str, Kernel] = {
    "Det": torch.linalg.det,
    "Einsum": lambda *operands, equation: torch.einsum(equation, *operands),
    "FusedLinearParamGradAdd": composed(fused_linear_param_grad_add),
    "Gemm": gemm,
    "MatMul": torch.matmul,
}
