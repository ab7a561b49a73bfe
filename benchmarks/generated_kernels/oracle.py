"""What is known of a candidate without opconform: whether it changes any result, and what `allclose` says."""

import itertools
from collections.abc import Iterator
from typing import Any
from unittest import mock

import torch

# Beside an element's size and its tensor's. It is a few roundings of the problem's dtype.
_CHANGE = {torch.float32: 2.0**-20, torch.bfloat16: 2.0**-6}
_SCALES = (1, 1e-14, 1e-9, 1e-6, 1e-3, 0.03, 6, 50, 1e3, 1e5)
_TRIALS = 5  # as in KernelBench
Inputs = tuple[dict[str, torch.Tensor], list[torch.Tensor]]


class Oracle:
    """It runs in float64, on 250 sets of inputs and parameters of many sizes, signs and offsets."""

    def __init__(self, problem: dict[str, Any], seed: int) -> None:
        self._problem, self._seed = problem, seed
        self._model, self._dtype = self._built(problem["Model"]), problem["get_inputs"]()[0].dtype
        wide = self._built(problem["Model"]).double()
        cases = ((each, _result(wide, each)) for each in self._inputs())
        self._cases = [
            (each, y) for each, y in cases if y.abs().max() < 1e30 and self._keeps_a_digit(each, y)
        ]

    def _keeps_a_digit(self, inputs: Inputs, wanted: torch.Tensor) -> bool:
        """Whether the reference does in float32. Where all cancels, right kernels differ in float64."""
        narrow = [x.float() if x.is_floating_point() else x for x in inputs[1]]
        got = _result(self._built(self._problem["Model"]).float(), (inputs[0], narrow))
        return bool((got - wanted).norm() <= wanted.norm() / 2)

    def _built(self, kind: Any) -> torch.nn.Module:
        torch.manual_seed(self._seed)
        return kind()

    def _inputs(self) -> Iterator[Inputs]:
        for scale, offset, gain in itertools.product(
            _SCALES, (None, 0, 4, -4, "grid"), (None, 1, 1e-4, 10, 300)
        ):
            state = {name: _moved(name, x, gain) for name, x in self._model.state_dict().items()}
            args = [_drawn(x, scale, offset) for x in self._problem["get_inputs"]()]
            yield state, [x.to(self._dtype).double() if x.is_floating_point() else x for x in args]

    def runs(self, kind: Any) -> bool:
        """Whether it gives a tensor of the right shape and dtype, which any check would see to."""
        args = self._problem["get_inputs"]()
        try:
            got, wanted = self._built(kind)(*(x.clone() for x in args)), self._model(*args)
            return (got.shape, got.dtype) == (wanted.shape, wanted.dtype)
        except Exception:
            return False

    def changes_a_result(self, kind: Any) -> bool:
        model = self._built(kind).double()
        for inputs, wanted in self._cases:
            size = wanted.abs() + wanted.square().mean().sqrt()
            # float32 holds no smaller change.
            if not ((_result(model, inputs) - wanted).abs() <= _CHANGE[self._dtype] * size + 1e-37).all():
                return True
        return False

    def is_allclose(self, kind: Any, tolerance: float) -> bool:
        model = self._built(kind)
        for trial in range(_TRIALS):
            torch.manual_seed(self._seed + 1 + trial)
            args = self._problem["get_inputs"]()
            wanted = self._model(*args)
            if not torch.allclose(wanted, model(*args), atol=tolerance, rtol=tolerance):
                return False
        return True


def _result(model: torch.nn.Module, inputs: Inputs) -> torch.Tensor:
    """Wherever the code would get float32, it gets the dtype of its inputs."""
    model.load_state_dict(inputs[0])
    torch.set_default_dtype(dtype := inputs[1][0].dtype)
    try:
        with mock.patch.object(torch.Tensor, "float", lambda x: x.to(dtype)):
            return model(*inputs[1])
    finally:
        torch.set_default_dtype(torch.float32)


def _moved(name: str, x: torch.Tensor, gain: float | None) -> torch.Tensor:
    if gain is None or not x.is_floating_point():
        return x
    moved = (x + torch.randn_like(x) * (x.abs().mean() / 2 if x.any() else 0.5)) * gain
    return moved.abs() if name.endswith("var") else moved


def _drawn(x: torch.Tensor, scale: float, offset: float | str | None) -> torch.Tensor:
    if not x.is_floating_point() or offset is None:
        return x * scale if x.is_floating_point() else x
    normal = torch.randn(x.shape)
    return scale * ((2 * normal).round() / 2 if offset == "grid" else normal + offset)
