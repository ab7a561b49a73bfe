"""How often each way of judging rejects a right tensor or accepts a faulty one.

python benchmarks/accuracy --seed 1001 --seed 1002
"""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import click
import figures
from activations import NoModel, activations
from rules import Verdict, verdicts
from uneven import REAL, uneven_workloads
from workloads import LENGTHS, Workload, gpu_workloads, workloads


def _record_activations(seeds: tuple[int, ...]) -> None:
    """Before any workload runs, so that a missing model stops the benchmark at once."""
    try:
        for seed in seeds:
            activations(seed)
    except NoModel as error:
        raise click.ClickException(f"{error}\nPass --no-model to leave out the real activations.") from None


def _judged(chosen: list[Workload], seeds: tuple[int, ...], jobs: int, with_faults: bool) -> list[Verdict]:
    arguments = zip(*((workload, seed, with_faults) for seed in seeds for workload in chosen))
    if jobs == 1:
        return [verdict for part in map(verdicts, *arguments) for verdict in part]
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        return [verdict for part in pool.map(verdicts, *arguments) for verdict in part]


@click.command(help=__doc__)
@click.option("--seed", "seeds", type=click.IntRange(0), multiple=True, required=True)
@click.option("--longest", type=int, default=LENGTHS[-1], help="Leave out longer sums.")
@click.option(
    "--only", multiple=True, help="Just the workloads whose 'name variant length dtype hardware' holds each."
)
@click.option("--group", type=click.Choice(["even", "uneven", "imitated"]), help="Just that table's.")
@click.option("--no-model", is_flag=True, help="Leave out the activations of a real model.")
@click.option("--right-only", is_flag=True, help="Plant no faults, which is quicker.")
@click.option("--jobs", type=click.IntRange(1), default=2, show_default=True, help="How many processes.")
@click.option("--verbose", is_flag=True, help="List every tensor that opconform misjudges.")
def main(
    seeds: tuple[int, ...],
    longest: int,
    only: tuple[str, ...],
    group: str | None,
    no_model: bool,
    right_only: bool,
    jobs: int,
    verbose: bool,
) -> None:
    chosen = [
        workload
        for workload in (*uneven_workloads(), *gpu_workloads(), *workloads())
        if workload.length <= longest
        and workload.group.lower().startswith(group or "")
        and all(words in str(workload).replace("\t", " ") for words in only)
    ]
    if real := sum(workload.variant == REAL for workload in chosen):
        if no_model:
            print(f"Left out: {real} workloads with the activations of a real model\n")
            chosen = [workload for workload in chosen if workload.variant != REAL]
        else:
            _record_activations(seeds)
    if not chosen:
        raise click.UsageError("No workload is chosen.")
    found = _judged(chosen, seeds, jobs, not right_only)
    if verbose:
        print(*figures.mistakes(found), sep="\n")
    print(*figures.summary(found), sep="\n")


if __name__ == "__main__":
    main()
