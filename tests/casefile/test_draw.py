import os
import subprocess
import sys

import numpy as np
import pytest

from opconform import dtypes
from opconform.casefile.case import BadFile
from opconform.casefile.draw import draw_inputs, draw_upstream
from opconform.common.graph import TensorType
from support.case_text import case_of, cases_of, problems_of

pytestmark = pytest.mark.filterwarnings("error")


def text_of(spec, dtype="float32"):
    return f"op: Concat\nattrs: {{axis: 0}}\ndtypes: {dtype}\ninputs: [{spec}]"


def drawn(spec, dtype="float32", **where):
    return draw_inputs(case_of(text_of(spec, dtype), **where), 0)["inputs0"]


@pytest.mark.parametrize("dtype", dtypes.ALL)
@pytest.mark.parametrize(
    "keys",
    ["", "normal: [0, max]", "uniform: [min, max]", "linspace: [min, max]", "special: true", "values: 1"],
)
def test_every_kind_fills_any_shape_in_any_dtype(dtype, keys):
    for shape in ([], [0, 3], [5, 7]):
        array = drawn(f"{{shape: {shape}, {keys}}}", dtype)
        assert (type(array), array.shape, dtypes.name_of(array)) == (np.ndarray, tuple(shape), dtype)
        assert array.flags.c_contiguous and array.flags.writeable


def test_distributions_have_the_stated_parameters():
    normal = drawn("{shape: [20000], normal: [3, 0.5]}")
    assert (normal.mean(), normal.std()) == pytest.approx((3, 0.5), abs=0.02)
    uniform = drawn("{shape: [20000], uniform: [-2, 6]}")
    assert (uniform.min(), uniform.mean(), uniform.max()) == pytest.approx((-2, 2, 6), abs=0.06)
    assert set(drawn("{shape: [200], randint: [-1, 2]}")) == {-1, 0, 1}
    assert set(drawn("{shape: [200], randint: [-5, 2]}", "uint8")) == {0, 1}
    assert drawn("{shape: [2, 2], linspace: [0, 3]}").tolist() == [[0, 1], [2, 3]]
    assert drawn("{shape: [5], values: [1, 2]}").tolist() == [1, 2, 1, 2, 1]
    assert drawn("[2000]", "bool").mean() == pytest.approx(0.5, abs=0.05)


def test_integers_round_clip_and_stay_exact():
    assert drawn("{shape: [3], linspace: [-300, 300]}", "int8").tolist() == [-128, 0, 127]
    assert drawn("{shape: [2], linspace: [0.6, max]}", "uint64").tolist() == [1, 2**64 - 1]
    assert drawn("{values: [2**53+1, max-1, max/2]}", "int64").tolist() == [2**53 + 1, 2**63 - 2, 2**62 - 1]
    assert set(drawn("{shape: [50], randint: [max-1, max+1]}", "uint64").tolist()) == {2**64 - 2, 2**64 - 1}


def test_words_are_those_of_the_inputs_dtype():
    array = drawn("{values: [max, min, tiny, eps, -inf, NaN, -0]}", "float16")
    assert repr(array.tolist()) == repr([65504.0, -65504.0, 2.0**-14, 2.0**-10, -np.inf, np.nan, -0.0])


def test_default_values_keep_to_the_operators_domain():
    for case in cases_of("op: Div\ndtypes: [float16, int8, uint64]\ninputs: [[500], [500]]"):
        inputs = draw_inputs(case, 0)
        assert inputs["A"].min() <= 0 < inputs["B"].min()


@pytest.mark.parametrize("dtype", dtypes.FLOATS)
def test_every_float_edge_value_appears(dtype):
    form, array = dtypes.FORMATS[dtype], drawn("{shape: [19], special: true}", dtype)
    found = set(map(repr, dtypes.widest(array).tolist()))
    sizes = (0.0, 1.0, np.inf, np.nan, form.largest, form.smallest_normal, form.smallest)
    assert len(found) == 19
    assert found >= {repr(sign * size) for size in sizes for sign in (1, -1)}


def test_integer_edge_values_are_those_that_fit():
    assert set(drawn("{shape: [9], special: true}", "int64").tolist()) >= {-(2**63), 2**63 - 2, 2**53 + 1}
    assert set(drawn("{shape: [4], special: true}", "uint8").tolist()) == {0, 1, 254, 255}


def test_listed_special_values_take_a_quarter_and_sorting_is_flat():
    array = drawn("{shape: [8, 10], uniform: [1, 2], special: [-5, 9], sorted: true}").ravel()
    assert array[:10].tolist() == [-5] * 10 and array[-10:].tolist() == [9] * 10
    assert array[10] >= 1 and array[-11] <= 2 and (np.diff(array) >= 0).all()


def test_values_depend_on_the_seeds_and_the_input_alone():
    first, renamed, reseeded = cases_of("""
        op: Add
        inputs: {a: [9], b: [9]}
        cases:
          - name: first
          - {name: renamed, op: Sub, inputs: {b: [1], a: [9]}}
          - {name: reseeded, seed: 1}
    """)
    inputs = draw_inputs(first, 0)
    assert (inputs["A"] == draw_inputs(renamed, 0)["A"]).all()
    for other in (inputs["B"], draw_inputs(first, 1)["A"], draw_inputs(reseeded, 0)["A"]):
        assert (inputs["A"] != other).all()


def test_another_process_draws_the_same():
    spec = "{shape: [30], special: true}"
    script = (
        "import pathlib, sys; from opconform.casefile import draw, load;"
        "(case,) = load.load_text(sys.argv[1], pathlib.Path('elsewhere.yaml'), 'elsewhere.yaml');"
        "print(draw.draw_inputs(case, 0)['inputs0'].tolist())"
    )
    command = [sys.executable, "-c", script, text_of(spec)]
    output = subprocess.check_output(command, env={**os.environ, "PYTHONHASHSEED": "123"}, text=True)
    assert output.strip() == str(drawn(spec).tolist())


def test_upstream_gradients_differ_by_output_and_step_and_literals_repeat():
    case, kind = case_of("op: Neg\ninputs: [[3]]"), TensorType("float64", (3,))
    draws = [draw_upstream(case, 0, name, kind, step) for name in ("X", "Y") for step in (0, 1)]
    assert len(np.unique([*draws, draw_inputs(case, 0)["X"]])) == 15
    case = case_of("op: Neg\ninputs: [[3]]\nbackward: {upstream: {values: [1, 2]}}")
    assert draw_upstream(case, 0, "Y", kind).tolist() == [1, 2, 1]


def test_a_file_is_found_beside_the_case_and_converted(tmp_path):
    path = tmp_path / "t.yaml"
    np.save(tmp_path / "x.npy", np.arange(6, dtype=">f8").reshape(2, 3).T)
    np.save(tmp_path / "b.npy", dtypes.convert([1.5, 300], "bfloat16"))
    assert drawn("{file: x.npy}", "int8", path=path).tolist() == [[0, 3], [1, 4], [2, 5]]
    assert drawn("{file: b.npy}", "bfloat16", path=path).tolist() == [1.5, 300]
    with pytest.raises(BadFile, match="do not fit int32"):
        drawn("{file: b.npy}", "int32", path=path)


def test_a_bad_file_is_refused_from_its_header(tmp_path):
    np.save(tmp_path / "pickled.npy", np.array([{}], object))
    np.save(tmp_path / "small.npy", np.zeros(3))
    (tmp_path / "text.npy").write_text("1, 2, 3")
    with (tmp_path / "huge.npy").open("wb") as file:
        np.lib.format.write_array_header_1_0(
            file, {"descr": "<f4", "fortran_order": False, "shape": (2**40,)}
        )
    for name in ("pickled", "text", "huge"):
        ((_, message),) = problems_of(text_of(f"{{file: {name}.npy}}"), tmp_path / "t.yaml")
        assert "cannot be read as a .npy array" in message
    ((_, message),) = problems_of(text_of("{file: small.npy, shape: [4]}"), tmp_path / "t.yaml")
    assert "has shape [3], not [4]" in message
