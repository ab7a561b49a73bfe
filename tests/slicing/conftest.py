import contextlib

import pytest

from opconform.reference.slicing import sizes


@pytest.fixture(scope="session")
def in_pieces():
    """Within it, small tensors are treated as large ones are."""

    @contextlib.contextmanager
    def of(elements):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sizes, "WHOLE", 0)
            patch.setattr(sizes, "PIECE", elements)
            yield

    return of
