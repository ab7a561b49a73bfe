"""An adapter that runs a decomposed graph, or its gradient graph, through ONNX's own evaluator."""

import onnx.reference

from opconform import Backend, Compiled, HarnessError, Outcome, Unsupported, dtypes, to_onnx


class Session(Compiled):
    def __init__(self, model):
        self.via, self.remarks = model.via, ("interpreted",)
        self.names = [value.name for value in model.proto.graph.input]
        self.session = onnx.reference.ReferenceEvaluator(model.proto)

    def run(self, inputs):
        values = self.session.run(None, {name: inputs[name] for name in self.names})
        return Outcome(dict(zip(self.session.output_names, values)))


class backend(Backend):
    name, version, takes_strides = "interpreter", "2.0", False

    def __init__(self, opset="22"):
        self.opset = int(opset)

    def compile(self, program):
        if any(dtypes.name_of(array) == "float16" for array in program.inputs.values()):
            raise Unsupported("no float16")
        return Session(to_onnx(program, max_opset=self.opset))

    def explain(self, error):
        return HarnessError(str(error)) if isinstance(error, KeyError) else error
