"""Values for a model's inputs: from the user's files, and made up where those give none."""

import shlex
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
from onnx import numpy_helper

from opconform import dtypes
from opconform.casefile.keys.values import stored_array
from opconform.common.suggest import did_you_mean
from opconform.dtypes import Array
from opconform.ops.core.validation import limit_size
from opconform.tools.onnx_models.model_file import ModelFile, blaming, require_small

Axes = list[int | str]


class InputSet(NamedTuple):
    arrays: Mapping[str, Array]
    made_up: tuple[str, ...] = ()
    recorded: Mapping[str, Array] | None = None  # the outputs that a folder of ONNX's test data expects


def data_sets(folder: Path) -> list[Path]:
    return sorted(folder.glob("test_data_set_*"), key=lambda path: (len(path.name), path.name))


def input_sets(
    model: ModelFile, paths: Sequence[Path], dims: Mapping[str, Sequence[int]], seed: int = 0
) -> list[InputSet]:
    """The files and the sizes of each axis are read side by side. A list of one holds for all."""
    files = [each for path in paths for each in data_sets(path) or [path]]
    count = max([1, len(files), *map(len, dims.values())])
    with blaming(model.path):
        named = [axis for value in model.inputs for axis in _axes(value) if isinstance(axis, str)]
        for name in (name for name in dims if name not in named):
            raise ValueError(f"it has no dynamic axis {name}{did_you_mean(name, named)}")
        for name, given in {
            "--inputs": files,
            **{f"--dim {name}": each for name, each in dims.items()},
        }.items():
            if len(given) not in (0, 1, count):
                raise ValueError(f"{name} has {len(given)} values, where another list has {count}")
    found = []
    for place in range(count):
        sizes = {name: each[place % len(each)] for name, each in dims.items()}
        given = _read(model, files[place % len(files)], sizes) if files else InputSet({})
        with blaming(model.path):
            rest = _made_up([x for x in model.inputs if x.name not in given.arrays], sizes, seed + place)
        found.append(InputSet({**given.arrays, **rest}, tuple(rest), given.recorded))
    return found


def _axes(value: onnx.ValueInfoProto) -> Axes:
    return [
        dim.dim_value
        if dim.HasField("dim_value") and dim.dim_value >= 0
        else dim.dim_param or f"{value.name}:{axis}"
        for axis, dim in enumerate(value.type.tensor_type.shape.dim)
    ]


def _read(model: ModelFile, path: Path, sizes: dict[str, int]) -> InputSet:
    """Adds to `sizes` those that the arrays show."""
    values = {value.name: value for value in model.inputs}
    with blaming(path):
        numbered = _numbered(path, "input", model.inputs)
        arrays = numbered or dict(_named(path))
        if not arrays and any(value.type.HasField("tensor_type") for value in model.inputs):
            raise ValueError("it holds no input; give a .npz file, or a folder of NAME.npy or of input_N.pb")
        for name in (name for name in arrays if name not in values):
            raise ValueError(f"the model has no input {name}{did_you_mean(name, values) or _listed(values)}")
        fitted = {name: _fitted(array, values[name], sizes) for name, array in arrays.items()}
        return InputSet(fitted, (), _numbered(path, "output", model.proto.graph.output) or None)


def _listed(names: Mapping[str, object]) -> str:
    return f"; it has {', '.join(list(names)[:8])}"


def _numbered(folder: Path, role: str, values: Sequence[onnx.ValueInfoProto]) -> dict[str, Array]:
    """A tensor that has the name of one of the `values` is that one. Any other goes by its number."""
    names, found = [x.name for x in values], dict[str, Array]()
    for number, value in enumerate(values):
        if value.type.HasField("tensor_type") and (file := folder / f"{role}_{number}.pb").exists():
            tensor = onnx.load_tensor(file)
            if (name := tensor.name if tensor.name in names else value.name) in found:
                raise ValueError(f"{file.name} and an earlier file both hold the {role} {name}")
            found[name] = numpy_helper.to_array(tensor)
    return found


def _named(path: Path) -> Iterator[tuple[str, Array]]:
    if path.is_dir():
        yield from ((file.stem, stored_array(file)) for file in sorted(path.glob("*.npy")))
        return
    with zipfile.ZipFile(path) as archive:
        require_small(sum(member.file_size for member in archive.infolist()))
    with np.load(path) as archive:
        try:
            yield from ((name, np.asarray(array)) for name, array in archive.items())
        except MemoryError:
            raise ValueError("it states a shape that is far larger than its data") from None


def _fitted(array: Array, value: onnx.ValueInfoProto, sizes: dict[str, int]) -> Array:
    name, axes = value.name, _axes(value)
    limit_size(array.shape)
    if value.type.tensor_type.HasField("shape"):
        fixed = (axis if isinstance(axis, int) else size for axis, size in zip(axes, array.shape))
        if len(axes) != array.ndim or tuple(fixed) != array.shape:
            raise ValueError(f"{name} has shape {list(array.shape)}, where the model takes {axes}")
        sizes |= {
            axis: size for axis, size in zip(axes, array.shape) if isinstance(axis, str) and axis not in sizes
        }
    dtype = dtypes.BY_ONNX_CODE.get(value.type.tensor_type.elem_type)
    if array.dtype == "V2":  # how NumPy saves bfloat16
        array = array.view(dtypes.NUMPY["bfloat16"])
    if dtype is None or dtypes.name_of(array) == dtype:
        return np.array(array)
    if array.dtype.kind not in "biuf" and dtypes.name_of(array) not in dtypes.NUMPY:
        raise ValueError(f"{name} holds {array.dtype}, not real numbers")
    converted = dtypes.convert(np.array(array), dtype)
    if not dtypes.is_float(dtype) and not np.array_equal(converted, array):
        raise ValueError(f"{name} holds values that do not fit the model's {dtype}")
    return converted


def _made_up(values: Sequence[onnx.ValueInfoProto], sizes: Mapping[str, int], seed: int) -> dict[str, Array]:
    """Normal floats. Integers are 0 or 1, which suits token ids, masks and indices alike."""
    named = dict.fromkeys(axis for value in values for axis in _axes(value) if isinstance(axis, str))
    if hints := [f"--dim {shlex.quote(f'{name}=N')}" for name in named if name not in sizes]:
        raise ValueError(f"its dynamic axes need sizes, or give --inputs: {' '.join(hints)}")
    random, arrays = np.random.default_rng(seed), {}
    for value in values:
        shape = [sizes[axis] if isinstance(axis, str) else axis for axis in _axes(value)]
        limit_size(shape)
        if dtype := dtypes.BY_ONNX_CODE.get(value.type.tensor_type.elem_type):
            drawn = random.normal(size=shape) if dtypes.is_float(dtype) else random.random(shape) < 0.8
            arrays[value.name] = dtypes.convert(drawn, dtype)
    return arrays
