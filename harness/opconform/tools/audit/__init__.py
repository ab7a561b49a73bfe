"""Planting faults in a right implementation, to see which of them the cases would catch."""
