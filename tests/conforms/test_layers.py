"""A module against a module: the first wrong layer, and models too deep for one verdict."""

import copy

import pytest

from opconform import Inconclusive, assert_conforms
from support.verdicts import fails, passes

torch = pytest.importorskip("torch")
networks = pytest.importorskip("support.networks")
nn = torch.nn


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


class Steeper(nn.Module):
    """Right forward, with a gradient that is 30% too large."""

    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x.detach() + 1.3 * (x - x.detach()))


def blocks():
    reference = nn.Sequential(*(networks.Block(16) for _ in range(3)))
    return copy.deepcopy(reference), reference, [torch.randn(2, 8, 16, requires_grad=True)]


def test_the_message_starts_with_the_innermost_first_wrong_layer():
    kernel, reference, args = blocks()
    kernel[1].mlp[1], kernel[2].before.eps = nn.GELU("tanh"), 0.1
    message = fails(kernel, reference, args)
    assert message.splitlines()[1] == "  the first wrong layer is 1.mlp.1 (GELU), forward"


def test_backward_the_last_wrong_layer_comes_first():
    kernel, reference, args = blocks()
    for block in kernel[:2]:
        block.mlp[1] = Steeper(nn.functional.gelu)
    fails(kernel, reference, args, r"backward\n  the first wrong layer is 1.mlp.1 \(Steeper\), backward")


def test_a_fault_between_the_layers_is_their_parents():
    class NoResidual(networks.Block):
        def forward(self, x):
            return super().forward(x) - 0.1 * x

    kernel, reference, args = blocks()
    kernel[1].__class__ = NoResidual
    fails(kernel, reference, args, r"is 1 \(NoResidual\), forward, in the code between its submodules")


class Chaotic(nn.Module):
    """Each layer doubles the errors before it."""

    def __init__(self, depth=14):
        super().__init__()
        self.layers, self.gain = nn.ModuleList(nn.Linear(32, 32) for _ in range(depth)), 3.0
        for layer in self.layers:
            nn.init.orthogonal_(layer.weight)

    def forward(self, x):
        for layer in self.layers:
            x = (self.gain * layer(x)).sin()
        return x


def chaotic():
    reference = Chaotic().bfloat16()
    return copy.deepcopy(reference), reference, [torch.randn(32, 32).bfloat16()]


def test_a_deep_16_bit_model_whose_layers_all_pass_is_not_weak():
    kernel, reference, args = chaotic()
    with pytest.raises(Inconclusive):
        assert_conforms(lambda x: kernel(x), reference, args)
    results = passes(kernel, reference, args)
    assert [any("judged in 14 layers" in remark for remark in each.remarks) for each in results] == [
        True,
        True,
    ]


@pytest.mark.parametrize("fault", ["a layer", "between them", "a layer that is left out"])
def test_nothing_hides_in_it(fault):
    kernel, reference, args = chaotic()
    if fault == "a layer":
        kernel.layers[9].forward = lambda x, layer=kernel.layers[9]: x @ layer.weight.T + 0 * layer.bias
    elif fault == "between them":
        kernel.gain = 3.2
    else:
        del kernel.layers[-1]
    words = "layers.9" if fault == "a layer" else "the model itself"
    fails(kernel, reference, args, f"the first wrong layer is {words} ", backward=False)
