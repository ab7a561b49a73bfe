"""The normalisations' bounds accept the sound ways to take a variance, and reject the unsound."""

from pathlib import Path

import numpy as np
import pytest

from opconform.casefile.load import load_text
from opconform.check.answers import Answers
from opconform.check.programs import Drawn
from opconform.common.graph import BACKWARD, FORWARD
from opconform.verdict.tally import compare


def trial_of(text):
    (case,) = load_text(text, Path("inline.yaml"), "inline.yaml")
    return Answers(Drawn(case))


def in_order_mean(x):
    return np.cumsum(x, -1, dtype=np.float32)[:, -1] / np.float32(x.shape[-1])


def two_pass(x):
    mean = in_order_mean(x)
    return mean, in_order_mean(np.square(x - mean[:, None]))


def welford(x):
    mean, squares = np.zeros((2, len(x)), np.float32)
    for count, column in enumerate(x.T, 1):
        step = column - mean
        mean = mean + step / count
        squares = squares + step * (column - mean)
    return mean, squares / x.shape[-1]


def difference_of_squares(x):
    mean = x.mean(-1)
    return mean, np.maximum(np.square(x).mean(-1) - np.square(mean), 0)


def layer_problem(moments, length, values):
    trial = trial_of(
        f"op: LayerNormalization\ninputs: {{X: {{shape: [4, {length}], {values}}}, Scale: [{length}]}}"
    )
    x = trial.drawn.inputs["X"]
    mean, variance = moments(x)
    y = (x - mean[:, None]) / np.sqrt(variance + np.float32(1e-5))[:, None] * trial.drawn.inputs["Scale"]
    return compare(y, trial.to(FORWARD).tensors["Y"]).problem


@pytest.mark.parametrize("moments", [two_pass, welford])
@pytest.mark.parametrize("length", [3, 32, 4096])
@pytest.mark.parametrize(
    "values", ["normal: [0, 1]", "normal: [1000, 1]", "normal: [1000, 1], sorted: true", "values: [0.1]"]
)
def test_sound_variances_pass(moments, length, values):
    assert not layer_problem(moments, length, values)


@pytest.mark.parametrize("length", [8, 65, 256])
def test_a_variance_that_cancels_fails(length):
    assert not layer_problem(difference_of_squares, length, "normal: [0, 1]")
    assert layer_problem(difference_of_squares, length, "normal: [1000, 1]")


@pytest.mark.parametrize("direction", [FORWARD, BACKWARD])
@pytest.mark.parametrize(
    ("op", "inputs"),
    [
        ("Softmax", "[[2, 4096]]"),
        ("LogSoftmax", "[[2, 4096]]"),
        ("LayerNormalization", "[[2, 4096], [4096], [4096]]"),
        ("LayerNormalization", "[[4096, 16], [16], [16]]"),
        ("RMSNormalization", "[[2, 4096], [4096]]"),
        ("InstanceNormalization", "[[1, 8, 4096], [8], [8]]"),
        ("SoftmaxCrossEntropyLoss, attrs: {reduction: none}", "[[8, 4096], [8]]"),
    ],
)
def test_float16_accuracy_fails_in_float32_on_long_rows(op, inputs, direction):
    answer = trial_of(f"{{op: {op}, inputs: {inputs}}}").to(direction)
    for name, expected in answer.tensors.items():
        fraction, exponent = np.frexp(expected.value)
        eleven_bits = np.ldexp(np.round(fraction * 2**11), exponent - 11)
        assert compare(eleven_bits.astype(np.float32), expected).problem, name
