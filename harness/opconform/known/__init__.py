"""Known failures: reading them, applying them to results, and drafting new ones."""
