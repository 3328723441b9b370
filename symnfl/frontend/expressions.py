"""Elaboration: each form of expression to its typed term."""

from contextlib import suppress

from symnfl.frontend import calls, generators, literals, operators, sequences, sets
from symnfl.frontend import syntax as s
from symnfl.frontend.annotations import Annotations
from symnfl.frontend.coercion import UNKNOWN, is_known
from symnfl.frontend.context import Context
from symnfl.frontend.diagnostics import NeedsContext
from symnfl.frontend.inference import siblings
from symnfl.frontend.names import Module, Untyped
from symnfl.frontend.patterns import bind, component_types, pattern_names, pattern_type
from symnfl.frontend.suggestions import SET_BUILDER
from symnfl.frontend.type_expressions import read_type
from symnfl.logic.build import FALSE, TRUE, local_variable
from symnfl.logic.terms import Term, lam, make
from symnfl.logic.types import BOOL, Function, Product, Type, erase


def new_context(module: Module) -> Context:
    """The context of one declaration."""
    return Context(module.source, module, _read, Annotations(module.source))


def _read(context: Context, node: s.Expression, guess: Type) -> Term:
    match node:
        case s.Name() | s.Call() | s.Index() | s.Attribute():
            return calls.read(context, node, guess)
        case s.Binary():
            return operators.binary(context, node, guess)
        case s.Number():
            return literals.numeral(context, node, guess)
        case s.Comparison():
            return operators.comparison(context, node)
        case s.BigOperator():
            return generators.read_big_operator(context, node)
        case s.Unary():
            return operators.unary(context, node)
        case s.Truth(value):
            return TRUE if value else FALSE
        case s.Lambda():
            return _lambda(context, node, guess)
        case s.Conditional(then, condition, otherwise):
            test = context.check(condition, BOOL)
            return make("if", test, *siblings(context, [then, otherwise], guess))
        case s.Tuple(items):
            guesses = component_types(guess, len(items))
            return make("tuple", *[context.read(item, guesses[i]) for i, item in enumerate(items)])
        case s.List():
            return literals.list_(context, node, guess)
        case s.Set((s.Comparison(("in", *_), (s.Name() as x, *_)),)) | s.Table(
            ((s.Comparison(("in",), (s.Name() as x, _)), _),)
        ) if context.meaning(x) is None:
            raise context.error(node, f"nothing here binds `{x.text}`", SET_BUILDER)
        case s.Table():
            return literals.table(context, node, guess)
        case s.Comprehension():
            return generators.comprehension(context, node, guess)
        case s.Slice():
            return sequences.slice_(context, node, guess)
        case s.Set():
            return sets.literal(context, node, guess)
        case s.SetComprehension():
            return generators.set_comprehension(context, node)
        case s.Annotated(value, annotation):
            declared = read_type(context, annotation)
            term = context.check(value, erase(declared))
            context.annotations.declare(value, term, declared)
            return term
    raise AssertionError(node)


def _lambda(context: Context, node: s.Lambda, guess: Type) -> Term:
    expected = guess if isinstance(guess, Function) else Function(UNKNOWN, UNKNOWN)
    declared = pattern_type(context, node.pattern, expected.domain)
    domain = erase(declared)
    if not is_known(domain):
        if guess not in (UNKNOWN, expected):
            raise context.needs_context(node, f"expected {guess}, but found a function", "")
        domain = _domain_from_body(context, node, domain, expected.result)
    if not is_known(domain):
        hint = "give it a type, as in `lambda (x: X): ...`"
        raise context.needs_context(node.pattern, "nothing here gives the type of this argument", hint)
    var = local_variable("x", domain)
    body = context.within(bind(context, node.pattern, var)).read(node.body, expected.result)
    function = lam(var, body, pattern_names(node.pattern))
    result = context.annotations.functions.get(body, body.type)
    context.annotations.declare(node, function, Function(declared if is_known(declared) else domain, result))
    return function


def _domain_from_body(context: Context, node: s.Lambda, domain: Type, result: Type) -> Type:
    """`lambda x: D(x) > 0` takes what D takes."""
    target = node.pattern.target
    names = [target] if isinstance(target, str) else [part.target for part in target]
    types = [domain] if isinstance(target, str) else list(component_types(domain, len(target)))
    while all(isinstance(name, str) for name in names) and not all(map(is_known, types)):
        meanings = [local_variable("x", t) if is_known(t) else Untyped() for t in types]
        with suppress(NeedsContext):
            context.within(dict(zip(map(str, names), meanings, strict=True))).read(node.body, result)
        found = [m.type if isinstance(m, Term) else m.found or types[i] for i, m in enumerate(meanings)]
        if found == types:
            break
        types = found
    return types[0] if isinstance(target, str) else Product(tuple(types))
