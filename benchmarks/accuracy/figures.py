"""The benchmark's figures, as lines of text."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from grading import GRADES, RIGHT
from local_faults import KINDS, ZEROS
from rules import OURS, ROUNDINGS, RULES, Verdict

_COLUMNS = {
    "All faulty": GRADES,
    "Further off than any right one": GRADES[1:],
    "Over twice as far": GRADES[2:],
}
_NEAREST, _QUANTILES = 5, (0.5, 0.9, 0.99, 0.999)


def _share(count: int, total: int, digits: int) -> str:
    return f"{count / total:.{digits}%}" if total else "-"


def _accepted(among: list[Verdict], rule: str = OURS) -> int:
    return sum(rule in verdict.accepted_by for verdict in among)


def _is_mistake(verdict: Verdict) -> bool:
    return (verdict.grade == RIGHT) != (OURS in verdict.accepted_by)


def _table(found: list[Verdict]) -> Iterator[str]:
    rights = [verdict for verdict in found if verdict.grade == RIGHT]
    faulty = {title: [each for each in found if each.grade in grades] for title, grades in _COLUMNS.items()}
    titles = (f"{title} ({len(column):,}): accepted |" for title, column in faulty.items())
    yield " ".join([f"| Rule | Right ({len(rights):,}): rejected |", *titles])
    yield "| --- " * 5 + "|"
    for rule in RULES:
        rejected = _share(len(rights) - _accepted(rights, rule), len(rights), 3)
        accepted = (f"{_share(_accepted(column, rule), len(column), 2)} |" for column in faulty.values())
        yield " ".join([f"| {rule} | {rejected} |", *accepted])


def _tables(found: list[Verdict]) -> Iterator[str]:
    titles = sorted({each.group for each in found})
    for title in titles:
        yield from (title, *_table([each for each in found if each.group == title]), "")
    if len(titles) > 1:
        yield from ("All", *_table(found), "")


def _whole_scale_errors(found: list[Verdict]) -> Iterator[str]:
    for grade in ROUNDINGS:
        if tried := [each for each in found if each.grade == grade]:
            yield f"{OURS} accepted {_accepted(tried)} of {len(tried):,} large ordinary tensors with {grade}"


def _local_faults(found: list[Verdict]) -> Iterator[str]:
    if not any(each.part for each in found):
        return
    yield f"Local faults that {OURS} accepted"
    yield "| Part | Five roundings, where right kernels stay within one | Five roundings elsewhere | Zeros |"
    yield "| --- " * 4 + "|"
    for kind in KINDS:
        for which, is_quietest in (("quietest", True), ("another", False)):
            tried = [v for v in found if v.part and (v.part.kind, v.part.is_quietest) == (kind, is_quietest)]
            columns = (
                [each for each in tried if each.must_fail],
                [each for each in tried if not each.must_fail and not each.source.startswith(ZEROS)],
                [each for each in tried if each.source.startswith(ZEROS)],
            )
            cells = (f"{_accepted(column):,} of {len(column):,} |" for column in columns)
            yield " ".join([f"| {kind}, {which} |", *cells])
    target = [each for each in found if each.must_fail]
    yield f"{OURS} accepted {_accepted(target)} of {len(target):,} local scale errors that must fail"
    yield ""


def _nearest(found: list[Verdict]) -> Iterator[str]:
    """Of those that twins judge, since a correctly rounded result may use all of a bound of one rounding."""
    rights = sorted((each for each in found if each.grade == RIGHT and each.by_twins), key=lambda v: -v.used)
    if not rights:
        return
    shares = np.quantile([each.used for each in rights], _QUANTILES, method="higher")
    quantiles = (f"{quantile:.1%} at most {share:.3f}" for quantile, share in zip(_QUANTILES, shares))
    yield f"The share of a limit that {len(rights):,} right tensors with twins used: {', '.join(quantiles)}"
    for verdict in rights[:_NEAREST]:
        yield f"{verdict.used:.3f}\t{verdict.where}\t{verdict.source}"
    yield ""


def _misjudged_sources(found: list[Verdict]) -> Iterator[str]:
    for grade in (RIGHT, GRADES[-1]):
        sources = Counter(each.source for each in found if each.grade == grade and _is_mistake(each))
        for source, count in sources.most_common():
            yield f"{OURS} misjudged {count} ({grade}): {source}"


def mistakes(found: list[Verdict]) -> Iterator[str]:
    for verdict in filter(_is_mistake, found):
        fields = [verdict.grade, verdict.where, verdict.source, len(verdict.accepted_by), verdict.problem]
        if verdict.part:
            fields += [verdict.part, "must fail" if verdict.must_fail else ""]
        yield "\t".join(map(str, fields))


def summary(found: list[Verdict]) -> Iterator[str]:
    for section in (_tables, _local_faults, _nearest, _whole_scale_errors, _misjudged_sources):
        yield from section(found)
