"""A written proof as nested sentences, in the notation that its author chose."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from symnfl.frontend import syntax
from symnfl.frontend.loader import Module
from symnfl.logic.declarations import Citation, Statement, parts_of
from symnfl.logic.terms import Definition, Term, definitions_in
from symnfl.logic.types import Seq
from symnfl.present.typeset.boxes import Math, fenced, listed, number, operator, phrase, symbol, word
from symnfl.present.typeset.declarations import label, let_formula
from symnfl.present.typeset.formulas import Binds, Notation, names_in, relation
from symnfl.proof.outcome import StepFailure

Link = Callable[[Statement | Definition], str]
Words = tuple[str | Math, ...]


@dataclass(frozen=True)
class Step:
    words: Words
    line: int  # of the source, where it starts
    steps: Sequence[Step] = ()
    # A `calc` is its first term and its links, each a formula and then perhaps its reason.
    form: Literal["sentence", "case", "first", "link"] = "sentence"
    failures: list[str] = field(default_factory=list)


def proof_steps(
    module: Module, statement: Statement, failures: Sequence[StepFailure] = (), link: Link = lambda _: ""
) -> list[Step]:
    """Empty if no proof is written. `link` gives the anchor of a definition or of a cited statement."""
    tree = module.trees[statement.name]
    assert isinstance(tree, syntax.Statement)
    if not isinstance(proof := tree.lines[-1], syntax.Proof):
        return []
    known = {it.name: link(it) for it in definitions_in(*parts_of(statement.proof, Term))}
    names = [it.text for it in tree.type_parameters] + [it.name.text for it in tree.parameters]
    names += (name for line in tree.lines if isinstance(line, syntax.Let) for name in names_in(line.pattern))
    notation = Notation(
        known, statement.text.replace(tree.doc, "", 1), frozenset(names), module.source_map.is_set
    )
    steps = list(_Writer(module, statement, link).block(proof.steps, notation))
    ending = Step(("The claim follows.",), statement.place.line)
    flat = [ending, *_all_of(steps)]
    for failure in failures:
        # A citation may stand on a later line than the start of its step.
        before = (step for step in flat if step.line <= failure.place.line)
        max(before, key=lambda step: step.line, default=ending).failures.append(failure.reason)
    return [*steps, ending]


def _all_of(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        yield from _all_of(step.steps)


def _sentence(*parts: str | Math) -> Words:
    """Punctuation goes into the formula before it, so that no line starts with it."""
    words: list[str | Math] = []
    for part in filter(None, parts):
        if words and isinstance(last := words[-1], tuple) and isinstance(part, str) and part[0] in ".,":
            words[-1], part = last + symbol(part[0]), part[1:]
        words += [part] if part else []
    return tuple(words)


def _series(items: Sequence[Words]) -> Iterator[str | Math]:
    for i, item in enumerate(items):
        yield "" if i == 0 else " and " if i == len(items) - 1 else ", "
        yield from item


def _label(name: syntax.Name | None) -> Words:
    return (label(name.text), " ") if name else ()


class _Writer:
    def __init__(self, module: Module, statement: Statement, link: Link) -> None:
        self._source, self._types, self._link = module.source, module.source_map, link
        self._targets = {it.place: it.target for it in parts_of(statement.proof, Citation)}

    def block(self, nodes: Sequence[syntax.Node], notation: Notation) -> Iterator[Step]:
        for node in nodes:
            yield from self._steps(node, notation)
            match node:
                case syntax.Let(pattern):
                    notation = notation.binding(names_in(pattern))
                case syntax.Fix(variables):
                    notation = notation.binding(it.name.text for it in variables)
                case syntax.Obtain(variable):
                    notation = notation.binding([variable.name.text])

    def _line(self, node: syntax.Node) -> int:
        return self._source.place(node).line

    def _steps(self, node: syntax.Node, notation: Notation) -> Iterator[Step]:
        def plain(*words: str | Math) -> Step:
            return Step(_sentence(*words, "."), self._line(node))

        match node:
            case syntax.Let():
                yield plain("Let ", let_formula(notation, node))
            case syntax.Have(name, claim, steps):
                opening = "We have " if _citations(steps) is not None else "We claim "
                yield self._justified(
                    node, (opening, *_label(name), notation.formula(claim)), steps, notation
                )
            case syntax.Use(citations):
                yield plain("Apply ", *self._cited(citations, notation))
            case syntax.Fix(variables):
                yield plain("Fix ", *_series([(_declared(it, notation),) for it in variables]))
            case syntax.Suppose(name, assumption):
                yield plain("Suppose ", *_label(name), notation.formula(assumption))
            case syntax.Obtain(variable, syntax.Have(name, claim, steps)):
                condition = notation.binding([variable.name.text]).formula(claim)
                words = ("There is ", _declared(variable, notation), " such that ", *_label(name), condition)
                yield self._justified(node, words, steps, notation)
            case syntax.Witness(value):
                yield plain("As the witness, take ", notation.formula(value))
            case syntax.Cases(cases):
                steps_of_cases = [self._case(case, notation) for case in cases]
                yield Step(("We distinguish cases.",), self._line(node), steps_of_cases)
            case syntax.Calc():
                yield from self._chain(node, notation)
            case syntax.Induct():
                yield self._induction(node, notation)
            case _:
                raise TypeError(f"no wording for {type(node).__name__}")

    def _justified(
        self, node: syntax.Node, words: Words, steps: Sequence[syntax.Node], notation: Notation
    ) -> Step:
        """Its citations join the sentence, and other steps go beneath."""
        citations = _citations(steps)
        if citations is None:
            return Step(_sentence(*words, "."), self._line(node), list(self.block(steps, notation)))
        ending = (", by ", *self._cited(citations, notation), ".") if citations else (".",)
        return Step(_sentence(*words, *ending), self._line(node))

    def _case(self, case: syntax.Case, notation: Notation) -> Step:
        words = ("Case ", notation.formula(case.condition)) if case.condition else ("Otherwise",)
        return self._branch(case, words, case.steps, notation)

    def _branch(
        self, node: syntax.Node, words: Words, steps: Sequence[syntax.Node], notation: Notation
    ) -> Step:
        step = self._justified(node, words, steps, notation)
        # With no steps it is left to the automation.
        return replace(step, words=step.words + (" This is routine.",) * (not steps), form="case")

    def _chain(self, calc: syntax.Calc, notation: Notation) -> Iterator[Step]:
        yield Step(("We have",), self._line(calc))
        yield Step((notation.formula(calc.first, Binds.SETS),), self._line(calc), form="first")
        for link in calc.links:
            sign = relation(link.relation, notation.is_set(calc.first))
            words: Words = (sign + notation.formula(link.value, Binds.SETS),)
            citations = _citations(link.steps)
            reason = _sentence("by ", *self._cited(citations, notation)) if citations else ()
            beneath = list(self.block(link.steps, notation)) if citations is None else []
            yield Step(words + reason, self._line(link), beneath, "link")

    def _induction(self, node: syntax.Induct, notation: Notation) -> Step:
        n = notation.name(node.variable.text)
        following: Words
        if isinstance(self._types[node.variable.start, node.variable.end].type, Seq):
            start, following = fenced("[", phrase(" "), "]"), (n, " with one more entry")
        else:
            start, following = number("0"), (n + operator("+") + number("1"),)
        others = _series([(notation.name(it.text),) for it in node.generalizing])
        words = _sentence(
            "Use induction on ", n, *((", for all ", *others) if node.generalizing else ()), "."
        )
        parts: list[tuple[Words, Sequence[syntax.Node]]] = [
            (("Base case ", n + operator("=") + start), node.base),
            (("Step from ", n, " to ", *following), node.step),
        ]
        # They have no nodes of their own: a failure to close one is reported at the `induct`.
        steps = [self._branch(node, opening, block, notation) for opening, block in parts]
        return Step(words, self._line(node), steps)

    def _cited(self, citations: Sequence[syntax.Expression], notation: Notation) -> Words:
        return tuple(_series([self._citation(citation, notation) for citation in citations]))

    def _citation(self, node: syntax.Expression, notation: Notation) -> Words:
        head, written = (node.function, node.arguments) if isinstance(node, syntax.Call) else (node, ())
        arguments, target = listed(map(notation.formula, written)), self._targets[self._source.place(node)]
        if isinstance(target, str):
            fact = "the induction hypothesis" if target == "ih" else label(target)
            return (fact, " at ", arguments) if arguments else (fact,)
        types = listed(map(notation.type, head.indices)) if isinstance(head, syntax.Index) else ()
        name = word(target.name, self._link(target))
        return (name + (types and fenced("[", types, "]")) + (arguments and fenced("(", arguments, ")")),)


def _citations(steps: Sequence[syntax.Node]) -> tuple[syntax.Expression, ...] | None:
    """What a block cites, if it does nothing else."""
    match steps:
        case []:
            return ()
        case [syntax.Use(citations)]:
            return citations
    return None


def _declared(variable: syntax.Parameter, notation: Notation) -> Math:
    name = notation.binding([variable.name.text]).name(variable.name.text)
    return notation.typed(name, variable.annotation) if variable.annotation else name
