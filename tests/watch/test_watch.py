"""`watch`: silent on right kernels, and exact about faults that are planted in torch's own."""

import contextlib
import shlex
import warnings

import pytest

from opconform import Inconclusive, watch
from support.models import command

torch = pytest.importorskip("torch")
networks = pytest.importorskip("support.networks")
F, aten = torch.nn.functional, torch.ops.aten


def trained(block, autocast, steps=2):
    model, batch = networks.mixed()
    optimiser = torch.optim.AdamW(model.parameters(), foreach=autocast)
    with block as watched:
        for _ in range(steps):
            optimiser.zero_grad()
            with torch.autocast("cpu", enabled=autocast):
                loss = model(*batch, checkpoints=True) + model(*batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimiser.step()
    return watched, [
        loss,
        *(p.grad for p in model.parameters()),
        *model.state_dict().values(),
        torch.get_rng_state(),
    ]


@pytest.mark.parametrize("autocast", [False, True])
def test_training_is_judged_in_silence_and_is_not_changed(autocast):
    (watched, ours), (_, plain) = trained(watch(), autocast), trained(contextlib.nullcontext(), autocast)
    assert all(map(torch.equal, ours, plain)) and watched.judged_share > 0.99
    seen = {(result.op, result.direction, result.nodes) for result in watched.results}
    assert ("aten.convolution_backward", "backward", ("stem.0",)) in seen
    assert ("aten.gelu_backward", "backward", ("block.mlp.1",)) in seen


class Faulty(torch.utils._python_dispatch.TorchDispatchMode):
    """Below the watch, as a device's kernel is."""

    def __init__(self, name, place, change):
        super().__init__()
        self.name, self.place, self.change = name, place, change

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        returned = func(*args, **kwargs or {})
        if func.overloadpacket.__name__ == self.name:
            y = returned if self.place is None else returned[self.place]
            y.copy_(self.change(y))
        return returned


def one_percent(y):
    return y * 1.01


def last_lost(y):
    return y.index_fill(-1, torch.tensor(-1), 0)


FAULTS = [
    ("_softmax", None, one_percent, "weigh"),
    ("convolution", None, last_lost, "stem.0"),
    ("native_layer_norm", 2, one_percent, "block.before"),
    ("_scaled_dot_product_flash_attention_for_cpu", 0, lambda y: y.half().float(), "block"),
    ("max_pool2d_with_indices", 1, lambda y: y - y % 2, "stem.3"),
    ("bernoulli_", None, lambda y: y * y.roll(1), "stem.4"),
    ("convolution_backward", 1, lambda y: y.flip(-1), "stem.0"),
    ("native_batch_norm_backward", 0, one_percent, "stem.1"),
    ("_scaled_dot_product_flash_attention_for_cpu_backward", 1, one_percent, "block"),
    ("_softmax_backward_data", None, last_lost, "weigh"),
    ("embedding_dense_backward", None, lambda y: y.roll(1, 0), "places"),
    ("silu_backward", None, lambda y: y.bfloat16().float(), "head.0"),
]


@pytest.mark.parametrize(("name", "place", "change", "path"), FAULTS, ids=[fault[0] for fault in FAULTS])
def test_a_planted_fault_is_named_and_no_later_call_is_blamed(name, place, change, path):
    model, batch = networks.mixed()
    with pytest.raises(AssertionError, match=f"aten.{name} in {path}, on"), Faulty(name, place, change):  # noqa: SIM117
        with watch() as watched:
            model(*batch).backward()
    direction = "backward" if "backward" in name else "forward"
    wrong = {(result.op, result.nodes, result.direction) for result in watched.results if result.unexpected}
    assert wrong == {(f"aten.{name}", (path,), direction)}


def test_a_kernel_that_is_registered_for_the_device_is_not_its_own_reference(tmp_path, monkeypatch):
    def softmax(x, dim, half_to_float):
        return (e := (x - x.amax(dim, keepdim=True)).exp()) / (e.sum(dim, keepdim=True) + 1e-3)

    monkeypatch.chdir(tmp_path)
    with torch.library._scoped_library("aten", "IMPL") as library, warnings.catch_warnings(action="ignore"):
        library.impl("_softmax", softmax, "CPU")
        with pytest.raises(AssertionError, match=r"aten\._softmax"), watch(save="wrong") as watched:
            torch.randn(8, 32).softmax(-1).sum()
        (failure,) = (result for result in watched.results if result.unexpected)
        assert command(*shlex.split(failure.rerun)[1:], "--in-process").exit_code == 1
    assert command(*shlex.split(failure.rerun)[1:], "--in-process").exit_code == 0


def test_later_steps_are_not_judged_again_and_keep_nothing():
    model = torch.nn.Sequential(torch.nn.Linear(8, 8), torch.nn.Tanh(), torch.nn.Linear(8, 8))
    optimiser, sizes = torch.optim.Adam(model.parameters()), []
    with watch() as watched:
        for _ in range(12):
            model(torch.randn(4, 8)).square().mean().backward()
            optimiser.step()
            sizes.append((len(watched.results), len(watched._kinds)))
    assert sizes[4] == sizes[-1]


def test_what_cannot_be_judged_is_listed_and_is_no_pass():
    x, sparse = torch.randn(8, 8), torch.eye(8).to_sparse()
    with pytest.raises(Inconclusive, match=r"2 calls of aten\.nonzero"), watch():
        x.nonzero(), x.nonzero()
    with watch() as watched:
        (sparse + sparse, x.view(-1).exp())
    assert watched.judged_share == 0.5 and "1 call of aten.add: it is on sparse" in str(watched)
    assert [result.status for result in watched.results] == ["pass", "unsupported"]
    assert [(result.backend, result.position) for result in watched.results] == [("watch", 1), ("watch", 2)]
