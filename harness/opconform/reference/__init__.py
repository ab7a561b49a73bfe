"""Evaluating graphs: in float64 with bounds, in the case's own dtype, or symbolically."""
