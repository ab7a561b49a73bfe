"""Integer encodings of real numbers, and arithmetic on them."""
