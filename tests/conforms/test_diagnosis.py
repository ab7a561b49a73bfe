"""A failure names the mildest declaration that explains it, and none for a real fault."""

import re

import pytest

from opconform import Precision, assert_conforms
from support import judging

torch = pytest.importorskip("torch")
gpus = pytest.importorskip("imitated_gpus")


def drawn(dtype, *shapes):
    random = torch.Generator().manual_seed(0)
    return [torch.randn(shape, generator=random).to(dtype) for shape in shapes]


def advice(kernel, reference, args):
    with pytest.raises(AssertionError, match=r"^FAIL") as failure:
        assert_conforms(kernel, reference, args)
    return re.findall(r"if that is meant, pass precision=(.*)$", str(failure.value))


def wide_attention(q, k, v, scale=1.0):
    scores = q.float() @ k.float().mT * (scale * q.shape[-1] ** -0.5)
    return (scores.softmax(-1) @ v.float()).to(q.dtype)


def attention_on_tensor_cores(q, k, v):
    weights = (q.float() @ k.float().mT * q.shape[-1] ** -0.5).softmax(-1)
    return (weights.to(q.dtype).float() @ v.float()).to(q.dtype)


MATRICES, HEADS = drawn(torch.float32, (48, 128), (128, 48)), drawn(torch.bfloat16, *[(1, 2, 96, 32)] * 3)
MEANT = {
    'products="tf32"': (lambda a, b: gpus.as_tf32(a) @ gpus.as_tf32(b), torch.mm, MATRICES),
    'products="bfloat16"': (attention_on_tensor_cores, wide_attention, HEADS),
    'hardware="hopper"': (lambda x: (x * 1.4426950408889634).exp2(), torch.exp, [MATRICES[0] * 10]),
}
FAULTS = {
    "a factor": (lambda a, b: a @ b * 1.0005, torch.mm, MATRICES),
    "an offset": (lambda a, b: a @ b + 0.004, torch.mm, MATRICES),
    "a lost term": (lambda a, b: a[:, 1:] @ b[1:], torch.mm, MATRICES),
    "one row": (lambda a, b: torch.cat([gpus.as_tf32(a[:1]), a[1:]]) @ b, torch.mm, MATRICES),
    "a scale of scores": (lambda *qkv: wide_attention(*qkv, scale=1.02), wide_attention, HEADS),
    "a lost key": (lambda q, k, v: wide_attention(q, k[..., 1:, :], v[..., 1:, :]), wide_attention, HEADS),
    "an epsilon": (lambda x: (x.abs() + 1e-6).sqrt(), lambda x: x.abs().sqrt(), MATRICES[:1]),
}


@pytest.mark.parametrize("declaration", MEANT)
def test_a_shortcut_is_named_and_the_advice_works(declaration):
    assert advice(*MEANT[declaration]) == [f"Precision({declaration})"]
    name, value = declaration.replace('"', "").split("=")
    assert_conforms(*MEANT[declaration], precision=Precision(**{name: value}))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_real_fault_gets_no_advice(fault):
    assert advice(*FAULTS[fault]) == []


def test_a_case_is_diagnosed_too():
    backend = judging.kernels("MatMul", lambda a, b: gpus.as_tf32(a) @ gpus.as_tf32(b), arrays="torch")
    result = judging.result("{op: MatMul, inputs: [[32, 64], [64, 32]], backward: false}", backend)
    assert result.reason.endswith('TF32; if that is meant, pass precision=Precision(products="tf32")')
