"""Operators that come from a user: those that they define, and functions that were followed."""
