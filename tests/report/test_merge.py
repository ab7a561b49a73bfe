from itertools import permutations

import pytest

from opconform.report.baseline import compare
from opconform.report.merge import merge
from opconform.report.overview import overview
from support.results import result, run_of


def test_shards_in_any_order_equal_the_whole_run():
    results = [result(f"c{n}", "fail" if n == 4 else "pass") for n in range(9)]
    shards = [run_of(*results[n::3], shard=f"{n + 1}/3") for n in range(3)]
    for order in permutations(shards):
        assert merge(order) == merge([run_of(*results)])
    assert merge(shards).results == tuple(results)


def test_a_missing_shard_is_said_and_is_lost_coverage():
    first, second, third = (run_of(result(f"c{n}"), shard=f"{n}/3") for n in (1, 2, 3))
    merged = merge([third, first])
    assert "mine has only shard 1/3, 3/3" in next(overview(merged).warnings())
    assert compare(merged, merge([first, second, third])).failed


def test_shards_can_be_merged_in_stages():
    first, second, third = (run_of(result(f"c{n}"), shard=f"{n}/3") for n in (1, 2, 3))
    assert merge([merge([first, second]), third]) == merge([first, second, third])


@pytest.mark.parametrize(
    ("worse", "better"),
    [
        (result(status="fail"), result()),
        (result(status="crash"), result(status="unsupported")),
        (result(status="fail"), result(status="fail", known=True)),
        (result(status="fail", known=True), result()),
        (result(fixed=True), result()),
        (result(weak=True), result()),
    ],
)
def test_a_repeated_id_keeps_its_worst_result(worse, better):
    for runs in permutations([run_of(worse), run_of(better)]):
        assert merge(runs).results == (worse,)


def test_an_interrupted_part_makes_the_whole_incomplete():
    assert not merge([run_of(result("a")), run_of(result("b"), complete=False)]).complete


def test_backends_are_kept_apart_and_two_versions_of_one_are_named():
    old = run_of(result(), backends={"mine": {"version": "1.0", "device": "cpu"}})
    new = run_of(result("b"), backends={"mine": {"version": "2.0", "device": "cpu"}})
    merged = merge([new, old, run_of(result(backend="other"))])
    assert merged.backends == {"mine": {"version": "1.0 / 2.0", "device": "cpu"}, "other": {"version": "1.0"}}
    assert len(merged.results) == 3
    (warning,) = merged.warnings
    assert "mine has results from versions 1.0 and 2.0" in warning


def test_different_seeds_are_named():
    assert "seeds: 1, 2" in merge([run_of(result(), seed=2), run_of(result(), seed=1)]).warnings[0]
