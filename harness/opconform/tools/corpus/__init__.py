"""Checks as files, for a runtime that lives elsewhere: on a board, or as a C++ binary."""
