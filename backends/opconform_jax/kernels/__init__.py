"""Operator -> JAX's call. A composite that JAX has no function for is left out, and runs decomposed."""
