"""A device that is absent stops the run; nothing moves to the CPU unasked."""

import platform
import shutil

import pytest

from opconform import Kernels
from support.eager_frameworks import needs
from support.running import opconform

KERNELS = """
import opconform

backend = opconform.Kernels("mine", arrays="torch", device="cuda")
"""

no_gpu = pytest.mark.skipif(bool(shutil.which("nvidia-smi")), reason="this machine may have a GPU")


@pytest.mark.parametrize(
    ("backend", "message"),
    [
        pytest.param("torch:device=cuda", "there is no device cuda", marks=[needs("torch"), no_gpu]),
        pytest.param("kernels.py", "there is no device cuda", marks=[needs("torch"), no_gpu]),
        pytest.param("torch:tf32=true", "tf32=true needs device=cuda", marks=needs("torch")),
        pytest.param(
            "onnxruntime:provider=CUDAExecutionProvider",
            "ValueError: CUDAExecutionProvider is",
            marks=[needs("onnxruntime"), no_gpu],
        ),
    ],
)
def test_a_backend_that_cannot_have_its_device_is_refused(backend, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kernels.py").write_text(KERNELS)
    (tmp_path / "Neg.yaml").write_text("op: Neg\ninputs: [[3]]\n")
    done = opconform("run", "Neg.yaml", "-b", backend, "-j", 1)
    assert done.exit_code == 2
    assert message in " ".join(done.output.split())


@needs("torch")
@no_gpu
def test_tf32_is_turned_off_for_kernels_on_a_gpu(monkeypatch):
    import torch

    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", True)
    with pytest.raises(ValueError, match="there is no device"):
        Kernels("mine", arrays="torch", device="cuda")
    assert not torch.backends.cudnn.allow_tf32


def test_windows_is_refused_in_words(monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    done = opconform("run", "-b", "numpy")
    assert (done.exit_code, "WSL" in done.output) == (2, True)
