"""Definitions, aliases and statements."""

import pickle

import pytest

from symnfl.frontend import syntax
from symnfl.frontend.tokens import DECLARATIONS, INFIX_WORDS, LINE_WORDS
from symnfl.logic.build import number
from symnfl.logic.printer import show
from tests.frontend.support import holds, load, marked, refusal

FULL = '''\
nontheorem full[Z](P: Dist[Z], n: Nat):
    """One line.

    And $\\theta$ in another."""
    source "A \\"paper\\": Eq. 9"
    let half: Real = 1/2  # a comment
    assume n > 0
    let low, high = (0, half)
    assume all(P(z) > low for z in Z)
    show any(P(z) > high
  for z in Z)
    show n < 3
    scope Z <= 4, n <= 30'''


def test_a_statement_keeps_all_its_parts():
    module = load(f'"""About it."""\n\n{FULL}\n\n# not part of it\n')
    [it] = module.statements
    assert module.doc == "About it."
    assert (it.kind, it.name, it.place.line, it.text) == ("nontheorem", "full", 3, FULL)
    assert it.doc == "One line.\n\nAnd $\\theta$ in another."
    assert it.source == 'A "paper": Eq. 9'
    assert [str(p.declared) for p in it.parameters] == ["Dist[Z]", "Nat"]
    assert [(name, show(value)) for name, value in it.lets] == [
        ("half", "1/2"),
        ("low", "0"),
        ("high", "1/2"),
    ]
    assert (len(it.hypotheses), len(it.premises), len(it.claims)) == (2, 4, 2)
    assert it.scope == (("Z", 4), ("n", 30))
    assert it.proof is None
    assert pickle.loads(pickle.dumps(it.formula)) is it.formula


def test_a_module_keeps_each_declarations_tree():
    module = load(FULL)
    tree = module.trees[module.statements[0].name]
    assert isinstance(tree, syntax.Statement)
    assert [type(line).__name__ for line in tree.lines][:3] == ["SourceLine", "Let", "Assume"]


def test_definitions():
    module = load('''
        def half: Real = 1/2
        def ratio(a: Int, b: Int): Real =
            """Documented."""
            let top, bottom = a, b
            top / bottom
        def falling(m: Int, k: Nat): Real = 1 if k <= 0 else (m - k + 1) * falling(m, k - 1)
        def iterate[A](f: A -> A, n: Nat): A -> A =
            (lambda a: a) if n <= 0 else lambda a: f(iterate(f, n - 1)(a))
        def twice(f: Int * Int -> Real): Real = 2 * f(1, 4)
        def max[A](f: A -> Real): Real = max(f(a) for a in A)
    ''')
    assert module.definitions[1].doc == "Documented."
    assert holds("twice(ratio) == half and falling(5, 2) == 20 and max([1, 3]) == 3", module)
    assert holds("iterate(lambda (t: Bool): not t, 3)(True) == False", module)


@pytest.mark.parametrize(
    "body",
    [
        "f(n - 1)",
        "0 if n <= 0 else f(n)",
        "0 if n <= 0 else f(n - 2)",
        "0 if n == 0 else f(n - 1)",
        "f(n - 1) if n <= 0 else 0",
        "0 if n <= 0 else sum(f(n - 1) for n in range(9))",
        "0 if n <= 0 else (f if True else f)(n - 1)",
    ],
)
def test_there_is_one_form_of_recursion(body):
    assert "n - 1" in refusal(load, f"def f(n: Nat): Int = {body}").hint


def test_constraints_bind_parameters_and_quantifiers_only():
    nested, left, documented = load("""
        type Channel[A, B] = A -> Dist[B]
        def f(k: Nat): Prob = k
        conjecture nested[X, Y](W: Channel[X, Y], q: Nat * Seq[Prob]):
            show all(False for V in Channel[X, Y])
        conjecture left(g: Nat -> Real):
            show True
        conjecture documented:
            let k: Nat = -1
            show f(k) == (lambda (j: Nat): j)(k)
    """).statements
    assert len(nested.premises) == 2
    assert show(nested.claims[0]).endswith(" in X -> Dist[Y])")
    assert left.premises == documented.premises == ()


def test_a_let_is_not_captured_where_it_is_used():
    [it] = load("""
        conjecture c(k: Int):
            let outer = k
            show sum(outer for k in range(3)) == sum(k for j in range(3))
    """).statements
    assert it.claims[0].args[0] is it.claims[0].args[1]


@pytest.mark.parametrize(
    "word", [*DECLARATIONS, *LINE_WORDS, *INFIX_WORDS, "sum", "E", "range", "Real", "NAME"]
)
def test_any_name_may_be_declared(word):
    module = load(f"""
        def {word}(k: Int): Int = k
        def caller: Int =
            {"(let(1))" if word == "let" else f"{word}(1)"}
        conjecture c({word}: Bool):
            assume {word}
            show {word} or {word}
            scope {word} <= 1
            proof:
                have {word}: {word}
                have {word} by {word}
    """)
    assert holds("caller == 1", module)
    assert module.statements[0].proof[1].proof[0].citations[0].target == word


def test_names_are_letters_of_any_script_in_one_normal_form():
    module = load("def θ_1: Int = 1\ndef e\u0301: Int = 2\ndef 误差: Int = 3\ndef त्रुटि: Int = 4")
    assert holds("θ_1 + \u00e9 + 误差 + त्रुटि == 10", module)


def test_a_statement_does_not_hide_a_value_of_its_name():
    assert load("lemma abs:\n  show True\nlemma next:\n  show abs(1) == 1").statements[1].claims[0].args[
        1
    ] is number(1)


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("def f: Int = 1\nlemma f:\n  show True", "f", "already declared, on line 1"),
        ("def f: Int = g\ndef g: Int = 1", "g", "before it is declared"),
        ("def f(k: Int, k: Int): Int = 1", "k", "already declared"),
        ("def f[X, X]: Int = 1", "X", "already declared"),
        ("def f: Int = 1/2", "1/2", "expected Int"),
        ("def f: Bool = 1", "1", "expected Bool"),
        ("def f[A](n: Nat): Int = 0 if n <= 0 else f[A * A](n - 1)", "f", "own type variables"),
        ("def sum: Int = 1\ndef f: Int = sum(1 for t in Bool)", "sum", "hides the built-in"),
        ("type T = T -> Bool", "T", "unknown type"),
        ("type T[A] = A\ndef f(t: T): Int = 1", "T", "1 type argument"),
        ("lemma c:\n  show True\ndef f: Bool = c", "c", "is a statement"),
        ("lemma c(x: X):\n  show True", "X", "declare a type variable"),
        ("lemma c(x: Real):\n  let x = 1\n  show True", "x", "already declared"),
        ("lemma c:\n  assume True", "c", "`show`"),
        ("lemma c:\n  show True\n  assume False", "assume False", "order"),
        ("lemma c[X]:\n  scope X <= 2\n  show True", "scope X <= 2", "order"),
        ("lemma c[X]:\n  show True\n  scope x <= 2", "x", "did you mean `X`"),
        ("lemma c[X]:\n  let k = 1\n  show True\n  scope k <= 2", "k", "not a type variable or parameter"),
        ("lemma c[X]:\n  show True\n  scope X <= 0", "0", "from 1"),
        ("lemma c(x: Real):\n  show True\n  scope x <= 0.5", "0.5", "whole number"),
        ("lemma c[X]:\n  show True\n  scope X <= 2, X <= 3", "X", "already has a scope"),
        ("axiom c:\n  show True\n  proof:\n    have True", "proof:", "no proof"),
    ],
)
def test_refused(text, place, words):
    error = refusal(load, text)
    assert marked(error) == place
    assert words in f"{error.message} {error.hint}"
