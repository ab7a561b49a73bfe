"""A conformance harness for tensor operators.

The names here are the public API; every submodule but `dtypes` and `conventions` is private. They
are imported on first use, so that the pytest plugin and `--help` cost nothing.
"""

import importlib
import importlib.util
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from opconform.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    # `from opconform import dtypes` asks here first, and must fall through to the submodule.
    if (name.startswith("_") and name != "__all__") or importlib.util.find_spec(f"opconform.{name}"):
        raise AttributeError(name)
    return getattr(importlib.import_module("opconform.api"), name)
