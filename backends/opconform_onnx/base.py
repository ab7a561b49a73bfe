"""What every runtime that takes an ONNX model and a dictionary of arrays shares."""

from collections.abc import Callable, Mapping, Sequence

import onnx

from opconform import Backend, Compiled, OnnxModel, Outcome, Program, to_onnx
from opconform.dtypes import Array
from opconform_onnx.rewrites import REWRITES
from opconform_onnx.script import model_source

Runner = Callable[[dict[str, Array]], Sequence[Array]]


class ModelBackend(Backend):
    takes_strides = has_views = False
    takes_dynamic = True
    max_opset = 29
    domains: tuple[str, ...] = ()  # of the vendors whose operators it has, such as com.microsoft
    run_source: str  # defines `VERSION` and `run(inputs)`, given what `model_source` does

    def load(self, model: onnx.ModelProto) -> Runner:
        """A function from the model's inputs, in their order, to its outputs."""
        raise NotImplementedError

    def compile(self, program: Program) -> Compiled:
        model = to_onnx(program, max_opset=self.max_opset, rewrites=REWRITES, domains=self.domains)
        return Loaded(model, self.load(model.proto))

    def script(self, program: Program, literal: Callable[[Array], str]) -> str:
        model = to_onnx(program, max_opset=self.max_opset, rewrites=REWRITES, domains=self.domains).proto
        return model_source(model, literal) + self.run_source


class Loaded(Compiled):
    def __init__(self, model: OnnxModel, runner: Runner) -> None:
        self.inputs = [value.name for value in model.proto.graph.input if value.name in model.program.inputs]
        self.outputs = [value.name for value in model.proto.graph.output]
        self.runner, self.via, self.lowered = runner, model.via, model.program
        if model.program.inspected:
            self.graphs = {"before.onnx": model.proto.SerializeToString()}

    def run(self, inputs: Mapping[str, Array]) -> Outcome:
        return Outcome(dict(zip(self.outputs, self.runner({name: inputs[name] for name in self.inputs}))))
