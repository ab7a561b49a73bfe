"""A case back to the YAML that loads as it."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.casefile.case import BadFile, Case, Input, Values
from opconform.casefile.load import load_mapping
from opconform.casefile.text.yaml_writer import dump
from opconform.common.graph import Node, Subgraph, as_named_around, own_inputs
from opconform.common.tolerance import Tolerance
from opconform.ops.core.signature import HOLD_A_DTYPE

Document = dict[str, Any]


def document(case: Case) -> Document:
    """Leaves nothing to a default but a `Backward`'s empty `wrt` or `sources`."""
    written = {
        "note": case.note,
        "opset": case.nodes[0].opset,
        "dtypes": [case.dtype],
        "seed": case.seed,
        "inputs": {name: _input(spec) for name, spec in case.inputs.items()},
        "graph": graph_document(case.nodes),
        "outputs": list(case.outputs),
        "equivalent": graph_document(case.equivalent),
        "tolerance": list(map(_tolerance, case.tolerances)),
        "expect": {name: _tensor(array) for name, array in case.expect.items()},
        "raises": case.raises is not None and (dict(case.raises) or True),
        "train": case.train and vars(case.train),
        "aliases": case.aliases,
        "may_modify": case.may_modify,
        "lowered": case.lowered,
        "options": case.options,
    }
    return {**_given(written), "backward": _backward(case)}


def loaded(written: Document, name: str = "case") -> Case | None:
    """None if the loader refuses it."""
    try:
        (case,) = load_mapping(written, f"{name}.yaml")
    except BadFile:
        return None
    return case


def readable(case: Case) -> str:
    """As a person would write it: with `op` for one node, and without what the defaults say."""
    written = document(case)
    meaning = dump(written)

    def says_the_same(shorter: Document) -> bool:
        return (other := loaded(shorter)) is not None and dump(document(other)) == meaning

    if len(case.nodes) == 1 and says_the_same(single := _with_op(written)):
        written = single
    for path in list(_optional_keys(written)):
        if says_the_same(shorter := _without(written, path)):
            written = shorter
    inputs = written.get("inputs", {})
    inputs |= {name: spec["shape"] for name, spec in inputs.items() if spec.keys() == {"shape"}}
    return dump(written)


def _with_op(written: Document) -> Document:
    (node,) = written["graph"]
    first = _given({"note": written.get("note"), "op": node["op"], "attrs": node.get("attrs")})
    return first | {key: value for key, value in written.items() if key != "graph"}


def _optional_keys(written: Document) -> Iterator[tuple[str, ...]]:
    for name, spec in written.get("inputs", {}).items():
        yield from (("inputs", name, key) for key in spec)
    yield from (("backward", key) for key in written["backward"] or ())
    yield from (("opset",), ("outputs",), ("backward",))


def _without(written: Document, path: Sequence[str]) -> Document:
    inner = shorter = copy.deepcopy(written)
    for key in path[:-1]:
        inner = inner[key]
    del inner[path[-1]]
    return shorter


def _given(entries: Mapping[str, Any]) -> Document:
    return {key: value for key, value in entries.items() if value}


def graph_document(nodes: Sequence[Node]) -> list[Document]:
    return [
        {"op": node.op, "in": list(own_inputs(node)), "out": list(node.outputs)}
        | _given({"attrs": {name: _attribute(name, value, node) for name, value in node.attrs.items()}})
        for node in nodes
    ]


def _attribute(name: str, value: Any, node: Node) -> Any:
    if isinstance(value, Subgraph):
        body = as_named_around(value, node, f"{node.outputs[0]}.")
        return _given(
            {"inputs": list(body.inputs), "graph": graph_document(body.nodes), "outputs": list(body.outputs)}
        )
    if isinstance(value, np.ndarray):
        return {**_tensor(value), "dtype": dtypes.name_of(value)}
    if isinstance(value, float):
        return _shortest(value, "float32")
    return dtypes.BY_ONNX_CODE.get(value, value) if name in HOLD_A_DTYPE else value


def _tensor(array: dtypes.Array) -> Document:
    return {"shape": list(array.shape), "values": dtypes.widest(array).ravel().tolist()}


def _shortest(number: float, dtype: str) -> float:
    """With no more digits than it takes to name that number of the dtype, if it is one."""
    if dtype in ("float16", "float32") and float(stored := dtypes.convert(number, dtype)[()]) == number:
        return float(str(stored))
    return number


def _input(spec: Input) -> Document:
    written = {"shape": list(spec.shape), "dtype": spec.dtype, **_values(spec.values)}
    return written | _given({"const": spec.const, "layout": spec.layout})


def _values(values: Values) -> Document:
    if values.kind == "special":
        written = {**_values(values.arguments), "special": list(values.scattered) or True}
    else:
        written = {values.kind: str(values.arguments) if values.kind == "file" else list(values.arguments)}
    fills = [
        {"value": value} | _given({"from": list(starts), "to": list(stops)})
        for value, starts, stops in values.fills
    ]
    return written | _given({"sorted": values.sorted, "fill": fills})


def _backward(case: Case) -> Document | bool:
    if case.backward is None:
        return False
    upstream = case.backward.upstream
    return _given(
        {"wrt": case.backward.wrt, "from": case.backward.sources, "order": 2 * (case.backward.order > 1)}
    ) | {
        "upstream": {"input": upstream}
        if isinstance(upstream, str)
        else _values(upstream) | _given({"layout": case.backward.layout})
    }


def _tolerance(rule: Tolerance) -> Document:
    limits = {"ulp": {"ulp": rule.ulp}, "isclose": {"rtol": rule.rtol, "atol": rule.atol}}
    narrowed = _given({"backend": rule.backends, "tensor": rule.tensors})
    return {**limits.get(rule.kind, {rule.kind: True}), **narrowed}
