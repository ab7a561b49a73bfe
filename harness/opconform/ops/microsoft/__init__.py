"""The operators of ONNX Runtime's own that its transformer optimiser and its quantiser write.

That runtime's schemas are their specification. An input or attribute that is left out here is refused.
"""

from collections.abc import Callable
from typing import Any

from opconform.ops.core import composite
from opconform.ops.core.catalogue import F
from opconform.ops.core.signature import function_signature

DOMAIN = "com.microsoft"
EIGHT_BITS = ("int8", "uint8")
_UP_TO_32_BITS = ("float16", "bfloat16", "float32")


def vendors(
    name: str, *outputs: str, floats: tuple[str, ...] = _UP_TO_32_BITS, **details: Any
) -> Callable[[F], F]:
    """Ports that `port_dtypes` leaves out share one of `floats`. None has a gradient."""

    def define(function: F) -> F:
        ports = [*(port.name for port in function_signature(function, ()).inputs), *outputs]
        stated = details.pop("port_dtypes", {})
        port_dtypes = {port: stated.get(port, floats) for port in ports}
        shared: dict[str, Any] = {"vendor": DOMAIN, "outputs": outputs, "gradient": (None,)}
        return composite(name, port_dtypes=port_dtypes, **shared, **details)(function)

    return define
