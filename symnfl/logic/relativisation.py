"""Restates a lemma about any finite type for the sequences of one length, or for a range of integers.

Neither is a type, so the kernel cannot take the lemma at them. The result is a new statement, with the old
proof translated, and is verified like any other. So a fault here can lose a proof, and cannot make one.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cache, lru_cache
from typing import Any
from weakref import WeakKeyDictionary

from symnfl.budget import Budget, OutOfWork
from symnfl.limits import RELATIVISED_TERMS
from symnfl.logic import declarations as d
from symnfl.logic.build import (
    TRUE,
    big_operator,
    component,
    conjunction,
    conjuncts,
    constraint,
    number,
    universe,
)
from symnfl.logic.printer import show, unused_name
from symnfl.logic.signatures import IllTyped, Op
from symnfl.logic.terms import (
    Term,
    domain_of,
    fresh_variable,
    lam,
    make,
    open_lambda,
    substitute,
    subterms,
    type_variables_in,
    unfold,
    variable,
)
from symnfl.logic.types import (
    BOOL,
    INT,
    NAT,
    Function,
    Product,
    Seq,
    Type,
    TypeVariable,
    parts,
    substitute_type,
    type_variables,
)
from symnfl.logic.whnf import head_step

# For some type variables, what takes their place: "sequences" or "range".
Kinds = Mapping[TypeVariable, Op]

_KNOWN: WeakKeyDictionary[d.Statement, dict[str, d.Statement | None]] = WeakKeyDictionary()


def relativised(lemma: d.Statement, kinds: Kinds) -> d.Statement | None:
    """The lemma with domains in place of types; `None` if it is an axiom, too large, or needs a type.

    Each length, or pair of limits, is a new parameter, in the order of the types. A type that gives way to
    sequences stays as that of their entries.
    """
    kinds = {type_: kinds[type_] for type_ in lemma.type_parameters if type_ in kinds}
    name = f"{lemma.name}[{','.join(f'{type_}:{kind}' for type_, kind in kinds.items())}]"
    known = _KNOWN.setdefault(lemma, {})
    if name not in known and lemma.kind != "axiom":
        try:
            variant = _Translation(lemma, kinds).statement(name)
        except (IllTyped, OutOfWork):
            variant = None
        known.setdefault(name, variant)  # threads must agree on one statement
    return known.get(name)


def kinds_of(statement: d.Statement) -> Kinds:
    """What it was relativised with; nothing, if it is as it was written."""
    pairs = re.findall(r"([^[,]+):(range|sequences)", statement.name)
    return {TypeVariable(name): kind for name, kind in pairs}


def variants_for(statement: d.Statement) -> list[d.Statement]:
    """The earlier lemmas about sums over one type, for the kinds of domain that this statement sums over."""
    kinds = sorted({domain.op for domain in _domains(statement.formula)} & {"sequences", "range"})
    general = (it for it in statement.background if kinds and _is_about_one_type(it))
    variants = (relativised(it, {it.type_parameters[0]: kind}) for it in general for kind in kinds)
    return list(filter(None, variants))


def _is_about_one_type(lemma: d.Statement) -> bool:
    if len(lemma.type_parameters) != 1 or lemma.triggers:
        return False
    return _domains(lemma.formula) == {universe(lemma.type_parameters[0])}


@lru_cache(maxsize=1 << 12)
def _domains(formula: Term) -> frozenset[Term]:
    """Those of its sums and products, through its definitions too."""
    own = (term.args[0] for term in subterms(formula) if term.op in ("sum", "prod"))
    opened = (term for term in subterms(formula) if term.op == "def" and not term.data[0].recursive)
    return frozenset(own).union(*(_domains(unfold(name)) for name in opened))


def as_written(citation: d.Citation) -> tuple[str, Term, tuple[Term | None, ...]] | None:
    """For a lemma that had one type: its own name, the domain in that type's place, and its own arguments."""
    assert isinstance(citation.target, d.Statement)
    found = re.fullmatch(r"(\w+)\[\w+:(range|sequences)\]", citation.target.name)
    limits = 2 if found and found[2] == "range" else 1
    given = [value for value in citation.arguments[-limits:] if value]
    if not found or len(given) < limits or len(citation.types) != 2 - limits or None in citation.types:
        return None
    element = Seq(*filter(None, citation.types)) if citation.types else INT
    domain = make("sequences" if citation.types else "range", *given, type=Function(element, BOOL))
    return found[1], domain, citation.arguments[:-limits]


def cited_at(citation: d.Citation, domains: Mapping[TypeVariable, Term]) -> d.Citation | None:
    """The citation, with these domains in place of its lemma's types."""
    lemma = citation.target
    assert isinstance(lemma, d.Statement)
    variant = relativised(lemma, {type_: domain.op for type_, domain in domains.items()})
    if variant is None:
        return None
    types = dict(zip(lemma.type_parameters, citation.types, strict=True))
    types |= {type_: parts(domain_of(domain))[0] for type_, domain in domains.items() if domain.op != "range"}
    limits = (limit for type_ in lemma.type_parameters if type_ in domains for limit in domains[type_].args)
    chosen = tuple(types[type_] for type_ in variant.type_parameters)
    return d.Citation(citation.place, variant, chosen, (*citation.arguments, *limits))


class _Translation:
    def __init__(self, lemma: d.Statement, kinds: Kinds) -> None:
        self.lemma = lemma
        self.term = cache(self._term)
        self.budget = Budget(RELATIVISED_TERMS)  # this runs outside the workers, where no timeout stops it
        self.types: dict[TypeVariable, Type] = {t: INT if kinds[t] == "range" else Seq(t) for t in kinds}
        self.domains: dict[Type, Term] = {}
        taken = {parameter.name for parameter in lemma.parameters} | {name for name, _ in lemma.lets}
        for type_, kind in kinds.items():
            names = [
                unused_name(name, taken) for name in (("low", "high") if kind == "range" else ["length"])
            ]
            taken.update(names)
            limits = (variable(name, INT) for name in names)
            self.domains[type_] = make(kind, *limits, type=Function(self.types[type_], BOOL))

    def statement(self, name: str) -> d.Statement:
        lemma, domains = self.lemma, self.domains.values()
        parameters, typed = [], [make("lt", *domain.args) for domain in domains if domain.op == "range"]
        for parameter in lemma.parameters:
            if self._mentions(parameter.declared):
                x = self.term(parameter.variable)
                said = self.term(constraint(parameter.variable, parameter.declared))
                typed += [*conjuncts(self._within(x, parameter.variable.type)), *conjuncts(said)]
                parameter = d.Parameter(parameter.name, x, x.type)
            parameters.append(parameter)
        parameters += [d.Parameter(x.data[0], x, INT) for domain in domains for x in domain.args]
        changes = " and ".join(f"`{show(domain)}` for the type {t}" for t, domain in self.domains.items())
        return replace(
            lemma,
            kind="lemma",
            name=name,
            doc=f"`{lemma.name}`, proved again with {changes}.",
            type_parameters=tuple(t for t in lemma.type_parameters if self.types.get(t) != INT),
            parameters=tuple(parameters),
            hypotheses=(*typed, *self._part(lemma.hypotheses)),
            claims=self._part(lemma.claims),
            lets=self._part(lemma.lets),
            named_hypotheses=self._part(lemma.named_hypotheses),
            triggers=self._part(lemma.triggers),
            proof=lemma.proof and self._proof(lemma.proof),
            auto_lemmas=self._with_variants(lemma.auto_lemmas),
            background=self._with_variants(lemma.background),
            scope=(),
            annotations=(),
            cautions=(),
        )

    def _with_variants(self, lemmas: tuple[d.Statement, ...]) -> tuple[d.Statement, ...]:
        kinds = dict.fromkeys(domain.op for domain in self.domains.values())
        variants = (relativised(it, {t: kind}) for it in lemmas for t in it.type_parameters for kind in kinds)
        return (*lemmas, *filter(None, variants))

    def _proof(self, steps: d.Block) -> d.Block:
        """An `obtain` may rely on there being an element, as there is in every type."""
        obtains = any(isinstance(step, d.Obtain) for step in d.steps_in(steps))
        inhabited = (_has_an_element(domain, self.lemma.place) for domain in self.domains.values() if obtains)
        return (*inhabited, *self._part(steps))

    def _part(self, part: Any) -> Any:
        """Any part of a statement or of its proof."""
        match part:
            case Term():
                return self.term(part)
            case tuple():
                return tuple(map(self._part, part))
            case d.Use(place, citations):
                return d.Use(place, tuple(new for it in citations for new in self._citations(it) if new))
            case d.Obtain(place, name, old, condition, proof):
                x = self.term(old)
                condition = conjunction([self._within(x, old.type), self.term(condition)])
                return d.Obtain(place, name, x, condition, self._part(proof))
            case _ if is_dataclass(part) and not isinstance(part, type):
                return replace(part, **{f.name: self._part(getattr(part, f.name)) for f in fields(part)})
        return part

    def _citations(self, citation: d.Citation) -> Iterator[d.Citation | None]:
        """A lemma that is cited at an old type is relativised too, or else left to the automation."""
        citation = replace(citation, arguments=self._part(citation.arguments))
        parameters = () if isinstance(citation.target, str) else citation.target.type_parameters
        types = dict(zip(parameters, citation.types, strict=True))
        changed = {parameter: given for parameter, given in types.items() if given and self._mentions(given)}
        if not changed:
            yield citation
            for parameter in (parameter for parameter, given in types.items() if given is None):
                yield from (cited_at(citation, {parameter: domain}) for domain in self.domains.values())
        elif self.domains.keys() >= set(changed.values()):
            yield cited_at(citation, {parameter: self.domains[given] for parameter, given in changed.items()})

    def _within(self, value: Term, type_: Type) -> Term:
        """That a translated value holds only members of a domain where it had an old type."""
        match type_:
            case TypeVariable() if domain := self.domains.get(type_):
                if domain.op == "range":
                    return make("and", make("le", domain.args[0], value), make("lt", value, domain.args[1]))
                return make("eq", make("len", value), make("greater", domain.args[0], number(0)))
            case Product(items):
                return conjunction(self._within(component(value, i), item) for i, item in enumerate(items))
            case Function(argument, result):
                x = fresh_variable("x", domain_of(value), value)
                inner = self._within(make("apply", value, x), result)
                return (
                    inner if inner is TRUE else big_operator("all", x, inner, keep=self._within(x, argument))
                )
            case Seq(item):
                x = fresh_variable("x", substitute_type(item, self.types), value)
                inner = self._within(x, item)
                return inner if inner is TRUE else big_operator("all", x, inner, make("entries", value))
        return TRUE

    def _mentions(self, it: Type | Term) -> bool:
        found = type_variables_in(it) if isinstance(it, Term) else type_variables(it)
        return not self.types.keys().isdisjoint(found)

    def _term(self, term: Term) -> Term:
        if not self._mentions(term):
            return term
        self.budget.spend(1)
        op, args = term.op, term.args
        match op:
            case "def" if not term.data[0].recursive:
                return self.term(unfold(term))
            case "apply" | "project" if self._is_reducible(args[0]) and (reduced := head_step(term)):
                return self.term(reduced)
            case "lambda":
                x, body = open_lambda(term)
                return lam(self.term(x), self.term(body), term.binder_name)
            case "card":
                return self.term(big_operator("sum", fresh_variable("x", term.data), number(1)))
            case "eq" if isinstance(args[0].type, Function) and self._mentions(args[0].type):
                x = fresh_variable("x", domain_of(args[0]), term)
                return self.term(big_operator("all", x, make("eq", *(make("apply", f, x) for f in args))))
            case "universe" if domain_of(term) in self.domains:
                return self.domains[domain_of(term)]
            case "all" | "any" if args[0].op == "universe" and domain_of(args[0]) not in self.domains:
                domain, keep, body = map(self.term, args)
                x, kept = open_lambda(keep)
                return make(
                    op, domain, lam(x, conjunction([self._within(x, domain_of(args[0])), kept])), body
                )
        return make(op, *map(self.term, args), data=term.data, type=substitute_type(term.type, self.types))

    def _is_reducible(self, head: Term) -> bool:
        """Only the definitions that are taken at an old type are opened."""
        while head.op in ("apply", "project"):
            head = head.args[0]
        return head.op in ("lambda", "tuple") or head.op == "def" and self._mentions(head)


def _has_an_element(domain: Term, place: d.Location) -> d.Have:
    element = domain_of(domain)
    claim = big_operator("any", fresh_variable("x", element), TRUE, domain)
    if not isinstance(element, Seq):
        return d.Have(place, None, claim, (d.Witness(place, domain.args[0]),))
    n, entry = fresh_variable("n", INT), make("list", make("default", type=element.item), type=element)
    repeated = big_operator("concat", fresh_variable("i", INT), entry, make("range", number(0), n))
    lengths = big_operator("all", n, make("eq", make("len", repeated), n), keep=constraint(n, NAT))
    length = make("greater", domain.args[0], number(0))
    proof = (
        d.Have(place, "lengths", lengths, (d.Fix(place, (n,)), d.Induct(place, n, (), (), ()))),
        d.Use(place, (d.Citation(place, "lengths", (), (length,)),)),
        d.Witness(place, substitute(repeated, {n: length})),
    )
    return d.Have(place, None, claim, proof)
