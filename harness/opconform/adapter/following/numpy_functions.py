"""What `assert_conforms` needs of NumPy. The names are those of `opconform_torch.functions`."""

import contextlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from opconform.common.layouts import strided_copy
from opconform.dtypes import Array

VERSION = np.__version__


def is_tensor(value: Any) -> bool:
    return isinstance(value, np.ndarray | np.generic)


array, has_values = np.asarray, is_tensor


def tensor(values: Array, like: Any = None) -> Array:
    return values


def is_complex(tensor: Array) -> bool:
    return False


def wants_gradient(tensor: Array) -> bool:
    return False


def hardware_of(tensor: Array) -> None:
    return None


def device_of(tensor: Array) -> str:
    return "cpu"


def is_module(value: Any) -> bool:
    return False


def is_parameter(value: Any) -> bool:
    return False


def namespaces(value: Any) -> list[dict[str, Any]]:
    return []


def tensor_parts(tensor: Array) -> dict[str, Array]:
    return {}


def undoing(tensor: Array) -> Callable[[], None]:
    return lambda: None


def shape_of(tensor: Array) -> tuple[int, ...]:
    return tensor.shape


def is_inferring() -> bool:
    return False


def is_recording() -> bool:
    return True


def signature_source(function: Any) -> Any:
    return function


def with_values(tensor: Array, values: Array) -> Array:
    return values


def copies(tensors: Mapping[str, Array]) -> dict[str, Array]:
    return {
        name: strided_copy(x) if x.ndim and min(x.strides) > 0 else np.array(x) for name, x in tensors.items()
    }


def window(buffer: Array, place: Any) -> Array:
    view: Array = place.within(buffer)
    return view


def as_argument(copy: Array, original: Array) -> tuple[Array, Array]:
    return copy, copy


def overwrite(tensor: Array, values: Array) -> None:
    tensor[...] = values


def inferring(is_on: bool) -> contextlib.nullcontext[None]:
    return contextlib.nullcontext()


def calling(with_gradients: bool) -> contextlib.nullcontext[None]:
    return contextlib.nullcontext()


class Generators:
    """A reference that is an operator draws from none of the user's."""

    def __init__(self, given: Any = ()) -> None: ...

    def rewound(self) -> contextlib.nullcontext[None]:
        return contextlib.nullcontext()

    def marked(self) -> Callable[[], None]:
        return lambda: None

    def advance(self) -> None: ...


def allocating_by(allocate: Callable[..., Any]) -> contextlib.nullcontext[None]:
    return contextlib.nullcontext()


def spoil_free_memory(sizes: Iterable[int], like: Any) -> None:
    blocks = [np.full(size, 0xFF, np.uint8) for size in sizes]
    blocks.clear()


def is_machinery(value: Any) -> bool:
    return type(value).__module__.startswith("torch")
