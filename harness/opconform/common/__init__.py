"""The shared vocabulary: programs, what a backend did with them, and results."""
