"""Liger's Triton kernels, each against the plain torch code that it replaces."""

import pytest
import torch
import torch.nn.functional as F
from liger_kernel.transformers import functional as liger

from opconform import assert_conforms


def rms_norm(x, weight, eps):
    wide = x.float()
    return weight * (wide * torch.rsqrt(wide.pow(2).mean(-1, keepdim=True) + eps)).to(x.dtype)


def swiglu(gate, up):
    return F.silu(gate) * up


def rope(q, k, cos, sin):
    def rotated(x):
        first, second = x.chunk(2, -1)
        return x * cos[:, None] + torch.cat([-second, first], -1) * sin[:, None]

    return rotated(q), rotated(k)


def linear_cross_entropy(x, weight, labels):
    return F.cross_entropy((x @ weight.T).float(), labels)


def rope_arguments(randn):
    q, k = randn(2, 4, 19, 32), randn(2, 2, 19, 32)
    angles = torch.outer(torch.arange(19.0), 10_000 ** -torch.linspace(0, 1, 16)).repeat(1, 2)[None]
    return q, k, angles.cos().to(q.dtype), angles.sin().to(q.dtype)


def labels(count, classes):
    drawn = torch.randint(classes, (count,))
    drawn[::5] = -100  # ignored
    return drawn


def test_rms_norm(randn):
    assert_conforms(
        liger.liger_rms_norm, rms_norm, (randn(33, 1000), randn(1000), 1e-6), may_modify=["upstream"]
    )


def test_swiglu(randn):
    assert_conforms(liger.liger_swiglu, swiglu, (randn(33, 1000), randn(33, 1000)), may_modify=["gate", "up"])


def test_rope(randn):
    assert_conforms(liger.liger_rope, rope, rope_arguments(randn))


def test_cross_entropy(randn):
    assert_conforms(
        liger.liger_cross_entropy, F.cross_entropy, (randn(33, 1000), labels(33, 1000)), may_modify=[0]
    )


@pytest.mark.xfail(strict=True, reason="for logits that are not contiguous, its gradient is the logits")
def test_cross_entropy_in_other_layouts(randn):
    args = randn(9, 100), labels(9, 100)
    # Triton's interpreter would take minutes over the 65,537 rows that are among the other sizes.
    assert_conforms(
        liger.liger_cross_entropy,
        F.cross_entropy,
        args,
        may_modify=[0],
        thorough=True,
        requires="given_sizes",
    )


def test_fused_linear_cross_entropy(randn):
    args = randn(33, 64), randn(301, 64, scale=0.1), labels(33, 301)
    assert_conforms(liger.liger_fused_linear_cross_entropy, linear_cross_entropy, args)


def test_rms_norm_whose_gradient_divides_by_the_block_size(randn, with_bug):
    module = with_bug("liger_kernel.ops.rms_norm", "(-(1 / n_cols)", "(-(1 / BLOCK_SIZE)")
    with pytest.raises(AssertionError, match=r"backward\n  grad\(x\): ") as failure:
        args = randn(33, 600), randn(600), 1e-6
        assert_conforms(module.LigerRMSNormFunction.apply, rms_norm, args, may_modify=["upstream"])
    assert "grad(weight)" not in str(failure.value)


def test_swiglu_that_masks_one_column_too_many(randn, with_bug):
    module = with_bug("liger_kernel.ops.swiglu", "col_offsets < n_cols", "col_offsets < n_cols - 1")
    with pytest.raises(AssertionError, match="in the last column"):
        args = randn(33, 1000), randn(33, 1000)
        assert_conforms(module.LigerSiLUMulFunction.apply, swiglu, args, may_modify=["gate", "up"])


def test_rope_whose_gradient_turns_half_of_the_keys_forward(randn, with_bug):
    module = with_bug(
        "liger_kernel.ops.rope", "k_tile_2 * cos_row - k_tile_1", "k_tile_2 * cos_row + k_tile_1"
    )
    with pytest.raises(AssertionError, match=r"(?s)backward\n  grad\(k\): .* in the last 16 columns"):
        assert_conforms(module.LigerRopeFunction.apply, rope, rope_arguments(randn))


def test_cross_entropy_that_averages_over_ignored_rows_too(randn, with_bug):
    module = with_bug("liger_kernel.ops.cross_entropy", "target_mask.sum().item()", "n_rows")
    with pytest.raises(
        AssertionError, match=r"grad\(input\): .*21(.\d)?% too small|0\.78\d* times the expected"
    ):
        args = randn(33, 1000), labels(33, 1000)
        assert_conforms(
            lambda x, y: module.LigerCrossEntropyFunction.apply(x, y, None),
            F.cross_entropy,
            args,
            may_modify=[0],
        )


def test_fused_linear_cross_entropy_that_keeps_only_the_last_chunks_gradient(randn, with_bug):
    module = with_bug(
        "liger_kernel.ops.fused_linear_cross_entropy", "grad_weight += torch", "grad_weight[:] = torch"
    )
    with pytest.raises(AssertionError, match=r"backward\n  grad\(weight\): "):
        args = randn(33, 64), randn(301, 64, scale=0.1), labels(33, 301)
        assert_conforms(module.LigerFusedLinearCrossEntropyFunction.apply, linear_cross_entropy, args)
