import importlib.util
import os
from pathlib import Path

import pytest
import torch

if not torch.cuda.is_available():
    import triton_on_cpu  # noqa: F401


@pytest.fixture(params=["float32", "bfloat16"])
def randn(request):
    """Draws tensors that require gradients, in each dtype in turn."""
    torch.manual_seed(int(os.environ.get("SEED", 0)))
    torch.set_default_device("cuda" if torch.cuda.is_available() else "cpu")

    def draw(*shape, scale=1.0):
        return (scale * torch.randn(shape)).to(getattr(torch, request.param)).requires_grad_()

    return draw


@pytest.fixture
def with_bug(tmp_path):
    """Imports a copy of a library's module in which one piece of text is replaced."""

    def planted(module, right, wrong):
        source = Path(importlib.util.find_spec(module).origin).read_text()
        assert right in source
        (path := tmp_path / "planted.py").write_text(source.replace(right, wrong))
        spec = importlib.util.spec_from_file_location(module, path)
        spec.loader.exec_module(copy := importlib.util.module_from_spec(spec))
        return copy

    return planted
