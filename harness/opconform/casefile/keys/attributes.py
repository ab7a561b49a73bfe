"""A node's attributes, checked against the operator's signature and put in ONNX's terms."""

from collections.abc import Callable
from typing import Any

from opconform import dtypes
from opconform.casefile.keys.literals import literal_tensor, words_of
from opconform.casefile.templates.variables import plain
from opconform.casefile.text.item import Item, Mistakes
from opconform.common.suggest import did_you_mean, spelled
from opconform.ops import Operator
from opconform.ops.core.signature import HOLD_A_DTYPE
from opconform.ops.core.validation import InvalidInput


def read_attributes(
    item: Item,
    operator: Operator,
    opset: int,
    dtype: str,
    *,
    valid: bool,
    read_body: Callable[[Item], Any] | None = None,
) -> dict[str, Any]:
    """Those that are set. `valid` is false if the operator is meant to reject them."""
    known = operator.signature(opset).attributes
    attrs, named, mistakes = {}, set(), Mistakes()
    for key, entry in ({} if item.value is None else item.entries()).items():
        if entry.value is None:
            continue
        with mistakes:
            name = spelled(key, known)
            if name is None:
                raise Item(key, entry.line, item.label).mistake(_unknown(key, operator, opset))
            if name in named:
                raise entry.mistake(f"duplicate attribute {name}")
            named.add(name)
            kind = known[name].kind
            value = (
                read_body(entry)
                if read_body and kind == "graph"
                else _value(entry, name, kind, operator, dtype)
            )
            if isinstance(value, str):
                value = spelled(value, [str(choice) for choice in operator.choices.get(name, ())]) or value
            attrs[name] = value
            try:
                if valid:
                    operator.check_choices({name: value}, opset)
            except InvalidInput as error:
                raise entry.mistake(str(error)) from None
    mistakes.check()
    if missing := [name for name, spec in known.items() if spec.required and name not in named]:
        raise item.mistake(f"{operator.name} needs the attribute {' and '.join(missing)}")
    return attrs


def _unknown(name: str, operator: Operator, opset: int) -> str:
    signature = operator.signature(opset)
    if spelled(name, [port.name for port in signature.inputs]):
        return f"{name} is an input of {operator.name} at opset {opset}, not an attribute"
    if spelled(name, operator.signature().attributes):
        return f"{operator.name} has no attribute {name} yet at opset {opset}; set a later opset"
    return f"{operator.name} has no attribute {name}{did_you_mean(name, signature.attributes)}"


def _value(item: Item, name: str, kind: str, operator: Operator, dtype: str) -> Any:
    if kind in ("ints", "floats", "strings"):
        parts = item.items() if isinstance(item.value, list) else [item]
        return [_value(part, name, kind[:-1], operator, dtype) for part in parts]
    if kind == "int":
        if name in HOLD_A_DTYPE and isinstance(item.value, str):
            return dtypes.ONNX_CODES[item.dtype()]
        return int(item.value) if isinstance(item.value, bool) else item.integer()
    if kind == "float":
        number = item.real(words_of("float32"))
        return float(dtypes.convert(number, "float32")) if operator.is_onnx or operator.vendor else number
    if kind == "tensor":
        fields = item.fields(("values", "dtype", "shape"))
        dtype = fields["dtype"].dtype() if "dtype" in fields else dtype
        return literal_tensor(item, fields, dtype, rounded=True)
    return item.flag() if kind == "bool" else item.text() if kind == "string" else plain(item.value)
