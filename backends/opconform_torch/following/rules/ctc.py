"""Connectionist temporal classification: the sum over all alignments, in logarithms."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from opconform import Tensor, op

# A sample, and a place among its labels with blanks between and around them.
Place = tuple[int, int]


def _listed(values: Tensor | Sequence[int]) -> list[int]:
    return np.ravel(values.static() if isinstance(values, Tensor) else values).tolist()


def _with_blanks(targets: Tensor, lengths: Sequence[int], blank: int) -> list[list[int]]:
    """`targets` has a row for each sample, or all their labels end to end."""
    labels = _listed(targets)
    starts = np.arange(len(lengths)) * targets.shape[1] if targets.ndim == 2 else np.cumsum([0, *lengths])
    rows = (labels[start : start + length] for start, length in zip(starts, lengths))
    return [[blank, *(each for label in row for each in (label, blank))] for row in rows]


def _sources(sample: int, place: int, path: Sequence[int]) -> list[Place | None]:
    """An alignment stays, moves on by one, or skips the blank between two labels that differ."""
    may_skip = place >= 2 and path[place] != path[place - 2]
    return [(sample, place), (sample, place - 1), (sample, place - 2) if may_skip else None]


def _log_total(scores: Tensor, index: dict[Place, int], rows: Sequence[Sequence[Any]]) -> Tensor:
    """Over each row of places. One that is not in `index` cannot be reached."""
    padded = op.Concat(scores, scores.constant([-math.inf]), axis=0)
    chosen = np.array([[index.get(place, scores.size) for place in row] for row in rows])
    return op.ReduceLogSumExp(op.Gather(padded, chosen), [1], keepdims=0)


def _likelihoods(x: Tensor, paths: Sequence[list[int]], durations: Sequence[int]) -> dict[int, Tensor]:
    """Their logarithms, for the samples that have any alignment. Only places that can be reached are kept."""
    steps, batch, classes = x.shape
    frames = op.Split(x, [1] * steps, axis=0, outputs=steps) if steps > 1 else [x]
    # Before the first frame each alignment is at the first blank, and may stay there or move on.
    index, scores = {(sample, 0): sample for sample in range(batch)}, x.constant(np.zeros(batch))
    found = {}
    for time in range(max(durations) + 1):
        for sample in (sample for sample in range(batch) if durations[sample] == time):
            ends = [(sample, len(paths[sample]) - 1), (sample, len(paths[sample]) - 2)]
            if any(end in index for end in ends):
                found[sample] = _log_total(scores, index, [ends])
        sources = {
            (sample, place): _sources(sample, place, path)
            for sample, path in enumerate(paths)
            for place in range(len(path))
            if time < durations[sample]
        }
        if reached := [place for place, before in sources.items() if any(each in index for each in before)]:
            emitted = [sample * classes + paths[sample][place] for sample, place in reached]
            arriving = _log_total(scores, index, [sources[place] for place in reached])
            scores = arriving + op.Gather(frames[time].reshape([batch * classes]), emitted)
            index = {place: number for number, place in enumerate(reached)}
    return found


def _ctc_loss(
    x: Tensor,
    targets: Tensor,
    input_lengths: Tensor | Sequence[int],
    target_lengths: Tensor | Sequence[int],
    blank: int = 0,
    reduction: int = 1,
    zero_infinity: bool = False,
    *,
    notebook: Any,
) -> Tensor | None:
    x = x if x.ndim == 3 else x.reshape((x.shape[0], 1, x.shape[1]))
    durations, lengths = _listed(input_lengths), _listed(target_lengths)
    found = _likelihoods(x, _with_blanks(targets, lengths, blank), durations)
    samples = range(x.shape[1])
    if len(found) < len(samples) and not zero_infinity:  # the loss is infinite, and its gradient NaN
        return None
    losses = op.Concat(*(-found[each] if each in found else x.constant([0]) for each in samples), axis=0)
    # torch's gradient is that of the logits, and so has each class's probability added to it.
    counts = np.arange(x.shape[0])[:, None] < [durations[each] if each in found else 0 for each in samples]
    mass = op.Exp(op.Where(counts[:, :, None], x, -math.inf)).sum([0, 2], keepdims=False)
    losses = notebook.in_place_of(losses + mass, losses)
    return (losses, op.ReduceMean(losses / np.maximum(lengths, 1)), op.ReduceSum(losses))[reduction]


RULES = {"ctc_loss": _ctc_loss}
