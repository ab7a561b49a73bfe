"""Scheduling checks over worker processes."""
