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
from symnfl.search.formulas.elimination import settled_at_vertices, vertex_values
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
from symnfl.search.methods.tangents import TangentBounds
from symnfl.search.one_size import Effort, check_size
from symnfl.search.outcome import SIMPLIFICATIONS, SearchOptions
from symnfl.search.plan import Plan
from tests.search.planted import FAMILIES, described, planted, written_out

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


def on_boxes(normaliser, formula):
    """Subdivision runs until the work is spent, unless it rules the formula out or finds a model."""
    with normaliser.algebra.budget.attempt(30_000):
        result = subdivide(normaliser.algebra, formula)
        return None if result is None else result is not False
    return None


RELAXATIONS = [lumped, with_named_forms, linearised, by_weights, by_independent_parts, by_unknown_factors]
RELAXATIONS += [at_vertices, narrowed, on_boxes]
RELAXATIONS += [partial(method, flag) for method in (relaxed, on_faces) for flag in (False, True)]


def shaped_for_the_rarer_methods():
    mass, twice = "sum(D(x) * index(x) for x in X)", "sum(D(x) * (index(x) % 2) for x in X)"
    yield written_out(f"show {mass} * {twice} < 9/2 * 1/2", 10, D=str([0.1] * 10))
    yield written_out(
        "show sum(D(x) * e(x) * A(x) for x in X) == p * A(a)", 2, A="[True, True]", p="1/3", e="[1, 1]"
    )
    yield written_out("show sum(D(x) * (e(x) - Q(x)) for x in X) >= 0", 2, e="[0, 1/2]")
    yield written_out("show sum(D(x) * A(x) for x in X) < 1", 3, A="[True, True, True]")
    yield written_out("show exp(p) * log(1 + q) <= 1", 2, p="1", q="1")


@pytest.mark.parametrize("relax", RELAXATIONS, ids=lambda relax: getattr(relax, "func", relax).__name__)
def test_no_relaxation_loses_a_planted_counterexample(relax):
    applied = 0
    for statement, instance in [*shaped_for_the_rarer_methods(), *(c for f in FAMILIES for c in cases(f))]:
        g, formula, _ = grounded(statement, instance)
        for start in dict.fromkeys((formula, simplified(g.normaliser, formula))):
            assert start is not False
            with suppress(Undecided), g.budget.attempt(60_000):
                weaker = None if start is True else relax(g.normaliser, start)
                if weaker is not None and weaker is not start:
                    portfolio = Portfolio(g.normaliser, SearchOptions())
                    result = portfolio.attempt(weaker, 0, expecting_model=True)
                    assert result is not False, described(statement, instance)
                    applied += 1
    assert applied


@pytest.mark.parametrize("family", FAMILIES)
def test_the_search_never_passes_a_size_with_a_planted_counterexample(family):
    for statement, instance in cases(family):
        for without in ({"points"}, set(SIMPLIFICATIONS)):
            options = SearchOptions(without=frozenset(without))
            finding = check_size(Plan(statement), instance.sizes, Effort(100_000), options, decide_closed)
            assert finding.status != "holds", described(statement, instance)
            assert "did not confirm" not in finding.reason, described(statement, instance)
