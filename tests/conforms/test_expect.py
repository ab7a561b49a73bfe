"""`expect`: one answer for many kernels, with the verdicts of `assert_conforms`."""

import copy

import pytest

from opconform import assert_conforms, expect

torch = pytest.importorskip("torch")
F = torch.nn.functional


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def is_right(results):
    return not any(result.unexpected for result in results)


def is_asserted(kernel, reference, args):
    try:
        return is_right(assert_conforms(kernel, reference, args))
    except AssertionError:
        return False


def test_the_reference_runs_once_on_the_arguments_as_they_were(capsys):
    x = torch.randn(8, 9, requires_grad=True)

    def reference(x):
        print("called")
        return x.softmax(-1)

    expectation = expect(reference, [x])
    assert [result.direction for result in expectation.judge(lambda x: x.softmax(-1))] == [
        "forward",
        "backward",
    ]
    x.detach().zero_()
    assert "called" in capsys.readouterr().out
    assert is_right(expectation.judge(lambda x: x.log_softmax(-1).exp())) and not capsys.readouterr().out
    assert not is_right(expectation.judge(lambda x: x * 0 + 1 / 9))


def test_failures_and_exceptions_are_results_and_spoil_no_later_candidate():
    def out_of_resources(x):
        raise RuntimeError("out of shared memory")

    expectation = expect(torch.exp, [torch.randn(8, 9)])
    (refused,), (changing,) = map(expectation.judge, (out_of_resources, torch.exp_))
    assert (refused.status, refused.symptom) == (
        "fail",
        "rejected",
    ) and "out of shared memory" in refused.reason
    assert "was modified" in changing.reason and is_right(expectation.judge(torch.exp_, may_modify=[0]))
    assert is_right(expectation.judge(torch.exp, thorough=True, promises="deterministic"))


@pytest.mark.parametrize("size", [7, 300, 5000, 200_000])
def test_a_candidate_that_writes_nothing_does_not_inherit_the_last_ones_result(size):
    expectation = expect(torch.exp, [torch.randn(size)])
    for _ in range(10):
        assert is_right(expectation.judge(lambda x: x.exp().clone()))
        assert not is_right(expectation.judge(torch.empty_like))


def attention(q):
    return F.scaled_dot_product_attention(q, q.flip(-1), q.flip(-2), is_causal=True)


@pytest.mark.parametrize("dtype", [torch.float64, torch.float32, torch.bfloat16])
@pytest.mark.parametrize(
    "reference", [torch.tanh, attention, lambda x: x.relu().log()], ids=["bounds", "twins", "inf"]
)
def test_the_verdict_is_that_of_assert_conforms_on_both_sides_of_each_limit(reference, dtype):
    args = [torch.randn(2, 64, 32).to(dtype)]
    expectation, exact, eps = expect(reference, args), reference(args[0].double()), torch.finfo(dtype).eps
    noise, row, one = torch.randn(exact.shape), torch.zeros(exact.shape), torch.zeros(exact.shape)
    row[1, 32:], one[1, 5, 7] = 1, 16
    verdicts = set()
    for pattern in (noise, row, one, 1 + 0 * one):
        for roundings in (0.3, 1, 3, 10, 100):
            got = (exact * (1 + roundings * eps * pattern.double())).to(dtype)
            verdict = is_right(expectation.judge(lambda x: got.clone()))  # noqa: B023
            assert verdict == is_asserted(lambda x: got.clone(), reference, args)  # noqa: B023
            verdicts.add(verdict)
    assert verdicts == {True, False}


def test_truncation_and_a_stray_nan_fail_there_too():
    args = [torch.randn(64, 64).bfloat16()]
    expectation = expect(torch.exp, args)
    truncated = expectation.judge(
        lambda x: (x.float().exp().view(torch.int32) & -65536).view(torch.float32).bfloat16()
    )
    assert not is_right(truncated)
    assert not is_right(expectation.judge(lambda x: x.exp().where(x != x[5, 5], torch.nan)))


def test_each_candidate_draws_as_the_reference_did_and_the_generator_is_left_alone():
    expectation = expect(lambda x: x + torch.randn_like(x), [torch.randn(64, 64)])
    torch.manual_seed(5)
    before = torch.get_rng_state()
    assert is_right(expectation.judge(lambda x: torch.randn_like(x) + x))
    assert torch.equal(before, torch.get_rng_state())


def test_a_reference_in_a_wider_dtype_and_an_operator_with_several_outputs():
    kernel = torch.nn.Linear(16, 8).bfloat16()
    wide = copy.deepcopy(kernel).float()
    assert is_right(
        expect(lambda x: wide(x.float()).bfloat16(), [torch.randn(8, 16).bfloat16()]).judge(kernel)
    )
    top = expect("TopK", [torch.randn(8, 9), [3]])
    assert is_right(top.judge(lambda x, k: tuple(x.topk(3))))
    assert not is_right(top.judge(lambda x, k: (x.topk(3)[0], x.topk(3)[1].flip(-1))))
