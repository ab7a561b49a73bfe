"""Samples of rows, limits, and memory, at sizes that really are cut."""

import tracemalloc

import numpy as np
import pytest

from opconform import Inconclusive, assert_conforms
from opconform.common import machine
from opconform.runner.runner import Runner
from opconform.runner.selection import Selection
from opconform.runner.settings import Settings
from support.judging import cases, kernels

X = np.random.default_rng(0).standard_normal((1500, 1024), np.float32)


def softmax(x):
    e = np.exp(x - x.max(-1, keepdims=True))
    return e / e.sum(-1, keepdims=True)


def with_row(row, value):
    def kernel(x):
        y = softmax(x)
        y[row] *= value
        return y

    return kernel


def test_the_reference_takes_no_more_memory_for_more_rows():
    def peak(x):
        tracemalloc.start()
        try:
            assert_conforms(softmax, "Softmax", (x,))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    # The result and the copies of it and of the input, where the whole reference would take 70.
    assert peak(np.tile(X, (4, 1))) - peak(X) < 6 * 3 * X.nbytes


@pytest.mark.parametrize("row", [0, 1499, 63, 64, 1472])
def test_a_sample_holds_the_first_and_last_rows_and_those_at_the_edges_of_tiles(row):
    with pytest.raises(
        AssertionError, match=rf"1,024 of 16,384 elements outside their bound\n  worst at \[{row}, "
    ):
        assert_conforms(with_row(row, 1.01), "Softmax", (X,), judge_rows=16)


def test_a_sample_says_its_share_and_misses_no_nan():
    (result,) = assert_conforms(with_row(777, 1.01), "Softmax", (X,), judge_rows=16)
    assert (
        result.judged_share == pytest.approx(16 / 1500, 0.01) and "1.1% of its elements" in result.remarks[0]
    )
    with pytest.raises(AssertionError, match=r"worst at \[777, "):
        assert_conforms(with_row(777, 1.01), "Softmax", (X,))
    with pytest.raises(AssertionError, match=r"worst at \[777, 0\]: got nan"):
        assert_conforms(with_row(777, np.nan), "Softmax", (X,), judge_rows=16)
    rightly_nan = X.copy()
    rightly_nan[[5, 1200]] = np.nan
    with pytest.raises(AssertionError, match=r"worst at \[777, 0\]: got nan"):
        assert_conforms(with_row(777, np.nan), "Softmax", (rightly_nan,), judge_rows=16)


@pytest.mark.parametrize("infinity", [np.inf, -np.inf])
def test_a_sample_misses_no_infinity(infinity):
    with pytest.raises(AssertionError, match=r"worst at \[777, 0\]: got -?inf"):
        assert_conforms(with_row(777, infinity), "Softmax", (X,), judge_rows=16)


def test_a_gradient_that_adds_up_all_rows_makes_a_sample_blind():
    torch = pytest.importorskip("torch")
    args = torch.from_numpy(X).requires_grad_(), torch.ones(1024, requires_grad=True)

    def reference(x, w):
        return x.tanh() * w

    with pytest.raises(Inconclusive, match=r"grad\(w\): it adds up rows that were not judged"):
        assert_conforms(reference, reference, args, judge_rows=16)
    with pytest.raises(AssertionError, match=r"backward\n  grad\(w\): "):
        assert_conforms(
            lambda x, w: torch.cat([reference(x[:-1], w), reference(x[-1:], w.detach())]), reference, args
        )


def run(text, backend, **settings):
    with Runner([backend], Settings(in_process=True, **settings)) as runner:
        return list(runner.run(Selection().checks(cases(text), list(runner.backends))))


def test_the_option_reaches_the_verdict_and_the_rerun_command():
    text = "{op: Softmax, inputs: [[1500, 1024]], backward: false}"
    (passed,) = run(text, kernels("Softmax", softmax), judge_rows=16)
    assert (passed.status, passed.judged_share) == ("pass", 0.0107)
    assert "--judge-rows" in Settings(judge_rows=16).arguments()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "{op: Neg, inputs: [[100000, 100000]]}",
            "needs about 149 GiB for 4 copies of its tensors, and this machine has 2",
        ),
        ("{op: Add, inputs: [[100000, 1], [100000]]}", "use fewer rows"),
        ("{op: Det, inputs: [[3000, 3000]], backward: false}", "Det cannot be computed in slices"),
    ],
)
def test_what_cannot_fit_is_refused_before_the_kernel_runs(monkeypatch, text, words):
    monkeypatch.setattr(machine, "memory", lambda: 2 << 30)
    calls = []
    found = run(text, kernels(text.split()[1].strip(","), lambda *inputs: calls.append(inputs)))[0]
    assert (found.status, calls) == ("error", []) and words in found.reason
