"""Proof steps, from their syntax.

Only names and types are checked here. The goal is followed just far enough to type `fix` and `witness`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count as count_from

from symnfl import limits
from symnfl.errors import did_you_mean
from symnfl.frontend import syntax as s
from symnfl.frontend.coercion import UNKNOWN
from symnfl.frontend.context import Context
from symnfl.frontend.diagnostics import BadInput, count
from symnfl.frontend.domain_arguments import at_domains
from symnfl.frontend.inference import TypeArguments, siblings
from symnfl.frontend.operators import RELATIONS
from symnfl.frontend.patterns import let
from symnfl.frontend.sizes import check_term_size
from symnfl.frontend.type_expressions import read_finite_type, read_type
from symnfl.logic import declarations as d
from symnfl.logic.build import big_operator, conjunction, constraint, local_variable
from symnfl.logic.signatures import Op
from symnfl.logic.terms import Term, domain_of, instantiate, make, variable
from symnfl.logic.types import BOOL, INT, Function, Seq, Type, TypeVariable, erase
from symnfl.logic.whnf import head_step

_FIRST_SERIAL = 1000


def read_proof(
    context: Context,
    name: str,
    steps: Sequence[s.Node],
    goal: Term | None,
    parameters: Sequence[Term],
    hypotheses: Mapping[str, tuple[s.Node, Term]],
) -> d.Block:
    reader = _Reader(context, name, count_from(_FIRST_SERIAL), {**hypotheses}, set(parameters), goal)
    return reader.block(steps, goal)


def _leading(op: Op, term: Term | None) -> Term | None:
    """The body, a lambda, of the `all` or `any` that a claim starts with."""
    for _ in range(limits.TERM_DEPTH):
        if term is None or term.op == op:
            return term and term.args[2]
        term = term.args[1] if term.op == "implies" else head_step(term)
    return None


def _binder_types(fact: Term) -> tuple[Type, ...]:
    types = []
    rest = fact
    while body := _leading("all", rest):
        types.append(domain_of(body))
        rest = instantiate(body, local_variable("x", types[-1]))
    return tuple(types)


def _is_blank(node: s.Expression) -> bool:
    return isinstance(node, s.Name) and node.text == "_"


@dataclass
class _Reader:
    """The state within one block."""

    context: Context
    statement: str
    serials: Iterator[int]
    # Where each is named; and its claim, or its arguments' types.
    facts: dict[str, tuple[s.Node, Term | tuple[Type, ...]]]
    variables: set[Term]  # the parameters and the fixed variables
    goal: Term | None

    def block(self, steps: Sequence[s.Node], goal: Term | None) -> d.Block:
        if not steps:
            return ()
        context = self.context.within({})
        inner = replace(
            self, context=context, facts=dict(self.facts), variables=set(self.variables), goal=goal
        )
        for step, following in zip(steps, steps[1:], strict=False):
            if isinstance(step, s.Cases | s.Induct):
                word = "cases" if isinstance(step, s.Cases) else "induct"
                hint = f"move this above the `{word}`, or put the `{word}` under a `have`"
                raise context.error(following, f"nothing can follow `{word}` in its block", hint)
        return tuple([read for step in steps for read in inner._step(step)])

    def _step(self, node: s.Node) -> list[d.Step]:
        context, place = self.context, self.context.source.place(node)
        match node:
            case s.Let():
                names = let(context, node)
                context.local.update(names)
                return [d.Let(place, name, value) for name, value in names.items()]
            case s.Have(name, written, steps):
                claim = context.line(written, BOOL)
                proof = self.block(steps, claim)
                return [d.Have(place, self._name(name, claim), claim, proof)]
            case s.Use(citations):
                return [d.Use(place, tuple(map(self._citation, citations)))]
            case s.Fix(variables):
                return [d.Fix(place, tuple(map(self._fix, variables)))]
            case s.Suppose(name, written):
                assumption = context.line(written, BOOL)
                return [d.Suppose(place, self._name(name, assumption), assumption)]
            case s.Obtain():
                return [self._obtain(node)]
            case s.Witness(written):
                body = _leading("any", self.goal)
                value = context.line(written, domain_of(body) if body else None)
                self.goal = body and instantiate(body, value)
                return [d.Witness(place, value)]
            case s.Cases(cases):
                return [d.Cases(place, tuple(map(self._case, cases)))]
            case s.Calc():
                return [self._calc(node)]
            case s.Induct():
                return [self._induct(node)]
        raise AssertionError(node)

    def _name(self, name: s.Name | None, claim: Term) -> str | None:
        if name is None:
            return None
        self.facts[name.text] = name, claim
        return name.text

    def _fix(self, node: s.Parameter) -> Term:
        body, name = _leading("all", self.goal), node.name.text
        if node.annotation:
            type_ = erase(read_type(self.context, node.annotation))
        elif body:
            type_ = domain_of(body)
        elif self.goal and self.goal.op == "eq" and isinstance(self.goal.args[0].type, Function):
            type_ = domain_of(self.goal.args[0])
        else:
            message = f"the goal does not start with an `all` that gives the type of `{name}`"
            raise self.context.error(node, message, f"write `fix {name}: Type`")
        if body and domain_of(body) != type_:
            raise self.context.error(
                node, f"the goal's next variable has type {domain_of(body)}, not {type_}"
            )
        var = self.context.local[name] = variable(name, type_, next(self.serials))
        self.context.note_binder(node.name, name, var)
        self.variables.add(var)
        self.goal = body and instantiate(body, var)
        return var

    def _obtain(self, node: s.Obtain) -> d.Obtain:
        context, name, fact = self.context, node.variable.name.text, node.fact
        assert node.variable.annotation
        declared = read_type(context, node.variable.annotation)
        var = variable(name, erase(declared), next(self.serials))
        context.note_binder(node.variable.name, name, var)
        condition = conjunction(
            [constraint(var, declared), context.within({name: var}).line(fact.claim, BOOL)]
        )
        proof = self.block(fact.steps, big_operator("any", var, condition))
        context.local[name] = var
        return d.Obtain(context.source.place(node), self._name(fact.name, condition), var, condition, proof)

    def _case(self, node: s.Case) -> d.Case:
        condition = self.context.line(node.condition, BOOL) if node.condition else None
        return d.Case(self.context.source.place(node), condition, self.block(node.steps, self.goal))

    def _calc(self, node: s.Calc) -> d.Calc:
        context = self.context
        overall = "=="
        for link in node.links:
            if {overall[0], link.relation[0]} == {"<", ">"}:
                raise context.error(
                    link, f"`{link.relation}` cannot follow `{overall}`: a `calc` goes one way"
                )
            if overall == "==" or link.relation in ("<", ">"):
                overall = link.relation
        nodes = [node.first, *(link.value for link in node.links)]
        terms = siblings(context, nodes)
        for written, term in zip(nodes, terms, strict=True):
            check_term_size(context.source, written, term)
        if overall != "==":
            terms = [context.as_number(*pair) for pair in zip(nodes, terms, strict=True)]
        links = []
        for link, left, right in zip(node.links, terms, terms[1:], strict=False):
            claim = make(RELATIONS[link.relation], left, right)
            links.append(d.Have(context.source.place(link), None, claim, self.block(link.steps, claim)))
        return d.Calc(context.source.place(node), tuple(links), make(RELATIONS[overall], terms[0], terms[-1]))

    def _induct(self, node: s.Induct) -> d.Induct:
        context = self.context
        chosen: list[Term] = []
        for name in (node.variable, *node.generalizing):
            var = context.line(name)
            if var not in self.variables:
                raise context.error(name, f"`{name.text}` is not a parameter or a variable from `fix`")
            if var in chosen:
                raise context.error(name, f"`{name.text}` is named twice")
            chosen.append(var)
        counter, *others = chosen
        if counter.type != INT and not isinstance(counter.type, Seq):
            message = f"induction is on an Int or a Seq, and this has type {counter.type}"
            raise context.error(node.variable, message)
        base = self.block(node.base, self.goal)
        self.facts["ih"] = node, tuple(var.type for var in others)
        goal = self.goal
        if isinstance(counter.type, Seq) and goal:
            # The step's first `fix` names the new last entry.
            goal = big_operator("all", local_variable("x", counter.type.item), goal)
        return d.Induct(context.source.place(node), counter, tuple(others), base, self.block(node.step, goal))

    def _citation(self, node: s.Expression) -> d.Citation:
        context = self.context
        head, arguments = (node.function, node.arguments) if isinstance(node, s.Call) else (node, ())
        name, written = (head.target, head.indices) if isinstance(head, s.Index) else (head, ())
        if not isinstance(name, s.Name):
            hint = "write `name`, `name(x, _)` or `name[X](x, y)`; state a new fact with `have`"
            raise context.error(node, "expected a statement or a named fact", hint)
        target: d.Statement | str
        if name.text in self.facts:
            named, fact = self.facts[name.text]
            context.module.source_map.note(name, definition=context.source.place(named))
            target, declared = name.text, _binder_types(fact) if isinstance(fact, Term) else fact
            types = TypeArguments(context, name, ())
        else:
            target = self._cited_statement(name)
            declared = tuple(parameter.variable.type for parameter in target.parameters)
            types = TypeArguments(context, name, target.type_parameters)
        for given, most, noun in ((written, types.found, "type argument"), (arguments, declared, "argument")):
            if len(given) > len(most):
                raise context.error(node, f"`{name.text}` takes {count(len(most), noun)}, not {len(given)}")
        known = {i: argument for i, argument in enumerate(arguments) if not _is_blank(argument)}
        given_types = {t: it for t, it in zip(types.found, written, strict=False) if not _is_blank(it)}
        values: dict[int, Term] = {}
        found: dict[TypeVariable, Type] = {}
        if isinstance(target, d.Statement):
            target, found, values = at_domains(context, name, target, given_types, known)
            declared = tuple(parameter.variable.type for parameter in target.parameters)
            types = TypeArguments(context, name, target.type_parameters)
        for parameter in types.found:
            if parameter in found:
                types.found[parameter] = found[parameter]
            elif parameter in given_types:
                type_ = read_finite_type(context, given_types[parameter], f"`{name.text}`")
                types.found[parameter] = erase(type_)
        pairs = {i: (argument, declared[i]) for i, argument in known.items() if i not in values}
        types.solve(list(pairs.values()), BOOL, UNKNOWN)
        types.require(list(pairs.values()), ())
        values |= {i: types.argument(*pair) for i, pair in pairs.items()}
        for i, argument in known.items():
            check_term_size(context.source, argument, values[i])
        chosen = tuple(None if type_ == UNKNOWN else type_ for type_ in types.found.values())
        return d.Citation(
            context.source.place(node), target, chosen, tuple(map(values.get, range(len(declared))))
        )

    def _cited_statement(self, name: s.Name) -> d.Statement:
        context = self.context
        if name.text == self.statement:
            raise context.error(
                name, f"`{name.text}` cannot cite itself", "for induction, use `induct` and `ih`"
            )
        found = context.module.statement(name)
        if found is None:
            raise self._nothing_to_cite(name)
        if found.kind == "nontheorem":
            raise context.error(name, f"`{name.text}` is a nontheorem: it is expected to be false")
        return found

    def _nothing_to_cite(self, name: s.Name) -> BadInput:
        context, module, text = self.context, self.context.module, name.text
        if context.meaning(name) is not None:
            return context.error(name, f"`{text}` is not a statement or a fact", "definitions unfold unasked")
        if text in module.places:
            hint = f"move it, from line {module.places[text].line}, above this statement"
            return context.error(
                name, f"`{text}` comes later, and a proof cites only earlier statements", hint
            )
        if text == "ih":
            hint = "`ih` can be cited under the `step:` of an `induct`"
        elif owner := module.library_module_with(text):
            hint = f"the library has it: add `import {owner}`"
        else:
            hint = did_you_mean(text, [*self.facts, *module.visible(statements=True)], as_hint=True)
        return context.error(name, f"unknown statement or fact `{text}`", hint)
