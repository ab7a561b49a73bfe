"""From what a backend did to a result."""
