"""Shapes and data movement."""
