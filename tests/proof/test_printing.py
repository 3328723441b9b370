"""A printed proof parses back to the same steps."""

from dataclasses import fields, is_dataclass, replace
from pathlib import Path

import pytest

from symnfl.frontend.loader import Loader, library_folder
from symnfl.logic.build import big_operator
from symnfl.logic.declarations import Citation, Fix, Have, Location, Statement, Use
from symnfl.logic.terms import Term, lam, make, substitute, variable
from symnfl.proof.kernel.normal import CLOSED, normal
from symnfl.proof.printing import show_proof
from symnfl.proof.prover import prove

DRAFTS = Path(__file__).parents[3] / "shared" / "drafts"


def meaning(part):
    """Without places, and without the names of the variables that steps introduce."""
    if isinstance(part, Term):
        own = {x: variable("x", x.type, x.data[1]) for x in part.free if x.data[1]}
        return normal(substitute(part, own), CLOSED)
    if isinstance(part, Statement):
        return part.name
    if isinstance(part, tuple):
        return [meaning(inner) for inner in part]
    if is_dataclass(part) and not isinstance(part, Location):
        names = [it.name for it in fields(part) if (type(part).__name__, it.name) != ("Let", "name")]
        return type(part), [meaning(getattr(part, name)) for name in names]
    return None if isinstance(part, Location) else part


@pytest.mark.parametrize("folder", [library_folder(), DRAFTS], ids=["library", "drafts"])
def test_written_proofs_print_and_parse_back(folder):
    if not folder.is_dir():
        pytest.skip("the drafts are not here")
    loader, compared = Loader(), 0
    for path in sorted(folder.glob("*.nfl")):
        module, text = loader.load(path), path.read_text(encoding="utf-8")
        for statement in (it for it in module.statements if it.proof):
            head = statement.text[: statement.text.index("\n    proof:")]
            assert statement.text in text
            text = text.replace(statement.text, f"{head}\n{show_proof(statement.proof, statement)}\n")
        again = loader.load_text(text, module.file)
        for old, new in zip(module.statements, again.statements, strict=True):
            assert meaning(new.proof) == meaning(old.proof), new.text
            compared += bool(old.proof)
    assert compared > 30


def test_steps_that_a_program_made_get_names_that_hide_nothing():
    text = "theorem t[X](x: X, f: X -> Real):\n  show all(f(a) * f(b) == f(b) * f(a) for a in X for b in X)\n"
    lemma = "lemma same[A](g: A -> Real, a: A):\n  show g(a) == g(a)\n"
    same, statement = Loader().load_text(lemma + text).statements
    (x, f), here = (it.variable for it in statement.parameters), statement.place
    a, b, c = (variable(name, x.type, serial) for serial, name in enumerate(["x", "sum", "x"], 7))
    product = make("mul", make("apply", f, c), make("apply", f, a))
    total = big_operator("sum", c, product)
    steps = (
        Fix(here, (a, b)),
        Have(
            here, "h", make("eq", total, total), (Use(here, (Citation(here, same, (x.type,), (None, b)),)),)
        ),
        Have(here, None, make("eq", lam(c, product), lam(c, product)), ()),
        Use(here, (Citation(here, same, (x.type,), (lam(c, product), None)),)),
    )
    printed = show_proof(steps, statement)
    assert printed.startswith("  proof:\n      fix x2: X, sum2: X\n")
    pasted = Loader().load_text(f"{lemma}{text}{printed}\n").statements[-1]
    renamed = dict(zip(pasted.proof[0].variables, (a, b), strict=True))
    for old, new in zip(steps[1:3], pasted.proof[1:3], strict=True):
        assert substitute(new.claim, renamed) is old.claim
    assert prove(pasted).proved


def test_the_induction_that_was_found_is_accepted_when_pasted():
    text = "theorem tripled(x: Real, n: Nat):\n\tshow (3 * x) ** n == 3 ** n * x ** n\n"
    statement = Loader().load_text(text).statements[0]
    printed = show_proof(prove(statement).found, statement)
    assert printed == "\tproof:\n\t    induct n"
    pasted = Loader().load_text(text + printed).statements[0]
    outcome = prove(pasted)
    assert outcome.proved and not outcome.found
    assert not prove(replace(statement, claims=statement.premises)).found
