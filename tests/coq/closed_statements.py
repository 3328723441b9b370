"""Random small statements with no variable, and their truth by the exact evaluator."""

from functools import cache
from random import Random

from symnfl.budget import Undecided
from symnfl.coq.declarations import Declarations
from symnfl.exact.evaluator import evaluate
from symnfl.exact.values import to_term
from symnfl.frontend.diagnostics import BadInput
from symnfl.logic.declarations import Location, Statement
from symnfl.logic.terms import make, substitute_types, subterms
from symnfl.logic.types import BOOL, INT, REAL, Fin
from tests.engines.expressions import COMPARED, Writer, X, Y
from tests.proof.random_terms import read

_MOST_SUBTERMS = 60


@cache
def closed_statement(seed):
    """Its text, the statement and its truth; `None` if it is too large. Most say what value a term has."""
    random = Random(seed)
    type_ = random.choice([REAL] * 8 + [INT] * 6 + [BOOL] * 10 + COMPARED)
    text = Writer(random, rational=True).of(type_, 3).nfl
    try:
        term = substitute_types(read(text, type_), {X: Fin(2), Y: Fin(2)})
        claim = term if type_ == BOOL else make("eq", term, to_term(evaluate(term), term.type))
        is_true = evaluate(claim)
    except (BadInput, Undecided):
        return None
    if not 4 < len(list(subterms(term))) <= _MOST_SUBTERMS:
        return None
    return text, Statement("conjecture", "closed", Location("random.nfl", 1), (), (), (), (claim,)), is_true


def decision(number, statement, is_true):
    """Coq text that proves the printed statement, or refutes it, by evaluation."""
    declarations = Declarations()
    printed = declarations.statement(statement)
    unfolding = f"cbv beta delta [{' '.join(declarations.names.values())}]; " * bool(declarations.names)
    goal = f"Goal {'' if is_true else '~ '}({printed}).\nProof. {unfolding}decide_it. Qed."
    return "\n".join(
        [f"Module Case{number}.", *declarations.definitions.values(), goal, f"End Case{number}.\n"]
    )
