"""transformers' top-k, top-p and min-p sampling, against samplers that use other random numbers."""

from functools import partial

import pytest
import torch
from transformers import MinPLogitsWarper, TopKLogitsWarper, TopPLogitsWarper

from opconform import assert_conforms

VOCABULARY = 32_000


def sampled(warper, logits):
    return torch.multinomial(warper(None, logits.float()).softmax(-1), 1)


def gumbel_top_k(logits, k=50, temperature=1.0):
    best, tokens = logits.float().topk(k)
    noise = -torch.empty_like(best).exponential_().log()
    return tokens.gather(1, (best / temperature + noise).argmax(1, keepdim=True))


def rejection_top_p(logits, p=0.9):
    """It sorts nothing. A token is taken once the likelier ones have less than p between them."""
    odds = logits.float().softmax(-1)
    ends = odds.cumsum(1)
    tokens = torch.full((len(odds), 1), -1)
    while (rows := (tokens[:, 0] < 0).nonzero()[:, 0]).numel():
        tried = torch.searchsorted(ends[rows], torch.rand(len(rows), 1) * ends[rows, -1:])
        likelier = odds[rows].where(odds[rows] > odds[rows].gather(1, tried), 0).sum(1, keepdim=True)
        tokens[rows] = tried.where(likelier < p, -1)
    return tokens


def inverse_min_p(logits, least=0.05, shares_its_number=False):
    odds = (logits.float() - logits.amax(1, keepdim=True)).exp()
    ends = odds.where(odds >= least, 0).cumsum(1)
    return torch.searchsorted(
        ends, torch.rand(1 if shares_its_number else len(ends), 1) * ends[:, -1:], right=True
    )


SAMPLERS = {
    "top-k": (TopKLogitsWarper(50), gumbel_top_k),
    "top-p": (TopPLogitsWarper(0.9), rejection_top_p),
    "min-p": (MinPLogitsWarper(0.05), inverse_min_p),
}


def logits(dtype=torch.float32):
    return ((3 * torch.randn(16, VOCABULARY)).to(dtype),)


@pytest.mark.parametrize("name", SAMPLERS)
def test_right(name, seed):
    """In bfloat16, dozens of tokens are tied at the edge of the support."""
    warper, kernel = SAMPLERS[name]
    assert_conforms(kernel, partial(sampled, warper), logits(torch.bfloat16 if seed % 2 else torch.float32))


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
@pytest.mark.parametrize(
    ("name", "fault", "message"),
    [
        ("top-k", {"k": 64}, "outside the support"),
        ("top-k", {"k": 40}, "the least likely tokens"),
        ("top-k", {"temperature": 1.25}, "tokens.* expected"),
        ("top-p", {"p": 0.92}, "outside the support"),
        ("top-p", {"p": 0.87}, r"the least likely tokens.* 0 of"),
        ("min-p", {"least": 0.04}, "outside the support"),
        ("min-p", {"shares_its_number": True}, "correlation"),
    ],
)
def test_faulty(name, fault, message, dtype):
    warper, kernel = SAMPLERS[name]
    with pytest.raises(AssertionError, match=message):
        assert_conforms(partial(kernel, **fault), partial(sampled, warper), logits(dtype))
