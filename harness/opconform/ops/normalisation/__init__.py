"""Softmax and normalisation layers."""
