"""In elements."""

# A program with a larger tensor than this is computed in pieces. Whole, it takes up to 600 bytes for each.
WHOLE = 1 << 20
# A few float64 arrays of this size fit the cache, and a step on them far outlasts Python's part in it.
PIECE = 1 << 17
