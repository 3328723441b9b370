"""How large an input may be. Past a limit the answer is a refusal or `unknown`: see docs/limits.md."""

import sys

# The language.
FILE_BYTES = 4_000_000
IMPORT_DEPTH = 100
NESTING = 500  # brackets, blocks and operators around any part of a line; `a + b + c` counts two
NUMERAL_DIGITS = 200_000
NUMERAL_EXPONENT = 10_000  # as in `1e-30`
FIN_SIZE = 10**18
TYPE_SIZE = 500  # names and operators in one type, with its aliases written out
TERM_DEPTH = 1_000  # nesting with every `let` and `def` written out
TERM_SIZE = 1_000_000  # operations in one line, with every `let` written out
CLAUSES = 100  # the `for`s of one generator
STATEMENT_PARTS = 500  # parameters, hypotheses and claims together
INTEGRAND_STEPS = 3_000  # unfolding the functions under the integrals of one line
INFERENCE_RETRIES = 50_000  # subexpressions of one line that are read again to find their types

# Proofs.
PROOF_GOAL_SIZE = 50_000  # operations in a goal or a fact, with every `def` written out

_FRAMES_PER_LEVEL = 15


def make_room_for_deep_terms() -> None:
    """Let a recursive walk reach the bottom of the deepest term that the language accepts."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), TERM_DEPTH * _FRAMES_PER_LEVEL))
