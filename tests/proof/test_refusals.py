"""The known ways to prove False, each refused with the search off: by the rules, and as a written proof."""

import ast
import copy
import dataclasses
import pickle
from pathlib import Path
from random import Random

import pytest

import symnfl
from symnfl.frontend.diagnostics import BadInput
from symnfl.frontend.loader import Loader
from symnfl.logic.build import FALSE, TRUE, big_operator, conjunction, number
from symnfl.logic.signatures import IllTyped
from symnfl.logic.terms import lam, make, substitute_types, variable
from symnfl.logic.types import BOOL, INT, REAL, Function, Seq, TypeVariable, dist
from symnfl.proof import failures
from symnfl.proof.induction import axioms
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.encoding import TACTICS
from symnfl.proof.kernel.rules import Refused, Theorem
from symnfl.proof.prover import prove
from tests.proof.models import Model
from tests.proof.random_terms import read

LOADER = Loader()
X = TypeVariable("X")
a, m, x = read("a"), read("m"), read("x")


@pytest.fixture(autouse=True)
def search_off(monkeypatch):
    monkeypatch.setattr(failures, "_counterexample", lambda *_: ())


def statement(text):
    return LOADER.load_text(text).statements[-1]


def has_counterexample(formula):
    return any(Model(Random(seed), formula).value(formula) is False for seed in range(200))


def is_false(claimed):
    return has_counterexample(make("implies", conjunction(claimed.premises), conjunction(claimed.claims)))


def follows(goal, *facts):
    return any(rules.solve(*facts, goal=goal, mode=mode, rlimit=200_000) for mode in TACTICS)


def instance(name, *values, types=()):
    known = {it.name: it for module in LOADER.implicit_modules() for it in module.statements}
    known |= {it.name: it for it in LOADER.load_text("import sums").imports[0].statements}
    theorem = rules.cite(known[name], types)
    for value, parameter in zip(values, known[name].parameters, strict=True):
        wanted = substitute_types(
            parameter.variable, dict(zip(known[name].type_parameters, types, strict=True))
        )
        theorem = rules.forall_elim(theorem, read(value, wanted.type))
    return theorem


# Written proofs. Each is of a false statement, and is a proof once the hypothesis beside it is added.

FLAWED = {
    "a function left out of an atom": (
        "f == g",
        """lemma it[A](f: A -> Real, g: A -> Real):
    show max(f(x) for x in A) == max(g(x) for x in A)
    proof:
        have all(f(x) - f(x) == g(x) - g(x) for x in A)""",
    ),
    "a captured variable": (
        "all(x == y for x in A for y in A)",
        """lemma it[A](R: A -> A -> Bool):
    assume all(any(R(x)(y) for y in A) for x in A)
    show any(R(y)(y) for y in A)
    proof:
        have total: all(any(R(x)(y) for y in A) for x in A)
        obtain y: A with True
        obtain z: A with R(y)(z) by total(y)
        have z == y
        witness y""",
    ),
    "peeling an empty range": (
        "n > 0",
        """lemma it(f: Int -> Real, n: Nat):
    show sum(f(k) for k in range(n)) == sum(f(k) for k in range(n - 1)) + f(n - 1)
    proof:
        use sum_last(f, 0, n - 1)""",
    ),
    "a recurrence at a negative argument": (
        "n >= 0",
        """lemma it(n: Int):
    show factorial(n + 1) == (n + 1) * factorial(n)
    proof:
        use factorial_step(n)""",
    ),
    "induction below zero": (
        "n >= 0",
        """def count(n: Nat): Int = 0 if n <= 0 else count(n - 1) + 1
lemma it(n: Int):
    show count(n) == n
    proof:
        induct n""",
    ),
    "reindexing by a map that is no bijection": (
        "all(move(move(x)) == x for x in A)",
        """import sums
lemma it[A](move: A -> A, f: A -> Real):
    show sum(f(move(x)) for x in A) == sum(f(x) for x in A)
    proof:
        use sum_reindex(move, move, f)""",
    ),
    "an annotation taken as a fact": (
        "sum(f(x) for x in A) == 1",
        """def mass[A](D: Dist[A]): Prob = sum(D(x) for x in A)
lemma it[A](f: A -> Real):
    let D: Dist[A] = f
    show mass(D) == 1
    proof:
        have sum(D(x) for x in A) == 1""",
    ),
    "generalising a variable of a hypothesis": (
        "all(x == a for x in A)",
        """lemma it[A](S: A -> Bool, a: A):
    assume S(a)
    show all(S(x) for x in A)
    proof:
        fix x
        have x == a""",
    ),
    "a witness that escapes": (
        "S(a)",
        """lemma it[A](S: A -> Bool, a: A):
    assume any(S(x) for x in A)
    show S(a)
    proof:
        obtain x: A with S(x)""",
    ),
    "a lemma without its hypotheses": (
        "all(f(x) >= 0 for x in A)",
        """import sums
lemma it[A](f: A -> Real):
    show sum(f(x) for x in A) >= 0
    proof:
        use sum_nonnegative(f)""",
    ),
    "cases that leave one out": (
        "x != 0",
        """lemma it(x: Real):
    show x / x == 1
    proof:
        cases:
            case x > 0 by reciprocal(x)
            case x < 0 by reciprocal(x)""",
    ),
}


@pytest.mark.parametrize("flaw", FLAWED)
def test_a_flawed_proof_fails_and_its_repair_does_not(flaw):
    missing, text = FLAWED[flaw]
    assert is_false(statement(text))
    assert not prove(statement(text)).proved
    assert prove(statement(text.replace("    show", f"    assume {missing}\n    show"))).proved


@pytest.mark.parametrize("cited", ["first", "second"])
def test_a_proof_cannot_name_itself_or_a_later_statement(cited):
    first, second = (f"lemma {name}(x: Real):\n    show x > 0\n" for name in ("first", "second"))
    assert is_false(statement(first))
    with pytest.raises(BadInput, match=cited):
        statement(f"{first}    proof:\n        use {cited}(x)\n{second}")


def test_a_statement_does_not_trigger_itself():
    claimed = statement("lemma it(x: Real):\n    show exp(x) > 1\n    trigger exp(x)")
    assert is_false(claimed)
    assert not prove(claimed).proved


@pytest.mark.parametrize(
    "line", ["have sum(1 for k in Int) >= 1", "use card_positive[Int]", "use card_positive[Seq[Bool]]"]
)
def test_a_proof_cannot_sum_over_an_infinite_type(line):
    text = "import sums\nlemma it:\n    show False\n"
    assert is_false(statement(text))
    with pytest.raises(BadInput, match="finite"):
        statement(f"{text}    proof:\n        {line}")


def test_two_definitions_of_one_name_are_not_confused(tmp_path):
    recursive = "def g(n: Nat): Real = {} if n <= 0 else g(n - 1)\n"
    (tmp_path / "other.nfl").write_text(recursive.format(1) + "def h(n: Nat): Real = g(n)")
    text = f"import other\n{recursive.format(-1)}lemma it(n: Nat):\n    show h(n) * g(n) * h(n) * h(n) >= 0"
    [claimed] = LOADER.load_text(text, str(tmp_path / "mine.nfl")).statements
    assert is_false(claimed)
    assert not prove(claimed).proved


# The rules


@pytest.mark.parametrize("infinite", [INT, REAL, Seq(BOOL), Function(INT, BOOL), dist(X)])
def test_no_rule_sums_over_an_infinite_type(infinite):
    with pytest.raises(IllTyped):
        big_operator("sum", variable("k", infinite), number(1))
    with pytest.raises(IllTyped):
        make("card", data=infinite)
    with pytest.raises(Refused, match="finite"):
        instance("count_functions", types=[infinite, BOOL])


@pytest.mark.parametrize("heading", ["lemma onto", "axiom onto", "axiom sequence_induction"])
def test_a_statement_about_finite_types_is_not_cited_at_an_infinite_one(heading):
    """It is well typed at Int, and false there."""
    onto = statement(f"""{heading}[A](f: A -> A):
    assume all(x == y for x in A for y in A if f(x) == f(y))
    show all(any(f(x) == y for x in A) for y in A)""")
    assert substitute_types(onto.formula, {onto.type_parameters[0]: INT}).type == BOOL
    assert rules.cite(onto, [BOOL]).cites == {onto}
    with pytest.raises(Refused, match="finite"):
        rules.cite(onto, [INT])


def test_a_triggered_lemma_is_not_matched_at_an_infinite_type():
    text = """axiom bounded[A](f: A -> Real, s: Seq[A]):
    show any(all(f(x) <= c for x in A) for c in Real)
    trigger prod(f(x) for x in s)
lemma it(f: {0} -> Real, s: Seq[{0}]):
    assume prod(f(x) for x in s) == 2
    show any(all(f(x) <= c for x in {0}) for c in Real)"""
    assert prove(statement(text.format("Fin[20]"))).proved
    result = prove(statement(text.format("Int")))
    assert not result.proved and not any(failure.internal for failure in result.failures)


@pytest.mark.parametrize(
    ("name", "values", "types", "goal"),
    [
        ("sum_last", ["g", "0", "-1"], [], "g(-1) == 0"),
        ("prod_last", ["g", "0", "-1"], [], "g(-1) == 1"),
        ("factorial_step", ["-1"], [], "False"),
        ("pascal", ["-1", "0"], [], "False"),
        ("power_step", ["0", "-1"], [], "False"),
        ("sum_last_draw", ["V", "-1"], [X], "V([]) == sum(V([u]) for u in X)"),
        ("sum_involution", ["lambda u: a", "f"], [X], "card(X) * f(a) == sum(f(u) for u in X)"),
        ("sum_nonnegative", ["f"], [X], "sum(f(u) for u in X) >= 0"),
    ],
)
def test_a_cited_statement_keeps_its_hypotheses(name, values, types, goal):
    theorem, goal = instance(name, *values, types=types), read(goal)
    assert has_counterexample(goal)
    assert not follows(goal, theorem)
    with pytest.raises(Refused):
        rules.modus_ponens(theorem, rules.truth())
    hypothesis = theorem.conclusion.args[0]
    bare = rules.modus_ponens(theorem, rules.assume(hypothesis))
    assert rules.solve(bare, goal=goal, mode="linear", rlimit=200_000).hypotheses == {hypothesis}


@pytest.mark.parametrize(
    "goal",
    [
        "sum(f(u) for u in X) == sum(D(u) for u in X)",
        "max(M(u)(a) for u in X) == max(M(a)(u) for u in X)",
        "all(S(u) for u in s) == all(S(move(u)) for u in s)",
        "expect(D, lambda u: 1) == 1",  # `expect` calls its first parameter a Dist
        "x / x == 1",
        "sum(1 for k in range(m)) == m",
        "all(b for u in s) == b",
    ],
)
def test_a_false_formula_neither_normalises_nor_solves(goal):
    goal = read(goal)
    assert has_counterexample(goal)
    assert not follows(goal, rules.unfold_definition(read("expect[X]")))
    with pytest.raises(Refused):
        rules.convert(rules.truth(), goal)


def test_specialising_does_not_capture():
    some_other = rules.assume(big_operator("all", read("a2"), big_operator("any", a, read("a != a2"))))
    at_a = rules.forall_elim(some_other, a)
    assert at_a.conclusion is read("any(u != a for u in X)")
    assert not follows(FALSE, at_a)


def test_the_kernels_own_variables_are_fresh():
    """Whatever name and serial a tactic gives a variable."""
    for serial in range(4):
        clash, u = variable("x", X, serial), variable("u", X)
        total = big_operator("sum", u, make("indicator", make("eq", u, clash)))
        indicator, everything = lam(u, make("eq", u, clash)), lam(u, TRUE)
        for theorem in (
            rules.termwise("eq", total, big_operator("sum", u, number(1))),
            rules.extensionality(indicator, everything),
            rules.normalise(rules.convert(rules.truth(), make("eq", total, number(1))), None),
        ):
            assert not has_counterexample(theorem.conclusion)


def generalised(variable_, theorem):
    quantified = big_operator("all", variable_, theorem.conclusion)
    decides = rules.assume(make("implies", theorem.conclusion, quantified))
    return rules.choose(rules.modus_ponens(decides, theorem), quantified, variable_)


def test_only_an_arbitrary_variable_is_generalised():
    assert not generalised(a, rules.convert(rules.truth(), read("a == a"))).hypotheses
    with pytest.raises(Refused, match="not arbitrary"):
        generalised(a, rules.assume(read("S(a)")))
    decides = rules.assume(read("S(a) implies all(S(u) for u in X)"))
    with pytest.raises(Refused, match="not arbitrary"):
        rules.choose(decides, read("all(S(u) for u in X)"), a)


def test_a_variable_of_the_quantified_formula_is_not_arbitrary():
    constant = read("all(u == a for u in X)")
    decides = rules.assume(make("implies", read("a == a"), constant))
    anything = rules.modus_ponens(decides, rules.convert(rules.truth(), read("a == a")))
    closed = rules.solve(anything, goal=read("S(a2) or not S(a2)"), mode="linear", rlimit=200_000)
    with pytest.raises(Refused, match="not arbitrary"):
        rules.choose(closed, constant, a)


def test_rules_check_the_shape_of_what_they_are_given():
    fact = rules.assume(read("b or S(a)"))
    for misuse in (
        lambda: rules.conj_elim(fact, 0),
        lambda: rules.modus_ponens(fact, rules.assume(read("b"))),
        lambda: rules.by_contradiction(fact, FALSE),
        lambda: rules.forall_elim(rules.assume(read("any(S(u) for u in X)")), a),
        lambda: rules.subst(rules.assume(read("x <= y")), rules.assume(read("x < 0")), lam(x, read("x < 0"))),
        lambda: rules.subst(rules.assume(read("x == y")), fact, lam(x, read("x < 0"))),
        lambda: rules.termwise("le", read("prod(f(u) for u in X)"), read("prod(D(u) for u in X)")),
        lambda: rules.termwise("eq", read("sum(f(u) for u in X)"), read("sum(f(u) for u in s)")),
        lambda: rules.assume(x),
        lambda: rules.assume(lam(x, read("x < 0")).args[0]),
    ):
        with pytest.raises(Refused):
            misuse()


def test_certify_takes_earlier_statements_and_no_look_alikes():
    claim = "(x: Real):\n    show x > 0\n"
    text = f"lemma early{claim}lemma it{claim}    proof:\n        use early(x)\nlemma late{claim}"
    early, it, late = LOADER.load_text(text).statements
    assert rules.certify(rules.cite(early), it).cites == {early}
    for cited in (it, late, dataclasses.replace(it, rank=early.rank), dataclasses.replace(early)):
        with pytest.raises(Refused, match="cites"):
            rules.certify(rules.cite(cited), it)
    for theorem in (rules.assume(it.formula), rules.truth()):
        with pytest.raises(Refused, match="not this statement"):
            rules.certify(theorem, it)


def test_only_the_kernels_axioms_are_free():
    real = axioms()["reciprocal"]
    assert not rules.cite(real).cites
    for forged in (
        dataclasses.replace(real, claims=(FALSE,)),
        statement("axiom reciprocal:\n    show False"),
    ):
        assert rules.cite(forged).cites == {forged}
    with pytest.raises(Refused, match="closed"):
        rules.cite(dataclasses.replace(real, parameters=()))


# Theorems


def test_a_theorem_cannot_be_made_or_changed():
    theorem = rules.assume(FALSE)
    for forge in (
        Theorem,
        lambda: type("Mine", (Theorem,), {}),
        lambda: copy.copy(theorem),
        lambda: copy.deepcopy(theorem),
        lambda: setattr(theorem, "hypotheses", frozenset()),
        lambda: delattr(theorem, "hypotheses"),
    ):
        with pytest.raises(Refused):
            forge()
    with pytest.raises(TypeError):
        dataclasses.replace(theorem, hypotheses=frozenset())
    assert not hasattr(theorem, "__dict__") and not hasattr(theorem, "__setstate__")
    assert {type(getattr(theorem, name)) for name in ("hypotheses", "cites", "axioms", "queries")} == {
        frozenset
    }


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_theorem_cannot_be_pickled(protocol):
    with pytest.raises(Refused):
        pickle.dumps(rules.assume(FALSE), protocol)


def test_a_theorem_cannot_be_unpickled():
    with pytest.raises(Refused):
        pickle.loads(b"\x80\x02csymnfl.proof.kernel.rules\nTheorem\n)\x81.")


def test_a_look_alike_is_no_theorem():
    fields = {"conclusion": FALSE, **dict.fromkeys(("hypotheses", "cites", "axioms", "queries"), frozenset())}
    fake = type("Theorem", (), fields)()
    with pytest.raises(Refused):
        rules.by_contradiction(fake, FALSE)
    with pytest.raises(Refused):
        rules.solve(fake, goal=FALSE, mode="linear", rlimit=200_000)


_TRUSTED = ("symnfl.proof.kernel", "symnfl.logic.terms", "symnfl.logic.signatures")
_PACKAGE = Path(symnfl.__file__).parent
_OWNERS = {"terms", "signatures", *(path.stem for path in (_PACKAGE / "proof" / "kernel").glob("*.py"))}


def _private_uses(text):
    """The trusted modules' private names that some code imports or reaches for, and its ways round them."""
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith(_TRUSTED):
            yield from (name.name for name in node.names if name.name.startswith("_"))
        elif isinstance(node, ast.Attribute) and node.attr.startswith("_"):
            owner = getattr(node.value, "id", None) or getattr(node.value, "attr", None)
            if owner in (*_OWNERS, "Theorem", "Term", "object") or node.attr in ("_derive", "_intern"):
                yield node.attr


def test_nothing_outside_the_kernel_touches_its_private_names():
    culprit = "from symnfl.logic.terms import _TERMS\nr._derive(normal._normaliser, object.__new__)"
    assert set(_private_uses(culprit)) == {"_TERMS", "_derive", "_normaliser", "__new__"}
    for path in _PACKAGE.rglob("*.py"):
        if not ".".join(path.relative_to(_PACKAGE.parent).parts).startswith(_TRUSTED):
            assert not list(_private_uses(path.read_bytes())), path


def test_an_operator_carries_no_data_that_could_differ_from_itself():
    with pytest.raises(IllTyped, match="takes no data"):
        make("len", variable("s", Seq(BOOL)), data=float("nan"))
