"""ONNX Runtime, through real sessions. It has no autodiff, so backward runs the gradient graph."""

import ctypes
import functools
import math
import os
import tempfile
import uuid
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
os.environ["ORT_CUDA_GEMM_OPTIONS"] = "2"  # no partial sums in 16 bits, which no provider option turns off

import numpy as np
import onnx
import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as errors

from opconform import (
    Backend,
    Compiled,
    HarnessError,
    OnnxModel,
    Outcome,
    Program,
    Unsupported,
    dtypes,
    to_onnx,
    unwritten,
)
from opconform.conventions import hardware_of_cuda
from opconform.dtypes import Array
from opconform_onnx.rewrites import REWRITES
from opconform_onnx.script import onnxruntime_source

_LEVELS = {
    "none": onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL,
    "basic": onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC,
    "all": onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL,
}
_REJECTIONS = (
    errors.Fail,
    errors.InvalidArgument,
    errors.InvalidGraph,
    errors.RuntimeException,
    RuntimeError,
)
# Kernels that are registered but say, once created or run, that they lack the type or the attribute.
_NO_KERNEL = (
    "data type is not supported with Scatter",
    "Non per-tensor quantization is not supported now",
    "Batchwise recurrent operations (layout == 1) are not supported",
    "does not support double yet",
    "DeformConvValidateAndParse Input X must be 4D",
    "Dilation not supported for AutoPadType",
    "Unsupported pooling size",
    "fmod || supports_float_floor_mod was false",
    "Only 4-D or 5-D tensor is supported",
    "Only support GridSample Cubic mode in 4-D cases",
    "' mode only supports",
    "Unsupported value attribute datatype",
)
_NOT_ON_DEVICE = "assigned to the default CPU EP"
_CUDA = "CUDAExecutionProvider"
# No TF32, and no more of the device's memory than a check needs, since other workers share it.
_OPTIONS = {
    _CUDA: {"use_tf32": "0", "arena_extend_strategy": "kSameAsRequested", "cudnn_conv_use_max_workspace": "0"}
}
# A bound output differs from what the kernel made, or from what shape inference foretold.
_OTHER_SHAPE = (
    "shape verification failed",
    "but the computed output shape",
    "Got invalid dimensions for output",
    "Invalid rank for output",
)
_BEFORE_BFLOAT16 = 21  # the next opset gave many operators a new version for that type alone


def _probe(opset: int) -> bytes:
    text = (
        f'<ir_version: 10, opset_import: ["": {opset}]> probe (float[1] x) => (float[1] y) {{ y = Neg(x) }}'
    )
    return onnx.parser.parse_model(text).SerializeToString()


@functools.cache
def _loads(opset: int) -> bool:
    """Each release refuses the opsets that came after it, and has no call that tells which those are."""
    try:
        onnxruntime.InferenceSession(_probe(opset), providers=["CPUExecutionProvider"])
    except _REJECTIONS:
        return False
    return True


def _hardware_of_the_first_gpu() -> str:
    """ONNX Runtime does not tell, so the driver that it has started is asked."""
    driver, capability = ctypes.CDLL("libcuda.so.1"), (ctypes.c_int(), ctypes.c_int())
    # CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR is 75, and _MINOR is the next.
    for attribute, number in enumerate(capability, 75):
        if status := driver.cuDeviceGetAttribute(ctypes.byref(number), attribute, 0):
            raise ValueError(f"CUDA's driver does not say which GPU it has (error {status})")
    return hardware_of_cuda(*(number.value for number in capability))


def with_options(provider: str) -> tuple[str, dict[str, str]]:
    return provider, _OPTIONS.get(provider, {})


class OnnxRuntimeBackend(Backend):
    version = onnxruntime.__version__
    known_failures: Path | None = Path(__file__).parent / "known" / "onnxruntime"
    takes_strides = False
    takes_dynamic = True
    narrow_dtypes: tuple[str, ...] = (
        *dtypes.FLOAT8S,
        dtypes.EXPONENT,
        "float4_e2m1fn",
        *dtypes.NARROW_INTEGERS,
    )
    domains: tuple[str, ...] = ("com.microsoft",)
    max_opset = onnx.defs.onnx_opset_version()

    def __init__(self, optimize: str = "all", provider: str = "CPUExecutionProvider") -> None:
        if optimize.lower() not in _LEVELS:
            raise ValueError(f"optimize must be one of {', '.join(_LEVELS)}, not {optimize!r}")
        if provider not in onnxruntime.get_available_providers():
            raise ValueError(f"{provider} is not among {', '.join(onnxruntime.get_available_providers())}")
        self.level, self.provider = _LEVELS[optimize.lower()], provider
        self.device = provider.removesuffix("ExecutionProvider").lower()
        onnxruntime.set_default_logger_severity(4)  # errors reach us as exceptions
        self.max_opset = next(filter(_loads, range(self.max_opset, 0, -1)))
        self.on_cpu = provider == "CPUExecutionProvider"
        if not self.on_cpu:
            self.max_workers = 1
            if (
                provider
                not in onnxruntime.InferenceSession(
                    _probe(self.max_opset), providers=[provider]
                ).get_providers()
            ):
                raise ValueError(f"{provider} is built in, but finds no device")
            self.hardware = _hardware_of_the_first_gpu() if provider == _CUDA else None

    def compile(self, program: Program) -> Compiled:
        if program.aliases and not self.on_cpu:
            raise Unsupported("outputs are bound in the host's memory, which a device does not work in")
        try:
            return Session(self, self.model(program, self.max_opset))
        except errors.NotImplemented:
            if not program.wrt or program.nodes[0].opset > _BEFORE_BFLOAT16:
                raise
        # A gradient graph is newer than such a case, whose own kernel may not be registered that far.
        return Session(self, self.model(program, _BEFORE_BFLOAT16))

    def model(self, program: Program, max_opset: int) -> OnnxModel:
        return to_onnx(program, max_opset=max_opset, rewrites=REWRITES, domains=self.domains)

    def session(self, model: bytes, optimised: Path | None = None) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = self.level
        options.intra_op_num_threads = 1  # workers, not threads, fill the cores
        options.log_severity_level = 4
        if not self.on_cpu:
            options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
        if optimised:
            options.optimized_model_filepath = str(optimised)
        return onnxruntime.InferenceSession(
            model, options, [with_options(self.provider)], enable_fallback=False
        )

    def session_and_graph(self, model: bytes) -> tuple[onnxruntime.InferenceSession, bytes]:
        """The runtime hands over its optimised graph only as a file."""
        # No folder of its own and no empty file first: file systems take longer over either than the session.
        path = Path(tempfile.gettempdir(), f"opconform-{uuid.uuid4().hex}.onnx")
        try:
            return self.session(model, path), path.read_bytes()
        finally:
            path.unlink(missing_ok=True)

    def element_type(self, dtype: str) -> Any:
        """As the I/O binding names it."""
        return dtypes.ONNX_CODES[dtype]

    def script(self, program: Program, literal: Callable[[Array], str]) -> str:
        model = to_onnx(program, max_opset=self.max_opset, rewrites=REWRITES, domains=self.domains).proto
        return onnxruntime_source(model, literal, self.level.name, with_options(self.provider))

    def explain(self, error: Exception) -> Exception:
        if _NOT_ON_DEVICE in str(error):
            return Unsupported(f"{self.provider} would leave part of the graph to the CPU")
        if isinstance(error, errors.NotImplemented) or any(text in str(error) for text in _NO_KERNEL):
            return Unsupported(str(error).rpartition(" : ")[2].partition(" node with name")[0])
        return error if isinstance(error, _REJECTIONS) else HarnessError(f"{type(error).__name__}: {error}")


class Session(Compiled):
    """Binds by raw pointer, which carries bfloat16 and lets the runtime write into our buffers."""

    def __init__(self, backend: OnnxRuntimeBackend, model: OnnxModel) -> None:
        self.backend, self.program, self.via = backend, model.program, model.via
        self.lowered = model.program
        self.input_names = [
            value.name for value in model.proto.graph.input if value.name in self.program.inputs
        ]
        before = model.proto.SerializeToString()
        halves = not self.program.original and any(
            kind.dtype == "float16" for kind in self.program.types.values()
        )
        if not (self.program.inspected or halves):
            self.session = backend.session(before)
            return
        self.session, after = backend.session_and_graph(before)
        nodes = onnx.load_model_from_string(after).graph.node
        self.node_counts = Counter(node.op_type for node in nodes)
        self.graphs = {"before.onnx": before, "after.onnx": after}
        if any(node.name.startswith("InsertedPrecisionFreeCast") for node in nodes):
            self.remarks = ("computed in float32, between casts that the runtime inserted",)

    def run(self, inputs: Mapping[str, Array]) -> Outcome:
        buffers = self._buffers(inputs)
        try:
            return Outcome(self._run(inputs, buffers))
        except _REJECTIONS as error:
            if not (buffers and any(text in str(error) for text in _OTHER_SHAPE)):
                raise
        # Its result has another shape than our buffer: let it allocate, so that the verdict can show that.
        return Outcome(self._run(inputs, {}))

    def allocate(self, name: str) -> Array:
        return unwritten(*self.program.types[name])

    def _buffers(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        if not self.program.valid or self.program.dynamic or self.program.original:
            return {}
        buffers = {
            name: self.allocate(name)
            for name in self.program.outputs
            if not _is_packed(self.program.types[name].dtype)
        }
        for output, source in self.program.aliases.items():
            # The runtime does not check a binding, and would write past a smaller input.
            if self.program.types[output] != self.program.types[source]:
                raise Unsupported("ONNX Runtime has no views: it shares memory only by updating in place")
            if output not in buffers:
                raise Unsupported("ONNX Runtime gets a packed copy of such a tensor")
            buffers[output] = inputs[source]
        return buffers

    def _run(self, inputs: Mapping[str, Array], buffers: Mapping[str, Array]) -> dict[str, Array]:
        binding = self.session.io_binding()
        memory = {name: _packed(inputs[name]) for name in self.input_names}
        for name in self.input_names:
            binding.bind_input(name, "cpu", 0, *self._raw(inputs[name])[:2], memory[name].ctypes.data)
        for name in self.program.outputs:
            if name in buffers:
                binding.bind_output(name, "cpu", 0, *self._raw(buffers[name]))
            else:
                binding.bind_output(name)
        self.session.run_with_iobinding(binding)
        if len(buffers) == len(self.program.outputs):
            return dict(buffers)
        return {
            n: buffers[n] if n in buffers else _copied(y)
            for n, y in zip(self.program.outputs, binding.get_outputs())
        }

    def _raw(self, array: Array) -> tuple[Any, ...]:
        return self.backend.element_type(dtypes.name_of(array)), array.shape, array.ctypes.data


def _is_packed(dtype: str) -> bool:
    return dtypes.bits(dtype) < 8


def _packed(array: Array) -> Array:
    if not _is_packed(dtypes.name_of(array)):
        return array
    return np.frombuffer(onnx.numpy_helper.from_array(array).raw_data, np.uint8)


def _copied(value: onnxruntime.OrtValue) -> Array:
    dtype = dtypes.canonical(value.data_type().removeprefix("tensor(").removesuffix(")"))
    if dtype not in ("bfloat16", *dtypes.NARROW):
        return value.numpy()
    size = -(-math.prod(value.shape()) * dtypes.bits(dtype) // 8)
    raw = ctypes.string_at(value.data_ptr(), size) if size else b""
    stored = onnx.TensorProto(data_type=dtypes.ONNX_CODES[dtype], dims=value.shape(), raw_data=raw)
    return np.array(onnx.numpy_helper.to_array(stored))
