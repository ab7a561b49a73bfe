"""The constants that an optimiser may fold into one another, which rounds them once more."""

from opconform.common.graph import Node, Program

_WEIGHTED = ("Conv", "ConvTranspose", "Gemm", "MatMul")
_SCALING = ("BatchNormalization", "Div", "Mul")


def foldable_constants(program: Program) -> set[str]:
    """Those of a layer with constant weights, and of a constant scaling just before or after it."""

    def varying(node: Node) -> list[str]:
        return [name for name in node.inputs if name and name not in program.constants]

    layers = [node for node in program.nodes if node.op in _WEIGHTED and len(varying(node)) == 1]
    scalings = [node for node in program.nodes if node.op in _SCALING and len(varying(node)) == 1]
    return {
        name
        for layer in layers
        for scaling in scalings
        if varying(scaling)[0] in layer.outputs or varying(layer)[0] in scaling.outputs
        for name in layer.inputs + scaling.inputs
        if name in program.constants
    }
