"""What the case files cannot show about products, recurrent layers and attention."""

import numpy as np
import pytest

from opconform import Node, Program, dtypes, evaluate, upstream_name
from opconform.ops.core import InvalidInput
from opconform.reference.bounded import Reference


def drawn(dtype, **tensors):
    random = np.random.default_rng(0)
    return {
        name: dtypes.convert(random.normal(0, std, shape), dtype) for name, (shape, std) in tensors.items()
    }


def relative_bound(tensor):
    assert tensor.error.open is None
    return np.linalg.norm(tensor.error.reach) / np.linalg.norm(tensor.array)


@pytest.mark.parametrize(("name", "gates"), [("RNN", 1), ("GRU", 3), ("LSTM", 4)])
def test_recurrent_bounds_stay_level_over_time(name, gates):
    def bounds(steps):
        inputs = drawn(
            "bfloat16",
            X=((steps, 3, 4), 1),
            W=((1, gates * 16, 4), 0.4),
            R=((1, gates * 16, 16), 0.2),
            **{upstream_name("Y"): ((steps, 1, 3, 16), 1)},
        )
        node = Node(name, ("X", "W", "R"), ("Y",), {}, 22)
        values = Reference().run(Program((node,), inputs, {}, ("Y",), wrt=("X", "R"), sources=("Y",)))
        return np.array([relative_bound(values[key]) for key in ("Y", "grad(X)", "grad(R)")])

    assert (bounds(20) < 2.5 * bounds(3)).all()


def test_a_key_far_ahead_leaves_attention_tightly_bounded_in_16_bits():
    given = {"Q": [[[[30]]]], "K": [[[[1], [40]]]], "V": [[[[5], [7]]]]}
    inputs = {name: dtypes.convert(value, "bfloat16") for name, value in given.items()}
    node = Node("Attention", ("Q", "K", "V"), ("Y",), {}, 23)
    assert relative_bound(Reference().run(Program((node,), inputs, {}, ("Y",)))["Y"]) < 0.05


@pytest.mark.parametrize(
    ("name", "shapes", "first"),
    [("Gemm", [(2, 2, 3), (3, 4)], 29), ("Attention", [(1, 1, 3, 2)] * 3 + [(3, 2)], 24)],
)
def test_shapes_that_a_later_opset_allows_are_invalid_before_it(name, shapes, first):
    inputs = {f"x{index}": np.ones(shape, np.float32) for index, shape in enumerate(shapes)}

    def run(opset):
        return evaluate(Program((Node(name, tuple(inputs), ("y",), {}, opset),), inputs, {}, ("y",)), inputs)

    assert np.isfinite(run(first)["y"]).all()
    with pytest.raises(InvalidInput, match=f"before opset {first}"):
        run(first - 1)


@pytest.mark.parametrize("equation", ["iji,jk,k...->...i", "Bab,aB,c...", "aba,bc,c...->", "...ab,ba,c..."])
def test_einsum_agrees_with_numpy(equation):
    inputs = drawn("float64", a=((3, 3, 3), 1), b=((3, 3), 1), c=((3,) if equation[-1] == ">" else (3, 3), 1))
    node = Node("Einsum", tuple(inputs), ("y",), {"equation": equation}, 22)
    got = evaluate(Program((node,), inputs, {}, ("y",)), inputs)["y"]
    np.testing.assert_allclose(got, np.einsum(equation, *inputs.values()), 1e-12)
