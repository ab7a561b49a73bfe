"""A kernel as the variants see it. Each way in says how its own is called."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, Generic, TypeVar

from opconform import dtypes
from opconform.common.observation import Sample
from opconform.common.variants import Variant
from opconform.dtypes import Array

Arrays = Mapping[str, Array]
S = TypeVar("S", bound=Sample)


class Subject(Generic[S]):
    usual: S
    inputs: Arrays  # those that may be stored in another way
    free: Collection[str]  # of them, those that may have other values
    written: Collection[str]  # that the kernel may change
    upstream: Collection[str]
    requires: frozenset[str]
    promises: frozenset[str]

    def call(self, variant: Variant, values: Arrays) -> S:
        """With those arrays in place of some inputs. Raises Unsupported if it cannot be called so."""
        raise NotImplementedError

    def reference(self, values: Arrays) -> Arrays:
        """The reference's results for the same, with no bound. Empty if it refuses them."""
        raise NotImplementedError

    def neighbours(self) -> Iterable[tuple[Variant, Arrays]]:
        """Further inputs to be judged on."""
        return ()

    def unused(self) -> Arrays:
        """Inputs with NaN wherever the reference does not read."""
        return {}

    def as_usual(self, variant: Variant, **changes: Any) -> S:
        """For a promise, whose own calls need no verdict."""
        return replace(self.usual, variant=variant, **changes)

    @property
    def floats(self) -> dict[str, Array]:
        """Of the free inputs."""
        return {x: self.inputs[x] for x in self.free if dtypes.is_float(dtypes.name_of(self.inputs[x]))}
