"""What a file may ask for. Each is far above real use, and is checked before the work is done."""

MAX_BYTES = 8 * 2**20
MAX_DEPTH = 48
MAX_VALUES = 250_000  # in a file with its aliases expanded, and in a case with its variables filled in
MAX_ROWS = 100_000  # of one matrix
MAX_CASES = 1_000_000  # in one run
MAX_EXPANDED = 100_000_000  # values in all the cases of one run
MAX_RANK = 32
MAX_REPEATED = 4_096  # elements that repeating makes, in an expected tensor or a tensor attribute
MAX_STEPS = 1_000
MAX_OUTPUTS = 10_000  # of one node
MAX_MISTAKES = 500  # reported for one file
