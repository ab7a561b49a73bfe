"""Standalone scripts for bug reports."""
