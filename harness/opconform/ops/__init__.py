"""The catalogue: a package per family, in which each operator is defined once."""

from opconform.ops.core.catalogue import UnknownOperator, lookup, meanings, names
from opconform.ops.core.operator import Operator

__all__ = ["Operator", "UnknownOperator", "lookup", "meanings", "names"]
