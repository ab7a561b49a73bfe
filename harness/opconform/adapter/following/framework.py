"""The part of torch's adapter that calls and follows users' functions. The harness imports no framework."""

import functools
from importlib import metadata
from typing import Any


@functools.cache
def torch_functions() -> Any:
    """The module `opconform_torch.functions`, which says what each of its names does."""
    return metadata.entry_points(group="opconform.functions")["torch"].load()
