"""Products of matrices, and biases."""
