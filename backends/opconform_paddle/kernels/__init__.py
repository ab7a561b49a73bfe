"""Operator -> Paddle's call: each module has `KERNELS`, and perhaps `IN_PLACE`."""
