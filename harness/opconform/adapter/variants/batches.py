"""`batch_invariant`: a row of a result has the same bits in every batch. The batch is the first axis."""

import itertools
from collections.abc import Iterator

import numpy as np

from opconform import dtypes
from opconform.adapter.variants.subject import Arrays, S, Subject
from opconform.common.graph import differentiated
from opconform.common.observation import Breach
from opconform.common.result import IMPRECISE
from opconform.common.variants import BATCH_INVARIANT, GIVEN_SIZES, GIVEN_VALUES, Variant
from opconform.dtypes import Array

__tracebackhide__ = True

# Kernels change their path at powers of two, and for sizes that are no multiple of a tile.
_SIZES = sorted({size for power in range(13) for size in (1 << power, (1 << power) + 1)})
_MOST_ELEMENTS = 1 << 23  # of a batch's inputs and results
# A 16-bit result hides most changes in the order of a float32 sum, so a small batch is tried several times.
_ROWS, _MOST_CALLS = 256, 32  # for each size
_NEAR = 0.05  # of its largest element: how far the reference's own rows may differ between batches


def batch_invariant(subject: Subject[S]) -> Iterator[S]:
    """All rows are computed once in the largest batch. Then batches of each size are drawn from them."""
    batched, results = _batched(subject)
    if not results:
        return
    given, random = len(next(iter(batched.values()))), np.random.default_rng(0)
    row = sum(x.size for x in (*batched.values(), *(subject.usual.values[y] for y in results))) / given
    sizes = [] if GIVEN_SIZES in subject.requires else [n for n in _SIZES if n * row <= _MOST_ELEMENTS]
    largest = max([given, *sizes])
    rows = {name: x[np.arange(largest) % given] for name, x in batched.items()}
    if GIVEN_VALUES not in subject.requires:
        rows = {name: _showing_order(x, random) for name, x in rows.items()}
    draws = (
        random.permutation(largest)[:size]
        for size in sorted({given, *sizes})
        for _ in range(min(max(_ROWS // size, 2), _MOST_CALLS))
    )
    first: Arrays = {}
    for chosen in itertools.chain([np.arange(largest)], draws):
        words = f"the batch has {len(chosen):,} row(s)"
        variant = Variant(BATCH_INVARIANT, words, () if len(chosen) == given else (GIVEN_SIZES,))
        if (seen := subject.call(variant, {name: x[chosen] for name, x in rows.items()})).refusal:
            yield seen
            return
        first = first or seen.values
        hows = {y: _difference(first.get(y), seen.values.get(y), chosen, largest) for y in results}
        if broken := {y: Breach(IMPRECISE, how) for y, how in hows.items() if how}:
            yield subject.as_usual(variant._replace(unless=()), broken=broken)
            return
    yield subject.as_usual(Variant(BATCH_INVARIANT))


def _batched(subject: Subject[S]) -> tuple[Arrays, list[str]]:
    """The inputs that have the batch, and the results whose rows the reference computes each by itself.

    A weight may be as long as the batch by chance, so the reference is asked: for those inputs, some rows of
    theirs must give the same rows of the result.
    """
    inputs = {
        name: x for name, x in subject.inputs.items() if x.ndim and x.size and name not in subject.upstream
    }
    usual = {
        y: x for y, x in subject.reference({}).items() if y in subject.usual.values and not differentiated(y)
    }
    for size in dict.fromkeys(map(len, inputs.values())):
        chosen = [size - 1, 0, 0] if size != 3 else [2, 0, 0, 1]
        alike = [name for name, x in inputs.items() if len(x) == size]
        subsets = (itertools.combinations(alike, count) for count in range(len(alike), 0, -1))
        for names in itertools.islice(itertools.chain.from_iterable(subsets), 64):
            found = subject.reference({name: inputs[name][chosen] for name in names})
            rows = {y: x[chosen] for y, x in usual.items() if x.shape[:1] == (size,) and y in found}
            if results := [y for y, x in rows.items() if _is_near(x, found[y])]:
                return {name: inputs[name] for name in names}, results
    return {}, []


def _is_near(a: Array, b: Array) -> bool:
    a, b = (np.nan_to_num(dtypes.plain(x).astype(float), posinf=0, neginf=0) for x in (a, b))
    return a.shape == b.shape and bool(np.abs(a - b).max(initial=0) <= _NEAR * np.abs(a).max(initial=0))


def _showing_order(rows: Array, random: np.random.Generator) -> Array:
    """Terms of many sizes, whose sum no float holds exactly. In every third row they cancel, too."""
    if (dtype := dtypes.name_of(rows)) not in dtypes.FLOATS:
        return rows
    wide = dtypes.plain(rows) * np.exp2(4 * random.random(rows.shape, np.float32) - 3)
    wide[1::3] *= np.exp2(random.integers(-12, 1, wide[1::3].shape))
    if rows.ndim > 1 and (half := rows.shape[-1] // 2):
        wide[2::3] *= np.exp2(random.integers(-12, 5, wide[2::3].shape))
        wide[2::3, ..., -half:] = -random.permuted(wide[2::3, ..., :half], axis=-1)
    return dtypes.convert(wide, dtype)


def _difference(first: Array | None, got: Array | None, chosen: Array, largest: int) -> str:
    """Empty if each row is as it was in the first batch. One NaN is as good as another."""
    if (
        first is None
        or got is None
        or (first.shape[:1], got.shape) != ((largest,), (len(chosen), *first.shape[1:]))
    ):
        return "it does not have one row for each of the batch's"
    a, b = (dtypes.plain(x).reshape(len(chosen), -1) for x in (first[chosen], got))
    differs = ((a != b) | (np.signbit(a) != np.signbit(b))) & ((a == a) | (b == b))
    if not differs.any():
        return ""
    place, column = np.argwhere(differs)[0]
    count = f"{np.count_nonzero(differs.any(1)):,} of {len(chosen):,} row(s)"
    before = f"as row {chosen[place]} of {largest:,} it had {a[place, column]!s}"
    return f"{count} differ from another batch's; row {place} has {b[place, column]!s}, and {before}"
