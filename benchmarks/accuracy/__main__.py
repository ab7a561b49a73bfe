"""How often each way of judging rejects a right tensor or accepts a faulty one.

python benchmarks/accuracy --seed 1001 --seed 1002
"""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import click
from grading import GRADES, RIGHT
from rules import OURS, ROUNDINGS, RULES, Verdict, verdicts
from workloads import LENGTHS, workloads

COLUMNS = {
    "All faulty": GRADES,
    "Further off than any right one": GRADES[1:],
    "Over twice as far": GRADES[2:],
}


def table(found: list[Verdict]) -> Iterator[str]:
    rights = [verdict for verdict in found if verdict.grade == RIGHT]
    faulty = {title: [each for each in found if each.grade in grades] for title, grades in COLUMNS.items()}
    titles = (f"{title} ({len(column):,}): accepted |" for title, column in faulty.items())
    yield " ".join([f"| Rule | Right ({len(rights):,}): rejected |", *titles])
    yield "| --- " * 5 + "|"
    for rule in RULES:
        rejected = sum(rule not in verdict.accepted_by for verdict in rights) / len(rights)
        accepted = (
            sum(rule in each.accepted_by for each in column) / len(column) for column in faulty.values()
        )
        yield " ".join([f"| {rule} | {rejected:.3%} |", *(f"{rate:.2%} |" for rate in accepted)])


@click.command(help=__doc__)
@click.option("--seed", "seeds", type=int, multiple=True, required=True)
@click.option("--longest", type=int, default=LENGTHS[-1], help="Leave out longer sums.")
@click.option("--only", default="", help="Just the workloads whose name holds this.")
@click.option("--verbose", is_flag=True, help="List every tensor that opconform misjudges.")
def main(seeds: tuple[int, ...], longest: int, only: str, verbose: bool) -> None:
    chosen = [(w, seed) for seed in seeds for w in workloads() if only in w.name and w.length <= longest]
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        found = [verdict for part in pool.map(verdicts, *zip(*chosen)) for verdict in part]
    mistakes = [verdict for verdict in found if (verdict.grade == RIGHT) != (OURS in verdict.accepted_by)]
    for verdict in mistakes if verbose else ():
        print(
            verdict.grade, verdict.where, verdict.source, len(verdict.accepted_by), verdict.problem, sep="\t"
        )
    print(*table(found), sep="\n")
    for grade in ROUNDINGS:
        accepted, tried = (sum(each.grade == grade for each in among) for among in (mistakes, found))
        print(f"{OURS} accepted {accepted} of {tried:,} large ordinary tensors with {grade}")
    for grade in (RIGHT, GRADES[-1]):
        for source, count in Counter(each.source for each in mistakes if each.grade == grade).most_common():
            print(f"{OURS} misjudged {count} ({grade}): {source}")


if __name__ == "__main__":
    main()
