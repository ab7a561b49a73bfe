"""What a file may ask for. Each is far above real use, and is checked before the work is done."""

MAX_BYTES = 8 * 2**20
MAX_DEPTH = 48
MAX_VALUES = 400_000  # in a file with its aliases expanded, and in a case with its variables filled in
MAX_ROWS = 100_000  # of one matrix
MAX_CASES = 1_000_000  # in one run
MAX_EXPANDED = 100_000_000  # values in all the cases of one run
MAX_RANK = 32
MAX_LITERAL = 1_000_000  # elements of an expected tensor or a tensor attribute that is repeated to fill
MAX_STEPS = 1_000
MAX_OUTPUTS = 10_000  # of one node
