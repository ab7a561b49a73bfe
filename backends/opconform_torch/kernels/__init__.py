"""Operator -> torch's call: a module per family, each with `KERNELS` and perhaps `IN_PLACE`."""

from opconform import gather_tables

KERNELS = gather_tables(__name__, "KERNELS")
IN_PLACE = gather_tables(__name__, "IN_PLACE")
