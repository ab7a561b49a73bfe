"""`assert_conforms` on torch's own samples of its operators and modules.

    python benchmarks/torch_samples.py [--samples 2] [--only REGEX] [--list OUTCOME]

Each sample is judged twice: the operator against itself, which must pass, and a copy whose float results are
5% too large, which must fail. Gradients are checked where torch has them. It needs `expecttest`.
"""

import argparse
import copy
import json
import re
import sys
import time
import traceback
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.testing._internal.common_modules import module_db
from torch.utils._pytree import tree_leaves, tree_map_only

import opconform

FAULT = 1.05
MOST_ELEMENTS = 20_000  # in a sample's arguments or results; larger ones add time, and no other kind of call
# Their results are whatever the memory held.
UNWRITTEN = re.compile(r"(new_)?empty.*|resize_|resize_as_")
REFUSALS = {
    "random": "random",
    "sparse": "sparse",
    "dtype": "follows no",
    "no input": "reads no torch tensor",
}


@dataclass(frozen=True)
class Sample:
    entry: str
    dtype: str
    index: int
    function: Callable[..., Any]
    args: Sequence[Any]
    kwargs: dict[str, Any]


@dataclass(frozen=True)
class Record:
    entry: str
    dtype: str
    index: int
    right: str
    wrong: str
    message: str
    seconds: float


def spread(items: Sequence[Any], count: int) -> Iterator[tuple[int, Any]]:
    """Evenly over the list, whose first items are mostly scalars and empty tensors."""
    places = {(2 * i + 1) * len(items) // (2 * count) for i in range(count)} if items else set()
    return ((place, items[place]) for place in sorted(places))


def operator_samples(dtype: torch.dtype, count: int, only: str) -> Iterator[Sample]:
    for info in op_db:
        name = info.full_name
        if not re.search(only, name) or UNWRITTEN.fullmatch(name) or not info.supports_dtype(dtype, "cpu"):
            continue
        has_gradient = info.supports_autograd and dtype in info.supported_backward_dtypes("cpu")
        torch.manual_seed(0)
        for index, each in spread(list(info.sample_inputs("cpu", dtype, requires_grad=has_gradient)), count):
            yield Sample(name, str(dtype), index, info.op, (each.input, *each.args), each.kwargs)


def module_samples(dtype: torch.dtype, count: int, only: str) -> Iterator[Sample]:
    for info in module_db:
        for training in (True, False) if info.train_and_eval_differ else (True,):
            name = info.name if training else f"{info.name}.eval"
            if not re.search(only, name):
                continue
            torch.manual_seed(0)
            inputs = info.module_inputs_func(
                info, device="cpu", dtype=dtype, requires_grad=True, training=training
            )
            for index, each in spread([each for each in inputs if each.forward_input], count):
                module = info.module_cls(*each.constructor_input.args, **each.constructor_input.kwargs)
                module = module.to(dtype).train(training)
                yield Sample(
                    name, str(dtype), index, module, each.forward_input.args, each.forward_input.kwargs
                )


def tensors_in(nested: Any) -> list[torch.Tensor]:
    return [leaf for leaf in tree_leaves(nested) if isinstance(leaf, torch.Tensor)]


def is_inexact(x: torch.Tensor) -> bool:
    return x.is_floating_point() or x.is_complex()


def too_large(results: Any) -> Any:
    return tree_map_only(torch.Tensor, lambda y: y * FAULT if is_inexact(y) else y, results)


def faulty(function: Callable[..., Any]) -> Callable[..., Any]:
    if not isinstance(function, torch.nn.Module):
        return lambda *args, **kwargs: too_large(function(*args, **kwargs))
    module = copy.deepcopy(function)
    module.register_forward_hook(lambda module, args, results: too_large(results))
    return module


def torchs_own_results(sample: Sample) -> list[torch.Tensor] | None:
    """None if torch cannot run the sample, backward pass included. Lazy modules get their parameters here."""
    args, kwargs = tree_map_only(torch.Tensor, torch.clone, (sample.args, sample.kwargs))
    try:
        results = tensors_in(sample.function(*args, **kwargs))
        varying = [y for y in results if y.requires_grad]
        leaves = [x for x in tensors_in((args, kwargs)) if x.requires_grad]
        if varying and leaves:
            torch.autograd.grad(varying, leaves, [torch.ones_like(y) for y in varying], allow_unused=True)
    except Exception:
        return None
    return results


def shows_a_fault(y: torch.Tensor) -> bool:
    y = y.detach().to_dense()
    return is_inexact(y) and bool((y.isfinite() & (y != 0)).any())


def outcome(kernel: Callable[..., Any], sample: Sample) -> tuple[str, str]:
    try:
        results = opconform.assert_conforms(
            kernel, sample.function, sample.args, sample.kwargs, allow_weak=True
        )
    except opconform.CannotFollow as error:
        reasons = (reason for reason, words in REFUSALS.items() if re.search(words, str(error)))
        return f"refused: {next(reasons, 'other')}", str(error)
    except Exception as error:
        if isinstance(error, AssertionError) and str(error).startswith("FAIL"):
            return "rejected", str(error)
        return "exception", "".join(traceback.format_exception(error, limit=-3))
    reasons = "; ".join(result.weak_reason for result in results if result.weak)
    remarks = "; ".join(dict.fromkeys(remark for result in results for remark in result.remarks))
    resolution = max((result.resolution or 0 for result in results), default=0)
    mark = "blind" if any(result.blind for result in results) else "coarse" if reasons else "passes"
    return mark, "; ".join(filter(None, [reasons, f"resolution {100 * resolution:.3g}%", remarks]))


def judged(sample: Sample) -> Record | None:
    results = torchs_own_results(sample)
    if results is None or sum(x.numel() for x in tensors_in((sample.args, results))) > MOST_ELEMENTS:
        return None
    start = time.perf_counter()
    (right, message), wrong = outcome(sample.function, sample), ""
    if right in ("passes", "coarse", "blind") and any(map(shows_a_fault, results)):
        wrong, complaint = outcome(faulty(sample.function), sample)
        message = complaint if wrong == "exception" else message
    return Record(
        sample.entry, sample.dtype, sample.index, right, wrong, message, time.perf_counter() - start
    )


def headings(record: Record) -> list[str]:
    wrong = {"passes": "accepted with no mark", "coarse": "accepted as coarse", "blind": "accepted as blind"}
    found = [f"right {record.right}"]
    return [*found, f"wrong {wrong.get(record.wrong, record.wrong)}"] if record.wrong else found


def report(records: Sequence[Record], listed: str | None) -> None:
    by_heading = defaultdict(list)
    for record in records:
        for heading in headings(record):
            by_heading[heading].append(record)
    print(f"{len(records):,} samples of {len({record.entry for record in records})} entries")
    for heading, own in sorted(by_heading.items()):
        dtypes = Counter(record.dtype.removeprefix("torch.") for record in own)
        print(
            f"{len(own):6,}  {heading:30}", ", ".join(f"{dtype} {count}" for dtype, count in dtypes.items())
        )
        if listed and re.search(listed, heading):
            for record in own:
                message = " ".join(record.message.split())
                print(
                    f"{'':8}{record.entry} {record.dtype.removeprefix('torch.')} #{record.index}: {message}"
                )


def sweep(dtypes: Sequence[str], count: int, only: str) -> Iterator[Record]:
    for dtype in dtypes:
        for samples in (operator_samples, module_samples):
            yield from filter(None, map(judged, samples(getattr(torch, dtype), count, only)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--samples", type=int, default=2, help="for each entry and dtype")
    parser.add_argument("--dtypes", nargs="+", default=["float32", "bfloat16"])
    parser.add_argument("--only", default="", metavar="REGEX", help="entries, such as nn.LSTM or linalg.svd")
    parser.add_argument("--list", metavar="REGEX", help="list the samples behind the counts that match")
    parser.add_argument("--out", type=Path, help="write each sample's outcome here, as a line of JSON")
    parser.add_argument("--read", type=Path, help="report on such a file, and run nothing")
    options = parser.parse_args()
    if options.read:
        report([Record(**json.loads(line)) for line in options.read.read_text().splitlines()], options.list)
        return
    warnings.simplefilter("ignore")
    start, records = time.perf_counter(), []
    if options.out:
        options.out.write_text("")
    for record in sweep(options.dtypes, options.samples, options.only):
        records.append(record)
        if options.out:
            with options.out.open("a") as file:
                print(json.dumps(asdict(record)), file=file)
    report(records, options.list)
    print(f"{time.perf_counter() - start:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
