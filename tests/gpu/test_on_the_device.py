"""The engine on the GPU, and a worker that loses it."""

from pathlib import Path

import pytest

from opconform import assert_conforms
from support.running import opconform, project, statuses  # noqa: F401 (a fixture)

torch = pytest.importorskip("torch")

READS_PAST_THE_END = """
import opconform, torch

backend = opconform.Kernels("mine", arrays="torch", device="cuda")


@backend.forward("Neg")
def neg(x):
    return -x.gather(0, torch.arange(len(x), device=x.device) + 1000 * (len(x) == 2))
"""


def test_a_device_side_assert_costs_one_check():
    Path("mine.py").write_text(READS_PAST_THE_END)
    opconform("run", "cases", "-b", "mine.py")
    assert statuses() == ["pass", "crash", "pass", "pass"]


def test_a_large_check_gets_numpys_verdict_on_the_device():
    def attention(q, k, v):
        return torch.nn.functional.scaled_dot_product_attention(q, k, v, is_causal=True)

    args = [x.bfloat16().requires_grad_() for x in torch.randn(3, 1, 4, 1024, 64)]
    on_the_device, on_the_host = (
        assert_conforms(attention, attention, args, engine=e) for e in (None, "numpy")
    )
    for got, expected in zip(on_the_device, on_the_host):
        assert got.resolution == pytest.approx(expected.resolution, rel=0.2)
