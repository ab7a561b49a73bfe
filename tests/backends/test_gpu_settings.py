"""torch's settings for a GPU's arithmetic, which can be read and set without one."""

import subprocess
import sys

import pytest

from opconform import Precision
from opconform.conventions import hardware_of_cuda

torch = pytest.importorskip("torch")
gpus = pytest.importorskip("opconform_torch.gpus")

# In a process of its own, since the settings cannot all be put back.
ALLOWED = """
import torch
from torch._subclasses import FakeTensorMode
from opconform_torch import gpus

{setting}
for step in "mm float32", "convolution float32", "lstm float32", "mm float16", "mm bfloat16":
    with FakeTensorMode():
        x = torch.empty(1, dtype=getattr(torch, step.split()[1]), device="cuda")
    print(gpus.allowed(step.split()[0], [x], {{}}), end="|")
"""
TF32, SPLIT = "products=tf32", "partial_sums=float16|partial_sums=bfloat16"


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("", f"|{TF32}|{TF32}|{SPLIT}|"),
        ("torch.set_float32_matmul_precision('high')", f"{TF32}|{TF32}|{TF32}|{SPLIT}|"),
        ("torch.backends.fp32_precision = 'tf32'; gpus.allow_only(tf32=False)", "|||||"),
    ],
    ids=["by default", "as people ask for TF32", "in an adapter"],
)
def test_what_torch_allows_on_cuda(setting, expected):
    script = ALLOWED.format(setting=setting)
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == expected


def test_nothing_is_allowed_on_a_cpu():
    assert gpus.allowed("convolution", [torch.empty(1)], {}) == Precision()


def test_a_compute_capability_names_its_hardware():
    capabilities = (8, 0), (8, 6), (8, 9), (9, 0), (10, 0), (12, 0)
    found = " ".join(hardware_of_cuda(*each) for each in capabilities)
    assert found == "ampere ampere ada hopper blackwell blackwell"
