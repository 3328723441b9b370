"""The syntax of proofs, and the types that their steps get."""

from textwrap import dedent, indent

import pytest

from symnfl.logic.declarations import Calc, Cases, Fix, Have, Induct, Let, Obtain, Suppose, Use, Witness
from symnfl.logic.printer import show
from symnfl.logic.types import BOOL, INT, REAL, Fin, TypeVariable
from tests.frontend.support import load, marked, refusal

X = TypeVariable("X")
FILE = """
def bounded[A](f: A -> Real): Bool = all(f(a) <= 1 for a in A)
lemma mono[A, B](f: A -> Real, g: A -> Real, b: B):
    show True
nontheorem wrong:
    show False
theorem this[X](D: Dist[X], n: Nat, x: Real):
    let twice = 2 * x
    show {claim}
    proof:
{steps}
lemma later:
    show True
"""


def proof(steps, claim="x > 0"):
    return load(FILE.format(claim=claim, steps=indent(dedent(steps), " " * 8))).statements[2].proof


def test_each_kind_of_step():
    steps = proof("""
        let x, y = twice, x
        have big: x > y by mono, mono
        have x > 0:
            suppose small: y < 1
            use (small,
                 big)
        fix k: Nat
        obtain t: Prob with near: t < x by big
        witness t, k
        cases:
            case t < 0 by near
            case t == 0
            else:
                use near
    """)
    assert [type(step) for step in steps] == [Let, Let, Have, Have, Fix, Obtain, Witness, Cases]
    assert (steps[2].name, show(steps[2].claim), len(steps[2].proof[0].citations)) == ("big", "2 * x > x", 2)
    assert [type(step) for step in steps[3].proof] == [Suppose, Use]
    assert [citation.target for citation in steps[3].proof[1].citations] == ["small", "big"]
    assert (steps[5].name, show(steps[5].condition)) == ("near", "0 <= t <= 1 and t < 2 * x")
    assert [(case.condition is None, len(case.proof)) for case in steps[7].cases] == [(0, 1), (0, 0), (1, 1)]


def test_fix_and_witness_take_their_types_from_the_goal():
    claim = "all(k >= 0 for k in Nat) iff True"
    assert "write `fix k: Type`" in refusal(proof, "fix k", claim).hint
    [fix] = proof("fix k, a", "x > 0 implies all(k > 0 implies bounded(D) for k in Nat)")
    assert [var.type for var in fix.variables] == [INT, X]
    [have] = proof("have all(any(e != f for f in Fin[3]) for e in Fin[3]):\n  fix e\n  witness 2")
    assert have.proof[1].value.type == Fin(3)


def test_a_fixed_variable_is_new_even_under_an_old_name():
    first, second, have = proof("fix x: Real\nfix x: Real\nhave x == twice")
    assert first.variables[0] is not second.variables[0]
    assert have.claim.args[0] is second.variables[0] and second.variables[0] not in have.claim.args[1].free


@pytest.mark.parametrize(
    ("relations", "conclusion"),
    [("== ==", "n == 1"), ("== <=", "n <= 1"), ("< <=", "n < 1"), (">= >", "n > 1")],
)
def test_calc_relates_its_ends(relations, conclusion):
    first, second = relations.split()
    [calc] = proof(f"calc n:\n  {first} x by mono\n  {second} 1:\n    use mono")
    assert isinstance(calc, Calc) and show(calc.conclusion) == conclusion
    assert [show(link.claim) for link in calc.links] == [f"n {first} x", f"x {second} 1"]


def test_induct():
    [plain] = proof("induct n")
    assert isinstance(plain, Induct) and (plain.base, plain.step, plain.generalizing) == ((), (), ())
    [full] = proof("induct n generalizing D, x:\n  base:\n    use mono\n  step:\n    use ih(lambda a: 1)")
    function, missing = full.step[0].citations[0].arguments
    assert (function.type, missing) == (full.generalizing[0].type, None)


@pytest.mark.parametrize(
    ("citation", "types", "given"),
    [
        ("mono", (None, None), [False, False, False]),
        ("mono(lambda a: 1, D)", (X, None), [True, True, False]),
        ("mono(_, _, True)", (None, BOOL), [False, False, True]),
        ("mono[_, Fin[2]](D, _, 1)", (X, Fin(2)), [True, False, True]),
        ("mono[Bool]", (BOOL, None), [False, False, False]),
    ],
)
def test_a_citation_leaves_open_what_it_does_not_say(citation, types, given):
    [cited] = proof(f"use {citation}")[0].citations
    assert (cited.target.name, cited.types) == ("mono", types)
    assert [argument is not None for argument in cited.arguments] == given


def test_a_facts_arguments_are_typed_by_its_binders():
    _, use = proof("have mono: all(t > 0 implies bounded(D) for t in Real)\nuse mono(1)")
    [cited] = use.citations
    assert (cited.target, cited.types, cited.arguments[0].type, cited.arguments[1]) == (
        "mono",
        (),
        REAL,
        None,
    )


@pytest.mark.parametrize(
    ("steps", "place", "words"),
    [
        ("use this", "this", "cannot cite itself"),
        ("use later", "later", "comes later"),
        ("use wrong", "wrong", "nontheorem"),
        ("use bounded", "bounded", "not a statement"),
        ("use monno", "monno", "`mono`"),
        ("use x > 0", "x > 0", "`have`"),
        ("use mono(D, D, True, 1)", "mono(D, D, True, 1)", "3 arguments, not 4"),
        ("use mono(lambda a: 1)", "a", "give it a type"),
        ("use mono(D, _, x)", "mono", "finite"),
        ("have h: x > 0 by h", "h", "unknown"),
        ("have x > 0:\n  have h: x > 0\nuse h", "h", "unknown"),
        ("have x > 0:\n  fix y: Real\nhave y > 0", "y", "unknown name"),
        ("obtain t: Real with t > 0:\n  have t > 0", "t", "unknown name"),
        ("have x > 0: x > 1", "x > 0", "name"),
        ("have all(True for k in Int):\n  fix k: Real", "k: Real", "has type Int"),
        ("calc x:\n  <= 1\n  == 1\n  > 0", "> 0", "one way"),
        ("induct x", "x", "Int"),
        ("induct n generalizing twice", "twice", "not a parameter"),
        ("induct n generalizing n", "n", "twice"),
        ("induct n:\n  base:\n    use ih", "ih", "`step:`"),
        ("induct n\nhave x > 0", "have x > 0", "nothing can follow"),
        ("cases:\n  case x > 0\nhave x > 0", "have x > 0", "nothing can follow"),
    ],
)
def test_refused(steps, place, words):
    error = refusal(proof, steps)
    assert marked(error) == place
    assert words in f"{error.message} {error.hint}"
