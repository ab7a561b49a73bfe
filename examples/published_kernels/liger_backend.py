"""Two of Liger's kernels with their contracts, for the built-in cases.

opconform run -b liger_backend.py --known known.yaml --op RMSNormalization --op SoftmaxCrossEntropyLoss

On a CPU, add `-k "not shared/ or masks"`, which leaves out the long axes.
"""

import torch

from opconform import Kernels, Unsupported

if not torch.cuda.is_available():
    import triton_on_cpu  # noqa: F401

from liger_kernel.transformers import functional as liger

DTYPES = ["float32", "bfloat16"]
ON_GPU = torch.cuda.is_available()
# Under Triton's interpreter the variants take hours. test_liger.py has the fault that they find.
backend = Kernels("liger", arrays="torch", device="cuda" if ON_GPU else "cpu", thorough=ON_GPU)


@backend.forward("RMSNormalization", DTYPES, autograd=True, may_modify=["upstream"])
def rms_norm(x, scale, *, epsilon):
    if scale.shape != x.shape[-1:] or scale.dtype != x.dtype or not x.numel():
        raise Unsupported("it takes rows, and one scale of their dtype for each column")
    return liger.liger_rms_norm(x, scale, epsilon)


@backend.forward(
    "SoftmaxCrossEntropyLoss",
    DTYPES,
    autograd=True,
    may_modify=["scores"],
    output_dtypes={"output": "float32"},
)
def cross_entropy(scores, labels, *, reduction, ignore_index):
    if scores.ndim != 2 or not scores.numel():
        raise Unsupported("it takes a matrix of scores")
    ignored = -100 if ignore_index is None else ignore_index
    return liger.liger_cross_entropy(
        scores, labels, None, None, ignored, None, reduction, loss_dtype=torch.float32
    )
