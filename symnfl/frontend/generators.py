"""`sum(e for x in D if c)` and the like, lowered to nested big operators over one domain each."""

from dataclasses import dataclass
from typing import cast

from symnfl import limits
from symnfl.frontend import syntax as s
from symnfl.frontend.builtins import builtin_call, misused, range_limits
from symnfl.frontend.coercion import UNKNOWN, convert
from symnfl.frontend.context import Context
from symnfl.frontend.diagnostics import BadInput
from symnfl.frontend.names import DefinitionName
from symnfl.frontend.patterns import bind, pattern_names
from symnfl.frontend.sizes import check_term_depth
from symnfl.frontend.suggestions import CONDITIONING
from symnfl.frontend.type_expressions import is_type, read_finite_type, read_type
from symnfl.logic.build import TRUE, big_operator, conjunction, constraint, local_variable, number, universe
from symnfl.logic.notation import as_abbreviation
from symnfl.logic.signatures import Op
from symnfl.logic.terms import BinderName, Term, domain_of, lam, make
from symnfl.logic.types import BOOL, INT, REAL, Base, Function, Seq, Type, erase, is_finite
from symnfl.logic.vocabulary import BIG_OPERATOR_NAMES, BUILTIN_USAGE


@dataclass
class _Binder:
    """One `for`, with its filters."""

    variable: Term
    domain: Term
    keep: Term = TRUE
    weight: Term | None = None
    binder_name: BinderName = "x"

    def wrap(self, op: Op, body: Term, also: Term = TRUE) -> Term:
        keep = conjunction([self.keep, also])
        return make(op, self.domain, *(lam(self.variable, part, self.binder_name) for part in (keep, body)))


def read_big_operator(context: Context, node: s.BigOperator) -> Term:
    name = _operator_name(context, node.function)
    op = "mean" if name in ("E", "Pr", "Var", "Cov") else cast(Op, name)
    inner, binders = _binders(context, node.clauses, op, f"`{name}`")
    if op in ("all", "any"):
        return _nested(op, binders, inner.check(node.body, BOOL))
    if name == "Cov":
        if not isinstance(node.body, s.Tuple) or len(node.body.items) != 2:
            raise misused(context, node, name)
        return _mean(binders, make("mul", *(_centred(binders, inner.number(it)) for it in node.body.items)))
    try:
        body = inner.number(node.body)
    except BadInput:
        if op == "mean" and _has_bar(node.body):
            raise context.error(node.body, f"`|` does not condition a `{name}`", CONDITIONING) from None
        raise
    if name == "Var":
        return _mean(binders, make("pow", _centred(binders, body), number(2)))
    if op == "mean":
        return _mean(binders, body)
    if op == "sum":
        return _weighted_sum(binders, body)
    if op == "prod":
        return _nested(op, binders, body)
    if op in ("argmin", "argmax") and len(binders) > 1:
        raise context.error(
            node.clauses[1], f"`{op}` takes one `for`", "for a pair, write `for x, y in A * B`"
        )
    # An empty inner binder gives 0, which must not compete with the real values.
    occupied = TRUE
    for binder in reversed(binders):
        body = binder.wrap(op, body, occupied)
        if not (occupied is binder.keep is TRUE and binder.domain.op in ("universe", "sequences")):
            occupied = binder.wrap("any", occupied)
    return body


def comprehension(context: Context, node: s.Comprehension, guess: Type) -> Term:
    inner, binders = _binders(context, node.clauses, "concat", "a sequence")
    entry = inner.read(node.body, guess.item if isinstance(guess, Seq) else UNKNOWN)
    return _nested("concat", binders, make("list", entry, type=Seq(entry.type)))


def set_comprehension(context: Context, node: s.SetComprehension) -> Term:
    inner, binders = _binders(context, node.clauses, "any", "a set")
    entry, first = inner.read(node.body), binders[0]
    if len(binders) == 1 and entry is first.variable and first.domain.op == "universe":
        return lam(entry, first.keep, first.binder_name)
    y = local_variable("y", entry.type)
    return lam(y, _nested("any", binders, make("eq", entry, y)))


def _has_bar(node: s.Expression) -> bool:
    """Whether it reads as `a | b` to a probabilist, for whom the bar binds loosest."""
    match node:
        case s.Binary("|"):
            return True
        case s.Binary(_, left, right):
            parts: tuple[s.Expression, ...] = (left, right)
        case s.Unary(_, operand):
            parts = (operand,)
        case s.Comparison(relations, operands):
            # In `x in S | T` the bar is a union.
            parts = operands[:1] if relations in (("in",), ("not in",)) else operands
        case _:
            return False
    return any(_has_bar(part) for part in parts if not part.parenthesised)


def _operator_name(context: Context, function: s.Expression) -> str:
    if isinstance(function, s.Name):
        meaning = context.meaning(function)
        # A definition may be built on the built-in that it is about to hide.
        hidden = meaning is not None and not (
            isinstance(meaning, DefinitionName) and meaning.is_being_defined
        )
        if function.text in BIG_OPERATOR_NAMES and not hidden:
            return function.text
        if function.text in BIG_OPERATOR_NAMES:
            message = f"`{function.text}` has been declared, which hides the built-in"
            raise context.error(function, message, "rename yours; `mean`, `E` and `Pr` are all the same")
        if not hidden and function.text not in BUILTIN_USAGE:
            raise context.unknown(function)
    hint = "these do: " + ", ".join(BIG_OPERATOR_NAMES) + "; for a sequence, write `[e for x in X]`"
    raise context.error(function, f"{context.source.quote(function)} does not take a `for`", hint)


def _nested(op: Op, binders: list[_Binder], body: Term) -> Term:
    for binder in reversed(binders):
        body = binder.wrap(op, body)
    return body


def _mean(binders: list[_Binder], body: Term) -> Term:
    return make("mean", _weighted_sum(binders, convert(body, REAL)), _weighted_sum(binders, None))


def _centred(binders: list[_Binder], body: Term) -> Term:
    return make("sub", convert(body, REAL), _mean(binders, body))


def _weighted_sum(binders: list[_Binder], body: Term | None) -> Term:
    """Without a body, the total weight."""
    for binder in reversed(binders):
        if binder.weight is not None:
            body = binder.weight if body is None else make("mul", binder.weight, convert(body, REAL))
        body = binder.wrap("sum", body or number(1, REAL))
    assert body is not None
    return body


def _binders(
    context: Context, clauses: tuple[s.Clause, ...], op: Op, user: str
) -> tuple[Context, list[_Binder]]:
    binders = []
    if len(clauses) > limits.CLAUSES:
        raise context.error(clauses[limits.CLAUSES], f"one generator has at most {limits.CLAUSES} `for`s")
    for clause in clauses:
        if clause.weighted and op not in ("sum", "mean"):
            hint = "to run over the values that can occur, write `for x in X if D(x) > 0`"
            raise context.error(clause, "`~` stands only in `sum`, `mean`, `E`, `Pr`, `Var` and `Cov`", hint)
        binder = _clause(context, clause, op, user)
        context = context.within(bind(context, clause.pattern, binder.variable))
        binder.keep = conjunction([binder.keep, *[context.check(test, BOOL) for test in clause.filters]])
        check_term_depth(context.source, clause, binder.keep.depth)
        binder.binder_name = pattern_names(clause.pattern)
        binders.append(binder)
    return context, binders


def _clause(context: Context, clause: s.Clause, op: Op, user: str) -> _Binder:
    node = clause.domain
    if clause.weighted and _has_bar(node):
        raise context.error(node, "`|` does not condition a draw", CONDITIONING)
    if clause.weighted and isinstance(node, s.Binary) and node.operator == "**":
        raise context.error(
            node, "a distribution has no powers", "for n independent draws, write `iid(D, n)`"
        )
    return _draw(context, node) if clause.weighted else _run_over(context, node, op, user)


def _over(domain: Term) -> _Binder:
    return _Binder(local_variable("x", domain_of(domain)), domain)


def _sequences(item: Type, length: Term) -> _Binder:
    return _over(make("sequences", length, type=Function(Seq(item), BOOL)))


def read_collection(context: Context, node: s.Expression) -> Term:
    """What stands after `in`, where a list is a sequence."""
    return context.read(node, UNKNOWN if isinstance(node, s.Lambda | s.Table) else Seq(UNKNOWN))


def _run_over(context: Context, node: s.Expression, op: Op, user: str) -> _Binder:
    if is_type(context, node) or isinstance(node, s.Binary) and node.operator in ("->", "*"):
        declared = read_type(context, node)
        if op not in ("all", "any") and not is_finite(erase(declared)):
            hint = "use a finite type, `range(a, b)` or `sequences(X, n)`; only `all` and `any` go further"
            raise context.error(node, f"{user} cannot run over the infinite type {declared}", hint)
        binder = _over(universe(erase(declared)))
        binder.keep = constraint(binder.variable, declared)
        return binder
    if call := builtin_call(context, node, "range"):
        return _over(make("range", *range_limits(context, call)))
    if call := builtin_call(context, node, "sequences"):
        if len(call.arguments) != 2:
            raise misused(context, call, "sequences")
        item = erase(read_finite_type(context, call.arguments[0], "`sequences`"))
        return _sequences(item, context.check(call.arguments[1], INT))
    held = read_collection(context, node)
    match held.type:
        case Seq():
            return _over(make("entries", held))
        case Function(domain, result) if result == BOOL and is_finite(domain):
            binder = _over(universe(domain))
            binder.keep = make("apply", held, binder.variable)
            return binder
        case Function(_, result) if result == REAL:
            hint = "to draw from a distribution, write `for x ~ D`"
        case Function() if isinstance(node, s.Set):
            hint = "to run over these values, write them in `[...]`"
        case _:
            hint = "write `range(n)`" if held.type == INT else ""
    message = f"`for` runs over a type, a range, a sequence or a finite set, but this has type {held.type}"
    raise context.error(node, message, hint)


def _draw(context: Context, node: s.Expression) -> _Binder:
    call = builtin_call(context, node, "iid")
    if call is None:
        weights = _distribution(context, node, may_be_binomial=True)
        trials = _trials(weights)
        counts = trials and make("range", number(0), make("add", trials, number(1)))
        binder = _over(counts or universe(domain_of(weights)))
        binder.weight = convert(make("apply", weights, binder.variable), REAL)
        return binder
    if len(call.arguments) != 2:
        raise misused(context, call, "iid")
    weights = _distribution(context, call.arguments[0])
    binder = _sequences(domain_of(weights), context.check(call.arguments[1], INT))
    x = local_variable("x", domain_of(weights))
    binder.weight = big_operator(
        "prod", x, convert(make("apply", weights, x), REAL), make("entries", binder.variable)
    )
    return binder


def _trials(weights: Term) -> Term | None:
    """The n of `Binomial(n, p)`."""
    match as_abbreviation(weights):
        case "Binomial", (n, _):
            return n
    return None


def read_draw(context: Context, node: s.Expression) -> tuple[Term, Term]:
    """What stands after `~`, as a domain and the function that weighs its elements."""
    binder = _draw(context, node)
    assert binder.weight
    return binder.domain, lam(binder.variable, binder.weight, "s" if binder.domain.op == "sequences" else "k")


def read_domain(context: Context, node: s.Expression) -> Term:
    return _run_over(context, node, "sum", "a lemma").domain


def _distribution(context: Context, node: s.Expression, *, may_be_binomial: bool = False) -> Term:
    if is_type(context, node):
        raise context.error(
            node, "`~` draws from a distribution, not a type", "for equal weights, write `in`"
        )
    weights = context.read(node, Function(UNKNOWN, REAL))
    match weights.type:
        case Function(domain, Base()) if is_finite(domain) or may_be_binomial and _trials(weights):
            return weights
    raise context.error(node, f"expected a distribution on a finite type, but this has type {weights.type}")
