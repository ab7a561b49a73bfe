"""Whatever a reference gives or changes is a result, and the kernel starts from the same state."""

import copy
import dataclasses
import types
from collections import deque

import numpy as np
import pytest

from opconform import CannotFollow, Inconclusive, assert_conforms

torch = pytest.importorskip("torch")
nn = torch.nn
pytestmark = pytest.mark.filterwarnings("error::opconform.WeakPass")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def fails(words, *arguments, **options):
    with pytest.raises(AssertionError, match=words) as failure:
        assert_conforms(*arguments, **options)
    assert type(failure.value) is AssertionError


class Box:
    def __init__(self, keys):
        self.keys = keys


class Slotted:
    __slots__ = ("keys",)
    __init__ = Box.__init__


class Handle(Box):
    """It cannot be copied."""

    def __del__(self):
        pass


@dataclasses.dataclass
class Record:
    keys: object


KINDS = [Box, Slotted, Handle, Record, lambda keys: types.SimpleNamespace(keys=keys)]


@pytest.mark.parametrize("kind", KINDS)
def test_a_tensor_in_any_object_is_a_result(kind):
    def reference(x):
        return x * 2, kind([x + 1])

    args = [torch.randn(8, requires_grad=True)]
    assert_conforms(reference, reference, args)
    fails(r"output\[1\]\.keys\[0\]: 8 of 8", lambda x: (x * 2, kind([x * 0])), reference, args)
    fails(r"backward\n  grad\(x\)", lambda x: (x * 2, kind([x.detach() + 1])), reference, args)


def grow(x, cache):
    cache.keys = torch.cat([cache.keys, x[None]])
    return cache.keys.sum(0)


def write(x, cache):
    cache.keys[1] = x
    return x * 2


@pytest.mark.parametrize("kind", KINDS)
def test_a_cache_is_judged_and_the_callers_is_left(kind):
    x, cache = torch.randn(16), kind(keys := torch.randn(4, 16))
    before = keys.clone()
    for step in (grow, write):
        assert_conforms(step, step, (x, cache), thorough=step is write)
    fails(r"updated cache\.keys: shape", lambda x, cache: cache.keys.sum(0) + x, grow, (x, cache))
    fails(r"updated cache\.keys: ", lambda x, cache: (cache.keys.zero_(), x * 2)[1], write, (x, cache))
    fails(r"input cache\.keys was modified", write, lambda x, cache: x * 2, (x, cache))
    fails(r"input cache\.keys was modified", grow, lambda x, cache: cache.keys.sum(0) + x, (x, cache))
    assert_conforms(grow, lambda x, cache: cache.keys.sum(0) + x, (x, cache), may_modify="cache")
    assert cache.keys is keys and torch.equal(keys, before)


def appending(x, state):
    state.keys.append(x * 2)


def counting(x, state):
    state.steps += 1
    state.rate *= 0.9


def removing(x, state):
    del state.table["old"]


def sliding(x, state):
    state.window.append(x)


def in_numpy(x, state):
    state.counts += 1


def through_numpy(x, state):
    torch.from_numpy(state.totals).add_(x * 3)


def setting_a_gradient(x, state):
    x.grad = x * 2


def clearing_a_gradient(x, state):
    state.weight.grad = None


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (appending, r"state\.keys\[0\]"),
        (counting, r"(?s)state\.steps.*state\.rate"),
        (removing, r"state\.table\.old"),
        (sliding, r"state\.window\[0\]"),
        (in_numpy, r"state\.counts"),
        (through_numpy, r"state\.totals"),
        (setting_a_gradient, r"x\.grad"),
        (clearing_a_gradient, r"state\.weight\.grad"),
    ],
)
def test_each_kind_of_change_is_demanded_of_the_kernel_and_forbidden_otherwise(step, words):
    state = Box([])
    state.steps, state.rate, state.table, state.window = (
        3,
        0.1,
        {"old": torch.randn(4)},
        deque([torch.randn(8)], 1),
    )
    state.counts, state.totals, state.weight = (
        np.arange(4),
        np.ones(8, np.float32),
        nn.Parameter(torch.randn(3)),
    )
    state.weight.grad, x = torch.randn(3), torch.randn(8)
    before = repr(vars(state)), repr(state.weight.grad)

    def doing(x, state):
        step(x, state)
        return x.sin()

    assert_conforms(doing, doing, (x, state))
    fails(words, lambda x, state: x.sin(), doing, (x, state))
    fails(f"{words}.* was modified", doing, lambda x, state: x.sin(), (x, state))
    assert (repr(vars(state)), repr(state.weight.grad)) == before and x.grad is None


class Average(nn.Module):
    def __init__(self, rate=0.1, counts=True):
        super().__init__()
        self.rate, self.counts, self.calls, self.history = rate, counts, 0, []
        self.register_buffer("mean", torch.ones(16))

    def forward(self, x):
        self.mean = torch.lerp(self.mean, x.mean(0), self.rate)
        if self.counts:
            self.calls += 1
            self.history.append(x.amax())
        return x * 2


@pytest.mark.parametrize("wrap", [lambda m: m, lambda m: m.forward, lambda m: lambda x: m(x), nn.Sequential])
def test_a_modules_assignments_are_judged_behind_any_wrapper(wrap):
    reference, right, wrong, args = Average(), Average(), Average(0.9), [torch.randn(32, 16)]
    assert_conforms(wrap(right), reference, args, thorough=True, requires="given_sizes")
    assert_conforms(right, wrap(reference), args)
    assert_conforms(wrap(reference), reference, args)
    fails("updated mean: 16 of 16", wrap(wrong), reference, args)
    fails(r"(?s)updated calls.*updated history\[0\]: missing", wrap(Average(counts=False)), reference, args)
    for module in (reference, right, wrong):
        assert module.mean.eq(1).all() and (module.calls, module.history) == (0, [])


def test_state_that_the_kernel_lacks_is_inconclusive_unless_it_is_only_a_table():
    with pytest.raises(Inconclusive, match="updated mean is not judged"):
        assert_conforms(lambda x: x * 2, Average(counts=False), [torch.randn(32, 16)])
    tables = {}

    def reference(x):
        return x * tables.setdefault(len(x), torch.arange(len(x)).cos())

    (result,) = assert_conforms(lambda x: x * torch.arange(len(x)).cos(), reference, [torch.randn(8)])
    assert "owes nothing to the arguments" in result.remarks[0] and not tables


def test_of_two_modules_in_reach_the_one_that_changes_counts():
    test = types.SimpleNamespace(reference=Average(), right=Average(), wrong=Average(0.9))
    args = [torch.randn(32, 16)]
    assert_conforms(lambda x: test.right(x), lambda x: test.reference(x), args)
    fails(r"updated test\.reference\.mean: ", lambda x: test.wrong(x), lambda x: test.reference(x), args)


def test_a_closures_variable_is_state_too():
    def running(rate):
        total = torch.ones(8)

        def step(x):
            nonlocal total
            total = total * rate + x
            return x * 2

        return step

    reference, args = running(0.5), [torch.randn(8)]
    assert_conforms(reference, reference, args)
    assert_conforms(running(0.5), reference, args)
    fails("updated total", running(0.6), reference, args)


def test_a_kernels_own_notes_are_left_to_it():
    calls = []
    assert_conforms(lambda x: calls.append(len(x)) or x.exp(), torch.exp, [torch.randn(8)])
    assert calls == [8]


def in_an_object(past):
    cache = Box(past.clone())
    return lambda x: grow(x, cache)


def in_a_list(past):
    cache = list(past.clone())
    return lambda x: cache.append(x) or torch.stack(cache).sum(0)


def in_a_variable(past):
    cache = past.clone()

    def step(x):
        nonlocal cache
        cache = torch.cat([cache, x[None]])
        return cache.sum(0)

    return step


def in_place(past):
    cache, length = torch.cat([past, torch.zeros(2, 16)]), len(past)

    def step(x):
        nonlocal length
        cache[length] = x.detach()
        length += 1
        return cache[: length - 1].sum(0) + x

    return step


@pytest.mark.parametrize("cached", [in_an_object, in_a_list, in_a_variable, in_place])
def test_a_cache_in_the_kernels_closure_is_put_back_after_each_call(cached):
    past, x = torch.randint(-8, 8, (4, 16)).float(), torch.randint(9, (16,)).float().requires_grad_()
    kernel, total, options = cached(past), past.sum(0), {"thorough": True, "requires": "given_sizes"}

    def reference(x):
        return torch.stack([total, x]).sum(0)

    if cached is in_place:  # which nothing tells from a workspace that is not cleared
        fails(r"(?s)\[reused\].*pass may_modify=\['cache', 'length'\]", kernel, reference, [x], **options)
        options["may_modify"] = ["cache", "length"]
    assert_conforms(kernel, reference, [x], **options)
    torch.testing.assert_close(kernel(x), reference(x))


def test_data_may_be_assigned_or_written():
    def assigning(p, g):
        p.data = p.data - 0.1 * g
        return (p * g).sum()

    def writing(p, g):
        p.data.sub_(g, alpha=0.1)
        return (p * g).sum()

    args = nn.Parameter(torch.randn(8)), torch.randn(8)
    assert len(assert_conforms(writing, assigning, args)) == 2
    assert_conforms(assigning, writing, args)
    fails("updated p: ", lambda p, g: ((p - 0.1 * g) * g).sum(), assigning, args)


@pytest.mark.parametrize("in_a_module", [False, True])
def test_a_step_of_torchs_own_optimiser(in_a_module):
    layer = nn.Linear(8, 4)
    weights = list(layer.parameters()) if in_a_module else [nn.Parameter(torch.randn(8))]
    for p in weights:
        p.grad = torch.randn_like(p)
    optimiser, before = torch.optim.AdamW(weights, lr=0.1), copy.deepcopy(weights)

    def step(optimiser, layer, clip=1.0):
        nn.utils.clip_grad_norm_(optimiser.param_groups[0]["params"], clip)
        optimiser.step()

    assert_conforms(step, step, (optimiser, layer))
    fails(r"updated .*exp_avg: ", lambda *given: step(*given, 1.1), step, (optimiser, layer))
    assert not optimiser.state and all(map(torch.equal, weights, before))


def test_arguments_that_share_memory_still_share_it():
    def reference(a, b):
        a.mul_(2)
        return b + 1

    x = torch.randn(4, 8)
    for args in [(x, x.view(32)), (x[1:], x[:, ::2]), (x[:2], x[2:])]:
        assert_conforms(reference, reference, args, thorough=True)
    fails("output: ", lambda a, b: (y := b + 1, a.mul_(2)) and y, reference, (x, x.view(32)))


def test_overlapping_arguments_have_a_gradient_each():
    def reference(k, v, target):
        return k.sum(-1, keepdim=True) * v.sin() + target[:, :4]

    for kv in (torch.randn(6, 8, requires_grad=True), torch.randn(6, 8, requires_grad=True) * 2):
        args = kv, kv[:, :4], kv.detach()
        assert_conforms(reference, reference, args)
        fails(r"grad\(k\)", lambda k, v, target: reference(k, k[:, :4], target) + 0 * v, reference, args)
    with pytest.raises(CannotFollow, match="writes to memory that is shared within k and v"):
        assert_conforms(reference, lambda k, v, target: k.mul_(2) + 1, args)


def test_captured_views_of_one_buffer_are_judged_and_put_back():
    keys, values = (both := torch.zeros(2, 4, 8))

    def reference(x):
        keys[0], values[1] = x, x * 2
        return x + 1

    assert_conforms(reference, reference, [torch.randn(8)])
    fails(
        "updated values",
        lambda x: (keys[0].copy_(x), values[2].copy_(x), x + 1)[2],
        reference,
        [torch.randn(8)],
    )
    assert not both.any()


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_a_count_of_steps_is_not_taken_for_a_parameter_of_the_same_value(dtype):
    def training(**options):
        gain = nn.Parameter(torch.ones((), dtype=dtype))
        gain.grad = torch.zeros_like(gain)
        optimiser = torch.optim.AdamW([gain], **{"lr": 0.25, "weight_decay": 0, **options})
        optimiser.step()  # after which both are 1

        def step(g):
            gain.grad = g
            optimiser.step()

        return step

    args = [torch.tensor(0.75, dtype=dtype)]
    assert_conforms(training(foreach=True), training(), args)
    fails("updated gain: ", training(lr=0.5), training(), args)


def test_a_name_counts_for_more_than_a_value_that_is_equal_by_chance():
    class Scaling(nn.Module):
        def __init__(self, count, step=1):
            super().__init__()
            self.gain = nn.Parameter(torch.ones((), dtype=torch.bfloat16))
            self.count, self.step = count, step

        def forward(self, x):
            self.count = self.count + self.step
            return x * 2

    reference, args = Scaling(torch.ones(())), [torch.randn(8)]
    assert_conforms(Scaling(1), reference, args)
    fails("updated count: ", Scaling(1, 1.002), reference, args)


@pytest.mark.parametrize("keep", [torch.clone, torch.Tensor.contiguous], ids=["copy", "itself"])
def test_a_kernels_cache_may_begin_with_a_tensor_that_the_reference_reads(keep):
    k, args = torch.randn(4, 16), [torch.randn(16)]
    cache, before = Box(keep(k)), k.clone()

    def reference(x):
        return k.sum(0) + x

    assert_conforms(lambda x: grow(x, cache), reference, args)
    fails("input k was modified", lambda x: (reference(x), k.zero_())[0], reference, args)
    assert torch.equal(k, before) and torch.equal(cache.keys, before)


def test_state_that_the_kernel_needs_none_of_is_waived_as_the_message_says():
    reference, args = Average(), [torch.randn(32, 16)]
    with pytest.raises(Inconclusive, match=r"may_modify=\['mean', 'history\[0\]'\]") as failure:
        assert_conforms(lambda x: x * 2, reference, args)
    assert "use inputs" not in str(failure.value)
    with pytest.raises(Inconclusive, match=r"updated history\[0\] is not judged"):
        assert_conforms(lambda x: x * 2, reference, args, may_modify="mean")
    (result,) = assert_conforms(lambda x: x * 2, reference, args, may_modify=["mean", "history"])
    assert "updated mean is not judged: it is in may_modify, and the kernel has none" in result.remarks
    fails("updated mean: ", Average(0.9), reference, args, may_modify="mean")


def test_an_optimiser_without_gradients_is_told_so():
    optimiser = torch.optim.AdamW(nn.Linear(8, 4).parameters())
    for step, args in ((optimiser.step, ()), (torch.optim.AdamW.step, (optimiser,))):
        with pytest.raises(ValueError, match=r"nothing to judge: .* set each parameter's grad first"):
            assert_conforms(step, step, args)
    with pytest.raises(CannotFollow, match="reads no torch tensor, so it must be given one"):
        assert_conforms(torch.hann_window, torch.hann_window, [8])
