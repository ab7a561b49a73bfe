"""A job as a backend can take it, given the limits that it or its options declare."""

from dataclasses import replace
from typing import NamedTuple

from opconform.adapter.backend import Backend, Unsupported
from opconform.model.graph import Program
from opconform.ops import lookup

# The inputs that say what an operator does, and not what it does that to.
_SETTINGS = {
    *(
        "axes",
        "axis",
        "pads",
        "shape",
        "starts",
        "ends",
        "steps",
        "split",
        "repeats",
        "scales",
        "sizes",
        "roi",
    ),
    *("k", "K", "depth", "values", "start", "limit", "delta", "min", "max", "constant_value", "ratio"),
    *("training_mode", "output_shape", "image_shape", "block_shape", "size"),
}
_OF_QUANTISATION = ("_scale", "_zero_point")


class Limits(NamedTuple):
    wants_constants: bool
    has_views: bool

    @classmethod
    def of(cls, backend: Backend, constants: str = "", views: str = "") -> "Limits":
        """The texts are options, which override what the backend says. Raises ValueError."""
        return cls(
            _flag("constants", constants, backend.wants_constants), _flag("views", views, backend.has_views)
        )

    def applied(self, program: Program) -> Program:
        """Raises Unsupported."""
        if program.aliases and not self.has_views:
            raise Unsupported("it gives no control over where outputs are stored")
        if not self.wants_constants:
            return program
        fixed = _settings_in(program) - {*program.wrt, *program.aliases.values()}
        return replace(
            program,
            inputs={name: array for name, array in program.inputs.items() if name not in fixed},
            constants={
                **program.constants,
                **{x: array for x, array in program.inputs.items() if x in fixed},
            },
        )


def _flag(name: str, text: str, default: bool) -> bool:
    if text.lower() not in ("", "true", "false"):
        raise ValueError(f"{name} must be true or false, not {text!r}")
    return text.lower() == "true" if text else default


def _settings_in(program: Program) -> set[str]:
    found = set()
    for node in program.nodes:
        operator = lookup(node.op, node.opset)
        for index, name in enumerate(node.inputs if operator.is_onnx else ()):
            port = operator.signature().input_at(index).name
            is_keys = (node.op, port) == ("Attention", "K")
            if (
                (port in _SETTINGS and not is_keys)
                or port.endswith(_OF_QUANTISATION)
                or node.op == "ConstantOfShape"
            ):
                found.add(name)
    return found
