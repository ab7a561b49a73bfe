"""A job as a backend can take it, given the limits that it or its options declare."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from opconform import dtypes
from opconform.adapter.backend import Backend, Unsupported
from opconform.common.graph import Program
from opconform.ops import lookup

OPTIONS = ("constants", "views", "thorough", "protect")
# The inputs that say what an operator does, and not what it does that to.
_SETTINGS = {
    *("axes", "axis", "pads", "shape", "starts", "ends", "steps", "split", "repeats", "scales", "sizes"),
    *("roi", "k", "K", "depth", "values", "start", "limit", "delta", "min", "max", "constant_value", "ratio"),
    *("training_mode", "output_shape", "image_shape", "block_shape", "size", "sequence_lens"),
    *("count", "dft_length", "frame_step", "frame_length", "num_mel_bins", "sample_rate", "lower_edge_hertz"),
    *("upper_edge_hertz", "max_output_boxes_per_class", "iou_threshold", "score_threshold", "window"),
}
_OF_QUANTISATION = ("_scale", "_zero_point")


class Limits(NamedTuple):
    wants_constants: bool
    has_views: bool
    is_thorough: bool = False
    protects: bool = False

    @classmethod
    def of(cls, backend: Backend, options: Mapping[str, str] = {}) -> "Limits":
        """Options override what the backend says. Raises ValueError."""
        own = (backend.wants_constants, backend.has_views, backend.thorough, False)
        limits = cls(*(_flag(name, options.get(name, ""), default) for name, default in zip(OPTIONS, own)))
        if limits.protects and backend.device.lower() != "cpu":
            raise ValueError("protect=true guards the host's memory, and so needs a backend on the CPU")
        return limits

    def applied(self, program: Program) -> Program:
        """Raises Unsupported."""
        if program.aliases and not self.has_views:
            raise Unsupported("it gives no control over where outputs are stored")
        if not self.wants_constants or program.original:
            return program
        fixed = settings_in(program) - {*program.wrt, *program.aliases.values()}
        if changing := fixed & program.dynamic.keys():
            raise Unsupported(f"it wants {min(changing)} as a constant, and that changes from call to call")
        return replace(
            program,
            inputs={name: array for name, array in program.inputs.items() if name not in fixed},
            constants={
                **program.constants,
                **{x: array for x, array in program.inputs.items() if x in fixed},
            },
        )


def require_taken(backend: Backend, program: Program) -> None:
    """Raises Unsupported. A user's own model goes to the backend as it is."""
    if program.order > backend.max_order:
        raise Unsupported("it gives no second derivatives")
    given = map(dtypes.name_of, (*program.inputs.values(), *program.constants.values()))
    found = {*given, *(kind.dtype for kind in program.types.values())}.intersection(dtypes.NARROW)
    if not program.original and (lacking := found.difference(backend.narrow_dtypes)):
        raise Unsupported(f"it takes no {min(lacking)}")


def _flag(name: str, text: str, default: bool) -> bool:
    if text.lower() not in ("", "true", "false"):
        raise ValueError(f"{name} must be true or false, not {text!r}")
    return text.lower() == "true" if text else default


def settings_in(program: Program) -> set[str]:
    found = set()
    for node in program.nodes:
        operator = lookup(node.op, node.opset)
        if not operator.is_onnx:
            continue
        for index, name in enumerate(node.inputs):
            port = operator.signature().input_at(index).name
            is_keys = (node.op, port) == ("Attention", "K")
            is_stored = node.op == "ConstantOfShape" or (node.op == "BatchNormalization" and index > 0)
            if (port in _SETTINGS and not is_keys) or port.endswith(_OF_QUANTISATION) or is_stored:
                found.add(name)
    return found
