"""The part of torch's adapter that calls and follows users' functions. The harness imports no framework."""

import functools
import importlib.util
from importlib import metadata
from typing import Any

from opconform.ops.core.validation import CannotFollow

ONLY_TORCH = (
    "only a torch function can be followed. Write the reference in torch, or give an operator's name in its "
    "place: a built-in one, or your own from opconform.composite or opconform.primitive. With a name, the "
    "kernel may take NumPy arrays"
)


@functools.cache
def torch_functions() -> Any:
    """The module `opconform_torch.functions`, which says what each of its names does."""
    if not importlib.util.find_spec("torch"):
        raise CannotFollow(f"torch is not installed, and {ONLY_TORCH}")
    return metadata.entry_points(group="opconform.functions")["torch"].load()
