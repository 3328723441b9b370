"""The kernel's axioms hold under the exact evaluator, at seeded sizes and values.

Three axioms quantify over an infinite type. The bounded reading of `models` is exact for the two inductions,
since a sampled predicate is constant beyond the window. For `least_upper_bound` it tries finite sets only.
"""

import tomllib
from dataclasses import replace
from random import Random

import pytest

from symnfl.budget import Undecided
from symnfl.frontend.loader import AXIOMS_FILE, Loader
from symnfl.logic.build import conjunction
from symnfl.logic.terms import substitute_types, subterms
from symnfl.logic.types import BOOL, INT, REAL, Product, Seq
from symnfl.proof.induction import axioms
from symnfl.proof.kernel.axioms import digest, holds_at_any_type
from symnfl.proof.prover import prove
from tests.proof.models import Model
from tests.proof.random_terms import seeds

LOADER = Loader()


def read(text):
    return LOADER.load_text(text, str(AXIOMS_FILE)).statements[0]


def with_a_fitting_integrand(axiom):
    """A sampled function is no polynomial, so one is built that is so inside each piece."""
    inside = "for j in range(len(p)) if t[j] < x < t[j + 1]"
    f = f"lambda (x: Real): sum(c * x ** k {inside} for c, k in p[j]) if any(True {inside}) else g(x)"
    text = axiom.text.replace("f: Real", "g: Real").replace("    assume", f"    let f = {f}\n    assume", 1)
    fitted = read(text)
    ordered, fits = fitted.hypotheses
    return replace(fitted, hypotheses=(ordered,), claims=(fits, *fitted.claims))


AXIOMS = axioms() | {"integral_of_pieces": with_a_fitting_integrand(axioms()["integral_of_pieces"])}
# An axiom, a piece of its text, and a slip in that piece.
SLIPS = [
    ("induction", "P(0) and", "P(1) and"),
    ("induction", "k in Nat", "k in Nat if k > 0"),
    ("sequence_induction", "P([]) and ", ""),
    ("sequence_induction", "for x in A", "for x in A if index(x) == 0"),
    ("reciprocal", "x != 0", "x >= 0"),
    ("floor_bounds", "<= x", "< x"),
    ("least_upper_bound", "x <= top", "x < top"),
    ("least_upper_bound", "a <= c < top", "a <= c <= top"),
    ("power_negative", "1 / x", "-x"),
    ("factorial_start", "(n == 0)", "1"),
    ("binomial_start", "n == 0 and k == 0", "k == 0"),
    ("pascal", "k - 1) +", "k + 1) +"),
    ("square_root", "max(x, 0)", "x"),
    ("exp_add", "exp(x) * exp(y)", "exp(x) + exp(y)"),
    ("exp_tangent", "<=", "<"),
    ("logarithm", "x > 0", "x >= 0"),
    ("sum_last", "a <= b", "a <= b + 1"),
    ("prod_last", "* f(b)", "* f(b + 1)"),
    ("sum_last_draw", "s + [x]", "[x] + s + [x]"),
    ("entry_of_joined", "i < len(s)", "i <= len(s)"),
    ("entry_out_of_range", "0 <= i", "0 < i"),
    ("list_last", "+ [f(b)]", "+ [f(a)]"),
    ("prod_last_draw", "s + [x]", "s"),
    ("entry_of_list", "f(a + i)", "f(i)"),
    ("entry_of_list", "< b - a", "<= b - a"),
    ("entry_of_map", "0 <= i", "-1 <= i"),
    ("list_of_entries", "range(len(s))", "range(1, len(s))"),
    ("sequence_extensionality", "len(s) == len(t)", "len(s) <= len(t)"),
    ("sequence_extensionality", "range(len(s))", "range(len(s) - 1)"),
    ("count_functions", "card(B) ** card(A)", "card(A) ** card(B)"),
    ("index_counts_earlier", "<", ">"),
    ("index_of_pair", "card(B)", "card(A)"),
    ("index_of_function", "card(A) - 1 - index(x)", "index(x)"),
    ("prod_of_sums", "(f(x)) for x in A", "(f(x)) for x in A if index(x) > 0"),
    ("argmax_is_first_best", "index(best) <= index(x)", "index(best) >= index(x)"),
    ("argmin_is_argmax", "-f(x)", "f(x)"),
    ("maximum", "top == 0", "top == 1"),
    ("range_maximum", "all(f(k) <= top for k in range(a, b)", "all(f(k) <= top for k in range(a, b + 1)"),
    ("range_argmax_is_first_best", "best <= k", "best >= k"),
    ("range_argmax_of_nothing", "== 0", "== a"),
    ("sequence_maximum", "top == 0", "top == 1"),
    ("sequence_minimum", "-f(x)", "f(x)"),
    ("sequence_argmax_is_best", "f(x) <= f(best)", "f(x) >= f(best)"),
    ("sequence_argmax_by_position", "else -1", "else 0"),
    ("sequence_argmin_is_argmax", "-f(x)", "f(x)"),
    ("extremes_over_sequences", "[s for", "[s + s for"),
    ("best_of_sequences", "== argmin", "== argmax"),
    ("integral_of_pieces", "/ (k + 1)", "/ k"),
    ("integral_of_pieces", "t[len(p)]", "t[len(p) - 1]"),
    ("integral_reversed", "-integral", "integral"),
]


def verdicts(statement, models=3000, types=()):
    """Whether the claim holds, in each model that meets the hypotheses."""
    given = dict(zip(statement.type_parameters, types, strict=False))
    premise, claim = (substitute_types(conjunction(t), given) for t in (statement.premises, statement.claims))
    for seed in seeds(models):
        model = Model(Random(seed), premise, claim)
        if model.value(premise):
            try:
                yield model.value(claim)
            except Undecided:  # such as the integral of 1 / x
                yield None


@pytest.mark.parametrize("name", AXIOMS)
def test_the_axiom_holds(name):
    found = list(verdicts(AXIOMS[name], 100))
    assert all(found)
    assert len(found) >= 10


@pytest.mark.parametrize("type_", [INT, REAL, Seq(BOOL), Product((BOOL, REAL))], ids=str)
@pytest.mark.parametrize(
    "name", [name for name, axiom in AXIOMS.items() if holds_at_any_type(axiom) and "induction" not in name]
)
def test_the_axiom_holds_at_infinite_types(name, type_):
    """Induction follows from its finite case, since any one sequence has finitely many entries."""
    found = list(verdicts(AXIOMS[name], 100, [type_]))
    assert all(found)
    assert len(found) >= 5


def test_the_kernel_lists_exactly_these_axioms():
    tables = tomllib.loads((AXIOMS_FILE.parent / "kernel" / "axioms.toml").read_text(encoding="utf-8"))
    listed = {f'{name} = "{value}"' for table in tables.values() for name, value in table.items()}
    wanted = {f'{name} = "{digest(axiom.formula)}"' for name, axiom in axioms().items()}
    assert listed == wanted, "\n".join(["axioms.toml lacks:", *wanted - listed, "and has:", *listed - wanted])


@pytest.mark.parametrize("name", [name for name, axiom in AXIOMS.items() if axiom.premises])
def test_the_models_notice_any_missing_hypothesis(name):
    axiom = AXIOMS[name]
    untyped = tuple(replace(p, declared=p.variable.type) for p in axiom.parameters)
    for dropped in axiom.premises:
        kept = tuple(premise for premise in axiom.premises if premise is not dropped)
        assert not all(verdicts(replace(axiom, parameters=untyped, hypotheses=kept)))


@pytest.mark.parametrize(("name", "right", "wrong"), SLIPS)
def test_the_models_notice_a_slip(name, right, wrong):
    assert right in AXIOMS[name].text
    slipped = read(AXIOMS[name].text.replace(right, wrong, 1))
    assert not all(verdicts(slipped))


def test_the_file_holds_only_axioms_about_built_ins():
    module = LOADER.load(AXIOMS_FILE)
    assert not module.imports
    assert {statement.kind for statement in module.statements} == {"axiom"}
    assert all(t.op != "def" for axiom in AXIOMS.values() for t in subterms(axiom.formula))


@pytest.mark.parametrize(
    "text",
    [
        "lemma it:\n    show index(False) < index(True)",
        "lemma it(e: Fin[3]):\n    show index(e) <= 2 and (index(e) == 1 iff e == 1)",
        "lemma it(f: Int -> Real, n: Nat):\n    show f(0) <= f(argmax(f(k) for k in range(n + 1)))",
        "lemma it(s: Seq[Real]):\n    show s[-1] == 0\n    proof:\n        use real_entry_out_of_range",
    ],
)
def test_the_axioms_reach_these_built_ins(text):
    assert prove(LOADER.load_text(text).statements[0]).proved
