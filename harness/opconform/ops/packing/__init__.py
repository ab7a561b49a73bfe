"""Operators that work on the bits of their elements."""
