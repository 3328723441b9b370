"""The kernel's formula takes a statement's premises at once, and the printed one in turn."""

from collections.abc import Sequence
from functools import reduce

from symnfl.coq.declarations import Declarations
from symnfl.coq.export.expressions import Binder, Expression, Variable, fun
from symnfl.coq.export.translation import Translation
from symnfl.logic.build import TRUE, conjunction
from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term, make, substitute, substitute_types, variable
from symnfl.logic.types import Type


def _premises(statement: Statement) -> list[Term]:
    return [it for it in statement.premises if it is not TRUE]


def as_printed(declarations: Declarations, lemma: Statement) -> Expression:
    """In the form that the printer gives it, with the premises one by one."""
    types = {type_: Variable("Finite") for type_ in lemma.type_parameters}
    tr = Translation(declarations, types)
    variables = [*types.values(), *(tr.variable(it.variable) for it in lemma.parameters)]
    return reduce(
        lambda rest, it: Binder("forall", it, rest), reversed(variables), curried(tr, lemma, "I")[1]
    )


def curried(tr: Translation, statement: Statement, proof: Expression) -> tuple[Expression, Expression]:
    """From a proof that takes the premises at once, one that takes them one by one; and what it proves."""
    premises, claim = _premises(statement), conjunction(statement.claims)
    given = [Variable(tr.term(it)) for it in premises]
    together: Expression = given[-1] if given else "I"
    for i in reversed(range(len(premises) - 1)):
        together = tr.call("@conj", premises[i], conjunction(premises[i + 1 :]), given[i], together)
    proof = tr.call("modus_ponens", conjunction(premises), claim, proof, together)
    stated = reduce(lambda rest, it: make("implies", it, rest), reversed(premises), claim)
    return reduce(lambda rest, it: fun(it, rest), reversed(given), proof), tr.term(stated)


def uncurried(tr: Translation, lemma: Statement, at: Sequence[Type], proof: Expression) -> Expression:
    """From a proof of what the printer writes, one of the kernel's formula."""
    types = dict(zip(lemma.type_parameters, at, strict=True))
    parameters = [substitute_types(it.variable, types) for it in lemma.parameters]
    premises = [substitute_types(it, types) for it in _premises(lemma)]
    # Its own variables, since the lemma's may have the names and types of the section's.
    fresh = {it: variable("x", it.type, i + 1) for i, it in enumerate(parameters)}
    premises = [substitute(it, fresh) for it in premises]
    together = Variable(tr.term(conjunction(premises)))
    rest: Expression = together
    given = []
    for i, premise in enumerate(premises[:-1]):
        halves = premise, conjunction(premises[i + 1 :])
        given.append(tr.call("@proj1", *halves, rest))
        rest = tr.call("@proj2", *halves, rest)
    proof = fun(together, tr.call(proof, *fresh.values(), *given, *[rest] * bool(premises)))
    return reduce(lambda inner, it: tr.fun(it, inner), reversed(fresh.values()), proof)
