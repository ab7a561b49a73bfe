"""Arithmetic and mathematical functions of single elements."""
