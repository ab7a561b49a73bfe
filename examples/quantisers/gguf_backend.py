"""The block decoders of llama.cpp's Python package: opconform run -b gguf_backend.py --op DequantizePacked"""

from importlib.metadata import version

import gguf

from opconform import Kernels, Unsupported, dtypes

backend = Kernels("gguf", version=version("gguf"), requires="contiguous")


@backend.forward("DequantizePacked")
def dequantize(x, *, format, shape, output_dtype):
    name = format.removeprefix("gguf:").upper()
    if name not in gguf.GGMLQuantizationType.__members__:
        raise Unsupported(f"it has no {name}")
    numbers = gguf.dequantize(x, gguf.GGMLQuantizationType[name])
    return dtypes.convert(numbers.reshape(shape), dtypes.BY_ONNX_CODE[output_dtype])
