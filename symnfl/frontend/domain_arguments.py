"""Citing a lemma about a finite type for a sample or a range, as in `markov(iid(D, n), F, 1/2)`."""

from collections.abc import Mapping

from symnfl.frontend import syntax as s
from symnfl.frontend.builtins import builtin_call
from symnfl.frontend.context import Context
from symnfl.frontend.generators import read_domain, read_draw
from symnfl.logic.declarations import Citation, Statement
from symnfl.logic.relativisation import cited_at
from symnfl.logic.terms import Term, domain_of
from symnfl.logic.types import REAL, Function, Type, TypeVariable


def at_domains(
    context: Context,
    name: s.Name,
    lemma: Statement,
    types: Mapping[TypeVariable, s.Expression],
    arguments: Mapping[int, s.Expression],
) -> tuple[Statement, dict[TypeVariable, Type], dict[int, Term]]:
    """The lemma for the domains in place of its types, with the types and arguments that they give."""
    domains = {
        type_: read_domain(context, node)
        for type_, node in types.items()
        if builtin_call(context, node, "sequences") or builtin_call(context, node, "range")
    }
    values = {}
    for i, node in arguments.items():
        match lemma.parameters[i].variable.type:
            case Function(TypeVariable() as type_, result) if result == REAL and _is_draw(context, node):
                domain, values[i] = read_draw(context, node)
                if domains.setdefault(type_, domain).type != domain.type or domains[type_].op != domain.op:
                    raise context.mismatch(node, values[i].type, Function(domain_of(domains[type_]), REAL))
    if not domains:
        return lemma, {}, {}
    count = len(lemma.parameters)
    blank = Citation(lemma.place, lemma, (None,) * len(lemma.type_parameters), (None,) * count)
    cited = cited_at(blank, domains)
    if cited is None or not isinstance(cited.target, Statement):
        message = f"`{name.text}` does not carry over from a type to a sample or a range"
        hint = (
            "it must be no axiom, use no `index` on the type and no sum over a type built from it, "
            "and not be huge with its definitions written out"
        )
        raise context.error(name, message, hint)
    entries = {t: given for t, given in zip(cited.target.type_parameters, cited.types, strict=True) if given}
    return cited.target, entries, values | {i: limit for i, limit in enumerate(cited.arguments) if limit}


def _is_draw(context: Context, node: s.Expression) -> bool:
    return bool(builtin_call(context, node, "iid") or builtin_call(context, node, "Binomial"))
