"""A goal and its facts as people read them: with names, and without what goes without saying."""

from collections.abc import Iterable, Iterator, Mapping

from symnfl.limits import PROOF_GOAL_SIZE
from symnfl.logic.build import TRUE, conjunction, conjuncts, constraint, number
from symnfl.logic.declarations import Statement
from symnfl.logic.printer import unused_name
from symnfl.logic.terms import Term, definitions_in, lam, make, open_lambda, transform
from symnfl.logic.whnf import head_step
from symnfl.proof.kernel.normal import CLOSED, normal
from symnfl.proof.outcome import Goal
from symnfl.proof.state import State
from symnfl.proof.tactics.term_index import written_out_size


def shown_goal(goal: Term, state: State, statement: Statement) -> Goal:
    known = dict.fromkeys(fact.conclusion for fact in (*state.context.facts, *state.context.reserve))
    names = dict(_fact_names(state))
    shown = {fact: readable(fact, state.lets) for fact in known if not _goes_without_saying(fact, known)}
    declared = {
        f"{it.name}: {it.declared}": parts
        for it in statement.parameters
        if (parts := tuple(conjuncts(constraint(it.variable, it.declared)))) and set(parts) <= known.keys()
    }
    return Goal(
        goal_term=readable(goal, state.lets),
        fact_terms=tuple(shown.values()),
        lets=names_for([goal, *known], state.lets),
        fact_names={shown[fact]: name for fact, name in names.items() if fact in shown},
        declared={text: tuple(readable(it, state.lets) for it in parts) for text, parts in declared.items()},
        unmatched=tuple(
            dict.fromkeys(it.name for it in state.cited if it.is_open and it.name not in state.named)
        ),
    )


def names_for(terms: Iterable[Term], lets: Mapping[Term, str]) -> dict[Term, str]:
    """The `let` names, and one for each variable, so that it is the same in every formula."""
    terms, names = list(terms), dict(lets)
    taken = {*names.values(), *(it.name for it in definitions_in(*terms))}
    for x in sorted({x for term in terms for x in term.free} - names.keys(), key=lambda x: x.data[::-1]):
        names[x] = unused_name(x.data[0], taken)
        taken.add(names[x])
    return names


def _fact_names(state: State) -> Iterator[tuple[Term, str]]:
    cited = [(it.name, it.fact) for it in state.citations if it.fact]
    for name, theorem in (*cited, *state.named.items()):
        formula = theorem.conclusion
        yield from ((part, name) for part in conjuncts(formula))
        if name == "ih" and formula.op == "implies":
            yield from ((part, name) for part in conjuncts(formula.args[1]))


def _goes_without_saying(fact: Term, known: Mapping[Term, None]) -> bool:
    if fact.op == "implies" and all(part in known for part in conjuncts(fact.args[1])):
        return True
    if fact.op == "le" and fact.args[0] is number(0) and fact.args[1].op == "add":
        n, step = fact.args[1].args
        if step is number(1) and make("le", number(0), n) in known:
            return True
    if fact.op == "all" and fact.args[0].op == "entries" and fact.args[0].args[0].op == "list":
        return not fact.args[0].args[0].args
    is_numeric = fact.args and all(side.op == "number" for side in fact.args)
    return bool(is_numeric) and normal(fact, CLOSED) is TRUE


def readable(formula: Term, lets: Mapping[Term, str]) -> Term:
    """With calls of unnamed lambdas carried out, and without `True implies` and `+ -1`."""

    def reduced(term: Term, _binders: int) -> Term | None:
        if term in lets:
            return term
        if term.op == "lambda":  # opened, since only a term that stands alone can be instantiated
            x, body = open_lambda(term)
            return lam(x, transform(body, reduced), term.binder_name)
        if term.op == "implies" and conjunction(conjuncts(term.args[0])) is TRUE:
            return transform(term.args[1], reduced)
        if term.op == "add" and term.args[1].op == "number" and term.args[1].data < 0:
            return make("sub", transform(term.args[0], reduced), number(-term.args[1].data, term.type))
        is_redex = term.op in ("apply", "project") and term.args[0].op in ("lambda", "tuple")
        step = head_step(term) if is_redex and term.args[0] not in lets else None
        return step and transform(step, reduced)

    result = transform(formula, reduced)
    # It can grow exponentially, and is printed where no timeout applies.
    return result if written_out_size(result) <= PROOF_GOAL_SIZE else formula
