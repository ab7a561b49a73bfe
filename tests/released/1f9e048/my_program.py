"""A program that uses the harness as a library. It prints what it finds."""

import numpy as np

import opconform
from opconform import conventions


class Tables(opconform.EagerBackend):
    name, directions = "tables", ("forward",)
    kernels = conventions.namesakes(np, "Abs Add") | {"Neg": conventions.plain(np.negative)}

    def tensor(self, array):
        return array

    def array(self, tensor):
        return np.asarray(tensor)


cases = opconform.load_cases("cases.yaml", ops=["Neg", "Abs"])
for case in cases:
    print(case.id, case.name, case.op, case.dtype, dict(case.params), case.directions, len(case.nodes))

check = opconform.Check(cases[0], "backward", seed=3, precision=opconform.Precision(ulps=1))
upstream = check.inputs[opconform.upstream_name("Y")]
print(sorted(check.reference), sorted(check.bounds))
for gradient in (-upstream, upstream):
    result = check.judge({opconform.gradient_name("X"): gradient})
    print(result.status, result.unexpected, result.message.splitlines()[0])

print([result.status for result in opconform.run(cases[:1] + cases[-1:], Tables(), seed=1)])

inputs = {"x": np.array([1, -2], np.float32)}
program = opconform.Program((opconform.Node("Abs", ("x",), ("y",)),), inputs, {}, ("y",))
print(opconform.evaluate(opconform.decompose(program, lambda node: True), inputs)["y"].tolist())
print(opconform.lookup("Softmax").settings({}, [inputs["x"]]), opconform.unwritten("int8", (1,)).tolist())

try:
    opconform.load_cases("missing.yaml")
except opconform.BadFile as error:
    print("refused:", error)
