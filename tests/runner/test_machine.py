"""A container's limits count, as Linux's control groups state them."""

import pytest

from opconform.common import machine

LIMITED = {
    "version 2": ("0::/\n", {"cpu.max": "50000 100000", "memory.max": "1048576"}),
    "a parent's": (
        "0::/pod/job\n",
        {"pod/cpu.max": "100000 100000", "pod/memory.max": "1048576", "pod/job/memory.max": "max"},
    ),
    "version 1": (
        "5:memory:/docker/1\n3:cpu,cpuacct:/docker/1\n",
        {
            "cpu/cpu.cfs_quota_us": "100",
            "cpu/cpu.cfs_period_us": "100",
            "memory/memory.limit_in_bytes": "1048576",
        },
    ),
}
UNLIMITED = {
    "version 2": ("0::/\n", {"cpu.max": "max 100000", "memory.max": "max"}),
    "version 1": (
        "5:memory:/\n3:cpu:/\n",
        {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100", "memory/memory.limit_in_bytes": 2**63},
    ),
}


@pytest.fixture
def limits_in(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "_GROUPS", tmp_path)
    monkeypatch.setattr(machine, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(machine.os, "sched_getaffinity", lambda pid: range(64), raising=False)

    def limits(own, files):
        for name, text in {"own": own, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(str(text))
        return machine.cores(), machine.memory()

    return limits


@pytest.mark.parametrize("kind", LIMITED)
def test_a_limit_is_obeyed(limits_in, kind):
    assert limits_in(*LIMITED[kind]) == (1, 1 << 20)


@pytest.mark.parametrize("kind", UNLIMITED)
def test_without_one_the_host_counts(limits_in, kind):
    of_the_host = limits_in("", {})
    assert limits_in(*UNLIMITED[kind]) == of_the_host and of_the_host[0] == 64
