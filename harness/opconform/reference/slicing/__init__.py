"""The reference for large tensors: outlined once at full size, and computed in pieces that fit the cache."""
