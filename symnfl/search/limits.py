"""How large a ground formula may be."""

MAX_NODES = 1_000_000  # of one ground statement
MAX_VARIABLES = 20_000
MAX_ELEMENTS = 1 << 20  # of a type, range or sequence that is run through
MAX_BITS = 332_193  # of a number: 100,000 digits
MAX_DEGREE = 2_000
