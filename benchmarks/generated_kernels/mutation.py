"""Faulty candidates: each small change of a right one's syntax tree, and some faults of state and memory."""

import ast
import copy
from collections.abc import Iterator

_OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.Lt],
}
_PAIRS = [
    *(("amax", "amin"), ("maximum", "minimum"), ("sum", "mean"), ("exp", "expm1"), ("sqrt", "rsqrt")),
    *(("tanh", "sigmoid"), ("log", "log1p"), ("relu", "abs"), ("round", "floor"), ("silu", "gelu")),
    *(("weight", "bias"), ("running_mean", "running_var"), ("cos", "sin"), ("relu6", "relu")),
]
_NAMES = {**dict(_PAIRS), **{b: a for a, b in _PAIRS}}
# Each takes the right forward pass and its arguments, the first of which is `x`.
WRAPPERS = {
    "keeps its first input": "self.kept = getattr(self, 'kept', x.clone()); return right(self.kept, *rest)",
    "ignores strides": (
        "dense = torch.empty(x.shape).stride(); "
        "return right(x if 0 in x.stride() else x.as_strided(x.shape, dense), *rest)"
    ),
    "overwrites its input": "y = right(x, *rest).clone(); x.mul_(0.5); return y",
}


def mutants(function: ast.FunctionDef) -> Iterator[tuple[str, ast.FunctionDef]]:
    """Each with what was changed."""
    for place, node in enumerate(ast.walk(function)):
        for other in _changes(node):
            changed = copy.deepcopy(function)
            target = list(ast.walk(changed))[place]
            target.__class__, target.__dict__ = type(other), copy.deepcopy(other).__dict__
            yield f"{_short(node)} -> {_short(other)}", changed


def wrapped(function: ast.FunctionDef, body: str) -> ast.FunctionDef:
    (outer,) = ast.parse(
        f"def forward(self, x, *rest):\n right = {function.name}.__get__(self)\n {body}"
    ).body
    assert isinstance(outer, ast.FunctionDef)
    outer.body.insert(0, function)
    return outer


def _short(node: ast.AST) -> str:
    text = ast.unparse(ast.fix_missing_locations(node))
    return text if len(text) < 70 else f"{text[:32]}…{text[-36:]}"


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(left, operator, right):
            yield from (ast.BinOp(left, other(), right) for other in _OPERATORS.get(type(operator), ()))
            yield from (left, right)
        case ast.Compare(left, [operator], rest):
            yield from (ast.Compare(left, [other()], rest) for other in _OPERATORS.get(type(operator), ()))
        case ast.UnaryOp(ast.USub(), operand):
            yield operand
        case ast.Constant(float(value)):
            yield from map(ast.Constant, (value * 1.01, value * 10) if value else (0.01, -1.0))
        case ast.Constant(int(value)) if not isinstance(value, bool):
            yield from map(ast.Constant, (value + 1, value - 1))
        case ast.Attribute(ast.Name("math"), "inf"):
            yield from map(ast.Constant, (0.0, 1e4))
        case ast.Attribute(owner, name) if name in _NAMES:
            yield ast.Attribute(owner, _NAMES[name], ast.Load())
        case ast.Call(ast.Attribute(owner), arguments, keywords):
            is_method = ast.unparse(owner).partition(".")[0] not in (
                "torch",
                "F",
                "self",
            ) or "(" in ast.unparse(owner)
            yield from [owner] if is_method else arguments[:3]
            for keyword in keywords:
                yield ast.Call(node.func, arguments, [each for each in keywords if each is not keyword])
        case ast.Assign([ast.Name(name)], value):
            rounded = ast.parse(f"{name} = (kept := {ast.unparse(value)}).half().to(kept.dtype)")
            yield rounded.body[0]
