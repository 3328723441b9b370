"""Each simplification is trusted, so each is held against the evaluator: none may lose a counterexample.

SYMNFL_SEEDS=200 makes it a long run.
"""

import os
from contextlib import suppress
from functools import cache, partial

import pytest

from symnfl.budget import Budget, Undecided
from symnfl.exact.instances import judge
from symnfl.search.decide import decide_closed
from symnfl.search.formulas.elimination import settled_at_vertices, vertex_values, without_private_choices
from symnfl.search.formulas.models import satisfies
from symnfl.search.formulas.nodes import Poly, parts_of
from symnfl.search.formulas.rewrite import Rewriter, facts_in
from symnfl.search.formulas.traits import TRANSCENDENTALS
from symnfl.search.ground.grounder import Grounder
from symnfl.search.ground.unknowns import SymbolicVariable
from symnfl.search.ground.values import Choice
from symnfl.search.methods import logarithms
from symnfl.search.methods.domain_reduction import DomainReduction
from symnfl.search.methods.intervals import subdivide
from symnfl.search.methods.linearisation import linearised
from symnfl.search.methods.lumping import lumped
from symnfl.search.methods.naming import with_named_forms
from symnfl.search.methods.portfolio import Portfolio
from symnfl.search.methods.preprocess import propagated, simplified
from symnfl.search.methods.signs import Signs
from symnfl.search.methods.splitting import split
from symnfl.search.methods.summands import by_independent_parts, by_unknown_factors, by_weights
from symnfl.search.methods.tables import by_truth_table
from symnfl.search.methods.tangents import TangentBounds
from symnfl.search.methods.taylor import with_taylor_bounds
from symnfl.search.one_size import Effort, check_size
from symnfl.search.outcome import SIMPLIFICATIONS, SearchOptions
from symnfl.search.plan import Plan
from tests.search.planted import FAMILIES, described, planted

SEEDS = range(int(os.environ.get("SYMNFL_FIRST_SEED", "0")), int(os.environ.get("SYMNFL_SEEDS", "6")))


@cache
def cases(family):
    found = []
    for seed in SEEDS:
        with suppress(Undecided):
            statement, instance = planted(family, seed)
            assert judge(statement, instance).refutes, described(statement, instance)
            found.append((statement, instance))
    assert found
    return found


def grounded(statement, instance):
    """The formula that says the statement fails, and the planted values as a model of it."""
    g, model = Grounder(instance.sizes, Budget(10**9)), {}
    unknowns = {
        p.variable: g.unknowns.make(p.declared, SymbolicVariable(p.name)) for p in statement.parameters
    }
    g.fix(unknowns)

    def assign(unknown, value):
        if type(unknown) is tuple:
            for entry, known in zip(unknown, value, strict=True):
                assign(entry, known)
        elif type(unknown) is Poly:
            model[unknown.named[1]] = value
        else:
            model[(unknown.guards[0] if type(unknown) is Choice else unknown).args[0]] = int(value)

    for p in statement.parameters:
        value, unknown = g.run(instance.values[p.name]), unknowns[p.variable]
        domain = getattr(instance.values[p.name].type, "domain", None)
        assign(unknown, value if domain is None else g.values.tabulated(value, domain))
    formula = g.algebra.all([*map(g.run, statement.hypotheses), g.algebra.negate(g.run(statement.claims[0]))])
    return g, formula, model


@pytest.mark.parametrize("family", FAMILIES)
def test_what_keeps_the_meaning_is_true_where_the_evaluator_says_so(family):
    for statement, instance in cases(family):
        g, formula, model = grounded(statement, instance)
        algebra = g.algebra
        for truth, original in ((True, formula), (False, algebra.negate(formula))):
            normal = simplified(g.normaliser, original)
            results = [original, normal, Signs(algebra, normal).simplified()]
            with g.budget.attempt(100_000):
                results.append(Signs(algebra, normal, thorough=True).simplified())
            rest, forced = propagated(algebra, normal)
            results.append(algebra.all([rest, *(algebra.literal(v, 1 << k) for v, k in forced.items())]))
            if not isinstance(normal, bool) and (parts := split(algebra, normal)) is not None:
                results.append(algebra.any(parts))
            for position, result in enumerate(results):
                assert satisfies(algebra, model, result) in (truth, None), (
                    position,
                    described(statement, instance),
                )


def at_vertices(normaliser, formula):
    values = vertex_values(normaliser.algebra, settled_at_vertices(normaliser.algebra, formula))
    return Rewriter(normaliser.algebra, values).formula(formula) if values else None


def narrowed(normaliser, formula):
    return DomainReduction(normaliser.algebra, facts_in(parts_of("and", formula))).formula(formula)


def relaxed(level, normaliser, formula):
    return (
        TangentBounds(normaliser.algebra, formula, level).relaxed()
        if formula.traits & TRANSCENDENTALS
        else None
    )


def on_faces(tight, normaliser, formula):
    algebra = normaliser.algebra
    faces = logarithms.faces(algebra, formula)
    if faces is None or len(faces) > 16:
        return None
    signed = (Signs(algebra, Rewriter(algebra, face).formula(formula)).simplified() for face in faces)
    return algebra.any([logarithms.weakened(normaliser, face, tight) for face in signed])


def decided_by(method, normaliser, formula):
    with normaliser.algebra.budget.attempt(30_000):
        return False if method(normaliser.algebra, formula) is False else None
    return None


WEAKENINGS = [lumped, with_named_forms, linearised, by_weights, by_independent_parts, without_private_choices]
WEAKENINGS += [by_unknown_factors]
WEAKENINGS += [at_vertices, narrowed, partial(with_taylor_bounds, 1), partial(with_taylor_bounds, 3)]
WEAKENINGS += [partial(method, flag) for method in (relaxed, on_faces) for flag in (False, True)]
WEAKENINGS += [partial(decided_by, subdivide), partial(decided_by, by_truth_table)]


@pytest.mark.parametrize("family", FAMILIES)
def test_no_weakening_loses_a_planted_counterexample(family):
    for statement, instance in cases(family):
        g, formula, _ = grounded(statement, instance)
        for start in dict.fromkeys((formula, simplified(g.normaliser, formula))):
            assert start is not False
            for weaken in WEAKENINGS if start is not True else ():
                with suppress(Undecided), g.budget.attempt(60_000):
                    weaker = weaken(g.normaliser, start)
                    if weaker is not None and weaker is not start:
                        result = Portfolio(g.normaliser, SearchOptions()).attempt(
                            weaker, 0, expecting_model=True
                        )
                        assert result is not False, (weaken, described(statement, instance))


@pytest.mark.parametrize("family", FAMILIES)
def test_the_search_never_passes_a_size_with_a_planted_counterexample(family):
    for statement, instance in cases(family):
        for without in ({"points"}, set(SIMPLIFICATIONS)):
            options = SearchOptions(without=frozenset(without))
            finding = check_size(Plan(statement), instance.sizes, Effort(100_000), options, decide_closed)
            assert finding.status != "holds", described(statement, instance)
            assert "did not confirm" not in finding.reason, described(statement, instance)
