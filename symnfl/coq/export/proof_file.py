"""The Coq file of one proof. It proves the statement from those that it cites, and needs no other proof's file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from symnfl.coq.declarations import Declarations
from symnfl.coq.export.expressions import Binder, Expression, Variable, fun
from symnfl.coq.export.inferences import Inferences
from symnfl.coq.export.rendering import Renderer, Sentence
from symnfl.coq.export.translation import DEFINITIONS, Translation
from symnfl.coq.type_parameters import Need, least_needs
from symnfl.logic.build import TRUE, conjunction
from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term, make, substitute, substitute_types, variable
from symnfl.logic.types import Type
from symnfl.proof.kernel.axioms import holds_at_any_type, is_axiom
from symnfl.proof.kernel.records import Inference


@dataclass(frozen=True)
class ProofFile:
    """It defines `proof`, which takes proofs of the lemmas, in order."""

    text: str
    steps: tuple[str, ...]  # for each line, the inference that it serves, if that is known


def proof_file(statement: Statement, lemmas: Sequence[Statement], inferences: Sequence[Inference]) -> ProofFile:
    declarations = Declarations()
    types = {type_: Variable("Finite") for type_ in statement.type_parameters}
    tr = Translation(declarations, types)
    assumed = {lemma: Variable(_stated(declarations, lemma)) for lemma in lemmas}

    def cited(lemma: Statement, at: Sequence[Type]) -> Expression:
        needs = least_needs(lemma.formula, lemma.type_parameters) if holds_at_any_type(lemma) else [Need.FINITE] * len(at)
        given = f"Axioms.{lemma.name}" if is_axiom(lemma) else assumed[lemma]
        return _uncurried(tr, lemma, at, (given, *tr.type_arguments(at, needs)))

    proofs = Inferences(tr, cited).export(inferences)
    proof, parameters = proofs[-1].proof, [it.variable for it in statement.parameters]
    body = make("implies", conjunction(statement.premises), conjunction(statement.claims))
    fixed: list[Term] = []
    if (position := _before_generalising(body, [it.formula for it in proofs], inferences)) is not None:
        bound = {it.arguments["x"] for it in inferences[:position] if it.rule == "choose"}
        proof, fixed = proofs[position].proof, [it for it in parameters if it not in bound]
    else:
        proof = tr.call(proof, *parameters)
    variables = [*assumed.values(), *types.values(), *map(tr.variable, fixed)]
    proof, stated = _curried(tr, statement, proof)
    loose = [tr.variable(it) for it in parameters if it not in fixed]
    proof = reduce(lambda rest, it: fun(it, rest), reversed(loose), proof)
    stated = reduce(lambda rest, it: Binder("forall", it, rest), reversed(loose), stated)
    renderer = Renderer(variables)
    proof = _with_defaults(tr, renderer.unbound(proof), proof)
    sentences = renderer.sentences("general", proof, stated)
    return _file(declarations, sentences, len(assumed) + len(types), [*fixed, *(it for it in parameters if it not in fixed)], parameters)


def _file(declarations: Declarations, sentences: Sequence[Sentence], leading: int, order: Sequence[Term], parameters: Sequence[Term]) -> ProofFile:
    first = [f"a{i}" for i in range(leading)]
    own, given = ([f"x{parameters.index(it)}" for it in listed] for listed in (parameters, order))
    last = f"Definition proof {' '.join([*first, *own])} := general {' '.join([*first, *given])}."
    head = [
        "From Symnfl Require Axioms.",
        "From Symnfl Require Import Certificates Laws.",
        f"Module {DEFINITIONS}.",
        *"\n".join(declarations.definitions.values()).splitlines(),
        f"End {DEFINITIONS}.",
        # Coq unfolds lower levels first, and a definition should go before those that it uses.
        *(f"Strategy {max(400 - i, 1)} [{DEFINITIONS}.{name}]." for i, name in enumerate(declarations.names.values())),
        "Section Proof.",
    ]
    lines = [*map(Sentence, head), *sentences, Sentence("End Proof."), Sentence(last)]
    return ProofFile("".join(f"{it.text}\n" for it in lines), tuple(it.step for it in lines))


def _before_generalising(body: Term, formulas: Sequence[Term], inferences: Sequence[Inference]) -> int | None:
    """The last inference that concludes the statement with its parameters free. They can then be the section's."""
    found = [i for i, it in enumerate(inferences) if formulas[i] is body and it.rule == "imp_intro"]
    return found[-1] if found else None


def _with_defaults(tr: Translation, unbound: Sequence[Variable], proof: Expression) -> Expression:
    """A variable can drop out of a proof without ever being bound. Any value will do for it."""
    for it in unbound:
        proof = fun(it, proof), tr.default(tr.variable_types[it])
    return proof


def _premises(statement: Statement) -> list[Term]:
    return [it for it in statement.premises if it is not TRUE]


def _stated(declarations: Declarations, lemma: Statement) -> Expression:
    """In the form that the printer gives it, with the premises one by one."""
    types = {type_: Variable("Finite") for type_ in lemma.type_parameters}
    tr = Translation(declarations, types)
    variables = [*types.values(), *(tr.variable(it.variable) for it in lemma.parameters)]
    return reduce(lambda rest, it: Binder("forall", it, rest), reversed(variables), _curried(tr, lemma, "I")[1])


def _curried(tr: Translation, statement: Statement, proof: Expression) -> tuple[Expression, Expression]:
    """From a proof that takes the premises at once, one that takes them one by one; and what it proves."""
    premises, claim = _premises(statement), conjunction(statement.claims)
    given = [Variable(tr.term(it)) for it in premises]
    together: Expression = given[-1] if given else "I"
    for i in reversed(range(len(premises) - 1)):
        together = tr.call("@conj", premises[i], conjunction(premises[i + 1 :]), given[i], together)
    proof = tr.call("modus_ponens", conjunction(premises), claim, proof, together)
    stated = reduce(lambda rest, it: make("implies", it, rest), reversed(premises), claim)
    return reduce(lambda rest, it: fun(it, rest), reversed(given), proof), tr.term(stated)


def _uncurried(tr: Translation, lemma: Statement, at: Sequence[Type], proof: Expression) -> Expression:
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
