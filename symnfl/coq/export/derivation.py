"""One whole derivation in Coq: its statement, from those that it cites."""

from collections.abc import Sequence
from itertools import takewhile

from symnfl.coq.batches import ExportedProof
from symnfl.coq.declarations import Declarations
from symnfl.coq.export.currying import as_printed, curried, uncurried
from symnfl.coq.export.expressions import Binder, Expression, Variable, fun
from symnfl.coq.export.inferences import Inferences
from symnfl.coq.export.rendering import Renderer, Sentence
from symnfl.coq.export.translation import DEFINITIONS, Translation
from symnfl.coq.type_parameters import Need, least_needs
from symnfl.logic.build import conjunction
from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term, make
from symnfl.logic.types import Type
from symnfl.proof.kernel.axioms import holds_at_any_type, is_axiom
from symnfl.proof.kernel.records import Inference


def exported(
    statement: Statement, lemmas: Sequence[Statement], inferences: Sequence[Inference]
) -> ExportedProof:
    declarations = Declarations()
    types = {type_: Variable("Finite") for type_ in statement.type_parameters}
    tr = Translation(declarations, types)
    assumed = {lemma: Variable(as_printed(declarations, lemma)) for lemma in lemmas}

    def cited(lemma: Statement, at: Sequence[Type]) -> Expression:
        is_general = holds_at_any_type(lemma)
        needs = least_needs(lemma.formula, lemma.type_parameters) if is_general else [Need.FINITE] * len(at)
        given = f"Axioms.{lemma.name}" if is_axiom(lemma) else assumed[lemma]
        return uncurried(tr, lemma, at, (given, *tr.type_arguments(at, needs)))

    proof, fixed = _at_the_parameters(statement, inferences, tr, Inferences(tr, cited))
    proof, stated = curried(tr, statement, proof)
    for parameter in reversed(statement.parameters[len(fixed) :]):
        x = tr.variable(parameter.variable)
        proof, stated = fun(x, proof), Binder("forall", x, stated)
    renderer = Renderer([*assumed.values(), *types.values(), *map(tr.variable, fixed)])
    for stray in renderer.unbound(proof):  # it dropped out of the proof, so any value will do
        proof = fun(stray, proof), tr.default(tr.variable_types[stray])
    sentences = renderer.sentences("proof", proof, stated)
    lines = [*map(Sentence, [*_preamble(declarations), "Section Proof."]), *sentences, Sentence("End Proof.")]
    return ExportedProof("".join(f"{it.text}\n" for it in lines), tuple(it.step for it in lines))


def _at_the_parameters(
    statement: Statement, inferences: Sequence[Inference], tr: Translation, exporter: Inferences
) -> tuple[Expression, list[Term]]:
    """A proof with the parameters free, and the first of them, which it never binds.

    Those can be a section's variables, so that no shared subterm has to name them.
    """
    proofs, parameters = exporter.export(inferences), [it.variable for it in statement.parameters]
    body = make("implies", conjunction(statement.premises), conjunction(statement.claims))
    found = [i for i, it in enumerate(inferences) if it.rule == "imp_intro" and proofs[i].formula is body]
    if not found:
        return tr.call(proofs[-1].proof, *parameters), []
    bound = {it.arguments["x"] for it in inferences[: found[-1]] if it.rule == "choose"}
    return proofs[found[-1]].proof, list(takewhile(lambda it: it not in bound, parameters))


def _preamble(declarations: Declarations) -> list[str]:
    names = [f"{DEFINITIONS}.{name}" for name in declarations.names.values()]
    return [
        f"Module {DEFINITIONS}.",
        *"\n".join(declarations.definitions.values()).splitlines(),
        f"End {DEFINITIONS}.",
        # Coq unfolds lower levels first, and a definition should go before those that it uses.
        *(f"Strategy {max(400 - i, 1)} [{name}]." for i, name in enumerate(names)),
    ]
