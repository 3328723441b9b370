"""Arithmetic, logic, comparisons and membership."""

from contextlib import suppress

from symnfl.frontend import sets
from symnfl.frontend import syntax as s
from symnfl.frontend.abbreviations import abbreviation
from symnfl.frontend.builtins import builtin_call, range_limits
from symnfl.frontend.coercion import UNKNOWN, convert, least_common
from symnfl.frontend.context import Context
from symnfl.frontend.diagnostics import NeedsContext, Span
from symnfl.frontend.generators import read_collection
from symnfl.frontend.inference import follows_context, siblings
from symnfl.frontend.suggestions import IMPLIES, REPEAT
from symnfl.frontend.type_expressions import is_type
from symnfl.logic.build import big_operator, conjunction, local_variable, number
from symnfl.logic.signatures import Op, is_evidently_natural
from symnfl.logic.terms import Term, domain_of, make
from symnfl.logic.types import BOOL, INT, REAL, Base, Fin, Function, Seq, Type, is_ordered, is_set

RELATIONS: dict[str, Op] = {"==": "eq", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_LOGIC: dict[str, Op] = {"and": "and", "or": "or", "implies": "implies", "iff": "eq"}


def on_numbers(op: Op, a: Term, b: Term) -> Term:
    return make(op, a, b) if a.type == b.type else make(op, convert(a, REAL), convert(b, REAL))


def unary(context: Context, node: s.Unary) -> Term:
    if node.operator == "not":
        return make("not", context.check(node.operand, BOOL))
    operand = context.number(node.operand)
    if node.operator == "+":
        return operand
    if isinstance(node.operand, s.Number) and operand.data:
        return number(-operand.data, operand.type)
    return make("neg", operand)


def binary(context: Context, node: s.Binary, guess: Type) -> Term:
    operator, left, right = node.operator, node.left, node.right
    if operator in _LOGIC:
        return make(_LOGIC[operator], context.check(left, BOOL), context.check(right, BOOL))
    if operator == "->":
        if is_type(context, node):
            raise context.error(node, f"expected a value, but {context.source.quote(node)} is a type")
        width = 2 if context.source.text.startswith("->", node.operator_start) else 1
        arrow = Span(node.operator_start, node.operator_start + width)
        raise context.error(arrow, "an arrow stands between types, not values", IMPLIES)
    if operator in ("//", "%"):
        return make(
            "mod" if operator == "%" else "floordiv", context.check(left, INT), context.check(right, INT)
        )
    if operator == "+":
        return _plus(context, node, guess)
    if operator in ("|", "&") or operator == "-" and sets.is_written_as_set(context, left):
        return sets.operation(context, node, guess)
    if operator == "*" and any(isinstance(side, s.List) for side in (left, right)):
        raise context.error(node, "a list cannot be multiplied", REPEAT)
    a = context.read(left)
    if operator == "-" and is_set(a.type):
        return sets.operation(context, node, guess, a)
    a, b = context.as_number(left, a), context.number(right)
    if operator == "/":
        if a.op == b.op == "number" and b.data and _is_numeral(left) and _is_numeral(right):
            return number(a.data / b.data, REAL)
        return make("div", convert(a, REAL), convert(b, REAL))
    if operator == "**":
        if a is abbreviation(context, "e"):
            return make("exp", convert(b, REAL))
        if b.type != INT:
            _caution_against_odd_root(context, node, a, b)
            return abbreviation(context, "power", convert(a, REAL), b)
        return make("pow", a if is_evidently_natural(b) else convert(a, REAL), b)
    return on_numbers("mul" if operator == "*" else "sub", a, b)


def _caution_against_odd_root(context: Context, node: s.Binary, base: Term, exponent: Term) -> None:
    """Only an odd root of a negative number has a real value in textbooks, which is not the one here."""
    if exponent.op != "number" or exponent.data.denominator == 1 or exponent.data.denominator % 2 == 0:
        return
    remark = "is 0 for a negative base, not its real root"
    if base.op == "number" and base.data < 0:
        context.annotations.caution(node, remark)
    elif base.op == "var":
        context.annotations.caution(node, remark, if_unconstrained=base)


def _is_numeral(node: s.Expression) -> bool:
    return isinstance(node.operand if isinstance(node, s.Unary) else node, s.Number)


def _plus(context: Context, node: s.Binary, guess: Type) -> Term:
    """A sum of numbers, or one sequence after another."""
    sides = [node.left, node.right]
    if not isinstance(guess, Seq) and not any(isinstance(side, s.List | s.Comprehension) for side in sides):
        try:
            a, b = context.read(node.left), context.read(node.right)
        except NeedsContext:
            if not _may_join_sequences(context, sides):
                raise
        else:
            if not (isinstance(a.type, Seq) or isinstance(b.type, Seq)):
                return on_numbers("add", context.as_number(node.left, a), context.as_number(node.right, b))
            if a.type == b.type:
                return make("append", a, b)
    a, b = siblings(context, sides, guess if isinstance(guess, Seq) else Seq(UNKNOWN))
    if isinstance(a.type, Seq):
        return make("append", a, b)
    return on_numbers("add", context.as_number(node.left, a), context.as_number(node.right, b))


def _may_join_sequences(context: Context, sides: list[s.Expression]) -> bool:
    """Whether one side is a sequence, which could give the other its type. Chains lean left."""
    try:
        return isinstance(context.read(sides[1]).type, Seq)
    except NeedsContext:
        return True


def comparison(context: Context, node: s.Comparison) -> Term:
    operators, operands = node.operators, node.operands
    if "in" in operators or "not in" in operators:
        if len(operators) > 1:
            raise context.error(
                node, "`in` does not chain with other comparisons", "add brackets, or use `iff`"
            )
        member = _membership(context, *operands)
        return member if operators == ("in",) else make("not", member)
    chained = len(operators) > 1
    only_equality = set(operators) <= {"==", "!="}
    terms = siblings(context, operands) if only_equality else _ordered_operands(context, operands)
    for operand, term in zip(operands, terms, strict=True):
        if chained and _was_bool(context, operand, term):
            hint = "add brackets, or use `and` or `iff`"
            raise context.error(operand, "comparisons do not chain on Bools", hint)
    if not (only_equality or is_set(terms[0].type) or is_ordered(terms[0].type)):
        terms = [context.as_number(operand, term) for operand, term in zip(operands, terms, strict=True)]
    return conjunction(_related(context, *link) for link in zip(operators, terms, terms[1:], strict=False))


def _ordered_operands(context: Context, operands: tuple[s.Expression, ...]) -> list[Term]:
    """Numbers, each of its own type; or else sets or elements, all of one type."""
    if any(sets.is_written_as_set(context, operand) for operand in operands):
        return siblings(context, operands, sets.ANY_SET)
    terms = [context.read(operand) for operand in operands]
    if not any(is_set(term.type) or is_ordered(term.type) for term in terms):
        return terms
    if any(isinstance(operand, s.List) for operand in operands) or all(map(_may_be_list, terms)):
        raise context.error(operands[0], "lists are not ordered", "a set is written `{a, b}`")
    for operand, term in zip(operands, terms, strict=True):
        if isinstance(term.type, Function) and any(isinstance(other.type, Base) for other in terms):
            raise context.mismatch(operand, term.type, "a number")
    return terms if len({term.type for term in terms}) == 1 else siblings(context, operands)


def _may_be_list(term: Term) -> bool:
    return term.op == "table" and bool(term.args) and domain_of(term) == Fin(len(term.args) // 2)


def _related(context: Context, operator: str, a: Term, b: Term) -> Term:
    if operator == "!=":
        return make("not", on_numbers("eq", a, b))
    if operator != "==" and is_set(a.type):
        return sets.inclusion(context, operator, (a, b))
    if operator != "==" and is_ordered(a.type):
        a, b = make("index", a), make("index", b)
    return on_numbers(RELATIONS[operator], a, b)


def _was_bool(context: Context, node: s.Expression, term: Term) -> bool:
    """A sibling may have turned it into a number."""
    counts_truth = (term.args[0] if term.op == "to_real" else term).op == "indicator"
    return term.type == BOOL or counts_truth and context.read(node, BOOL).type == BOOL


def _membership(context: Context, element: s.Expression, collection: s.Expression) -> Term:
    if isinstance(collection, s.List | s.Set):
        x, *items = siblings(context, [element, *collection.items])
        return _among(x, make("list", *items, type=Seq(x.type)))
    if call := builtin_call(context, collection, "range"):
        low, high = range_limits(context, call)
        x = context.check(element, INT)
        return make("and", make("le", low, x), make("lt", x, high))
    if is_type(context, collection):
        hint = "a set is a value of type `Set[X]`; a variable gets its type where it is declared"
        raise context.error(collection, "`in` tests for a set or a sequence, not a type", hint)
    try:
        held = read_collection(context, collection)
    except NeedsContext:
        item = context.read(element).type
        try:
            held = context.read(collection, Function(item, BOOL))
        except NeedsContext:
            held = context.read(collection, Seq(item))
    if isinstance(collection, s.Comprehension) and follows_context(collection.body):
        with suppress(NeedsContext):
            held = context.read(collection, Seq(context.read(element).type))
    match held.type:
        case Seq(item):
            x = context.read(element, item)
            if least_common(x.type, item) is None:
                raise context.mismatch(element, x.type, item)
            return _among(x, held)
        case Function(domain, result) if result == BOOL:
            return make("apply", held, context.check(element, domain))
    raise context.error(collection, f"`in` takes a sequence or a set, not {held.type}")


def _among(x: Term, sequence: Term) -> Term:
    assert isinstance(sequence.type, Seq)
    y = local_variable("y", sequence.type.item)
    common = least_common(x.type, y.type)
    assert common is not None
    return big_operator(
        "any", y, make("eq", convert(y, common), convert(x, common)), make("entries", sequence)
    )
