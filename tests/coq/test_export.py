"""Coq accepts what the kernel derives: its axioms, its normal forms and its solver steps."""

from contextlib import suppress
from random import Random

from symnfl.coq.batches import ExportedProof
from symnfl.coq.declarations import Declarations
from symnfl.coq.export.derivation import exported
from symnfl.frontend.diagnostics import BadInput
from symnfl.logic.build import FALSE, conjunction
from symnfl.logic.declarations import Location, Parameter, Statement
from symnfl.logic.terms import make, variable
from symnfl.proof.induction import axioms
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.polynomial import TooBig
from symnfl.proof.kernel.records import record
from symnfl.proof.tactics.derived import generalised
from tests.engines.expressions import X, Y
from tests.proof.random_terms import random_term, read, seeds
from tests.proof.test_normal_form import CORNERS

HEADER = ExportedProof("", ()).alone
MORE_CORNERS = [
    "sum(sum(f(u) for u in X if t) for t in Bool if t)",
    "(lambda (t: Bool): all(S(u) for u in X if t))(True)",
    "sum(f(z[0]) * z[2] for z in X * Y * Bool) + all(S(u) for u, v, w in X * Int * Y)",
    "(x, a, m) == (y, a2, n) or ([a, a]: Seq[X]) == [a2] or ((0: Fin[9]) == (8: Fin[9]))",
    "binomial(60, 30) * factorial(20) + sum(x for k in Fin[20]) + floor(7/2)",
    "all(S(u) for u in [move(v) for v in s + [a] if b] if u != a)",
]
# Each list of formulas is contradictory.
QUERIES = [
    ("linear", ["a == a2", "move(a) == a", "f(move(a2)) != f(a)"]),
    ("linear", ["f(a if b else a2) > 1", "f(a) < 1", "f(a2) < 1"]),
    ("linear", ["x == y", "sum(exp(x * f(u)) for u in X) != sum(exp(y * f(u)) for u in X)"]),
    ("linear", ["b == S(a)", "sum(exp(b + f(u)) for u in X) != sum(exp(S(a) + f(u)) for u in X)"]),
    ("linear", ["2 * m == 2 * n + 1"]),
    ("mixed", ["n + n > 2 * m", "2 * n < 2 * m + 2"]),
    ("linear", ["m < x", "x < m + 1", "m <= n", "n == x", "n != m"]),
    ("linear", ["2 * m <= floor(x)", "floor(x) <= 2 * m", "2 * n + 1 == floor(x)"]),
    ("linear", ["x * (x > 0) < 0"]),
    ("linear", ["[(0: Fin[2]), 1][m] != 0", "[(0: Fin[2]), 1][m] != 1"]),
    ("real", ["x * x + 4 * x + 6 == 0"]),
    ("real", ["x >= 0", "x * y == 1", "y <= 0"]),
    ("real", ["x > 0", "y > 0", "(x + y) ** 2 < 4 * x * y"]),
    ("real", ["0 <= x", "x <= 1", "x ** 3 > x"]),
    ("real", ["x * x == 2", "x > 0", "x < 7/5"]),
    ("mixed", ["x * y == x * f(a)", "x > 0", "exp(y) != exp(f(a))"]),
]


def checked(number, statement, theorem):
    """The proof, and then that it proves the statement as that is printed."""
    declarations = Declarations()
    printed = f"Definition printed : {declarations.statement(statement)} := proof."
    parts = exported(statement, (), record(theorem)).text, *declarations.definitions.values(), printed
    return "\n".join([f"Module Case{number}.", *parts, f"End Case{number}."])


def implication(number, theorem, hypothesis):
    variables = sorted(hypothesis.free | theorem.conclusion.free, key=lambda it: it.data)
    parameters = tuple(Parameter(it.data[0], it, it.type) for it in variables)
    place, claims = Location("test.nfl", 1), (theorem.conclusion,)
    statement = Statement("lemma", "test", place, (X, Y), parameters, (hypothesis,), claims)
    return checked(number, statement, generalised(rules.imp_intro(theorem, hypothesis), variables))


def test_each_axiom_is_proved_as_it_is_stated(refused):
    cited = {name: rules.cite(axiom, axiom.type_parameters) for name, axiom in axioms().items()}
    parts = {name: checked(i, axioms()[name], cited[name]) for i, name in enumerate(cited)}
    assert len(parts) >= 63 and refused(HEADER, parts) is None


def test_a_term_equals_its_normal_form(refused):
    terms = {text: read(text) for text in [*CORNERS, *MORE_CORNERS]}
    for seed in seeds(25):
        with suppress(BadInput):
            terms.update([random_term(Random(seed))])
    parts = {}
    for text, term in terms.items():
        with suppress(TooBig):
            equation = make("eq", variable("value", term.type), term)
            parts[text] = implication(len(parts), rules.normalise(rules.assume(equation), None), equation)
    assert len(parts) > len(CORNERS) and refused(HEADER, parts) is None


def test_what_the_solver_refutes_has_a_certificate(refused):
    parts = {}
    for mode, texts in QUERIES:
        facts = conjunction(map(read, texts))
        theorem = rules.solve(rules.assume(facts), goal=FALSE, mode=mode, rlimit=10**6)
        assert theorem, texts
        parts[str(texts)] = implication(len(parts), theorem, facts)
    assert refused(HEADER, parts) is None
