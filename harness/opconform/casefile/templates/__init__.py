"""A case as it is written, with a matrix and variables."""
