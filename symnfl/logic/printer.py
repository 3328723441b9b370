"""Terms as text that parses back to the same meaning.

Conversions between numbers are left out, since parsing puts them back. Where the surroundings do not give
the type of a literal, a lambda, a list or a table, the text states it.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from enum import IntEnum, auto
from fractions import Fraction
from itertools import chain, count

from symnfl import limits
from symnfl.logic.build import big_operator, default_term, literal_value, local_variable, number
from symnfl.logic.notation import (
    Loop,
    as_abbreviation,
    as_centred,
    as_mean,
    as_membership,
    bare,
    declared_type,
    distribution,
    open_big_operator,
)
from symnfl.logic.signatures import BIG_OPERATORS
from symnfl.logic.terms import (
    BinderName,
    Term,
    definitions_in,
    domain_of,
    instantiate,
    lam,
    make,
    subterms,
    transform,
    type_variables_in,
    variable,
)
from symnfl.logic.types import (
    BOOL,
    Base,
    Fin,
    Function,
    Product,
    Seq,
    Type,
    TypeVariable,
    is_ordered,
    type_variables,
)
from symnfl.logic.vocabulary import BUILTIN_USAGE, NAMED_ABBREVIATIONS, TYPE_NAMES, is_name
from symnfl.logic.whnf import head_step


class _Binds(IntEnum):
    """How tightly a form holds together."""

    LAMBDA = auto()
    IFF = auto()
    IMPLIES = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    COMPARISON = auto()
    UNION = auto()
    INTERSECTION = auto()
    SUM = auto()
    PRODUCT = auto()
    SIGN = auto()
    POWER = auto()
    ATOM = auto()


_Text = tuple[str, int]
_ORDERS = {"le": "<=", "lt": "<", "ge": ">=", "gt": ">"}
_ARITHMETIC = {
    "add": ("+", _Binds.SUM),
    "sub": ("-", _Binds.SUM),
    "mul": ("*", _Binds.PRODUCT),
    "div": ("/", _Binds.PRODUCT),
    "mean": ("/", _Binds.PRODUCT),
    "floordiv": ("//", _Binds.PRODUCT),
    "mod": ("%", _Binds.PRODUCT),
}
_SET_OPERATORS = {
    "union": ("|", _Binds.UNION),
    "intersection": ("&", _Binds.INTERSECTION),
    "difference": ("-", _Binds.SUM),
}
_CALLED = {"lesser": "min", "greater": "max"}
_TAKES_ITS_TYPE = frozenset(
    {"element", "lambda", "table", "list", "default", "tuple", "if", "concat", "append"}
)


def show(term: Term, names: Mapping[Term, str] = {}, *, typed: bool = True) -> str:
    """The text of a term, for a place that expects its type if `typed`. A subterm in `names` is that name."""
    limits.make_room_for_deep_terms()
    term = transform(term, _name_if_loose)
    return _Printer(term, names).text(term, typed=typed)


def show_number(value: Fraction) -> str:
    # Decimal prints integers of any length, which `str` does not.
    whole = f"{Decimal(value.numerator):f}"
    return whole if value.denominator == 1 else f"{whole}/{Decimal(value.denominator):f}"


def _name_if_loose(term: Term, binders: int) -> Term | None:
    """Lets a piece of a lambda's body be printed: a variable that is bound outside it gets a name."""
    if term.loose <= binders:
        return term
    return variable(f"_{term.data - binders}", term.type) if term.op == "bound" else None


class _Printer:
    """In every method, `typed` says that the surroundings give the term's type."""

    def __init__(self, root: Term, names: Mapping[Term, str]) -> None:
        self.names = {t: name for t, name in names.items() if t.op not in ("number", "bool", "element")}
        self.declared = {definition.name for definition in definitions_in(root)}
        self.declared |= {*self.names.values(), *(var.name for var in type_variables_in(root))}
        for var in sorted(
            root.free - self.names.keys(), key=lambda v: (v.data[1] != 0, v.data, v.fingerprint)
        ):
            self.names[var] = unused_name(var.data[0], self.declared)
            self.declared.add(self.names[var])
        # `e` is too common a variable to rename without need.
        is_e_free = not any(as_abbreviation(t) == ("e", ()) for t in subterms(root))
        self.taken = {*self.declared, *TYPE_NAMES, *(BUILTIN_USAGE.keys() - ({"e"} if is_e_free else set()))}

    def text(self, term: Term, at_least: int = _Binds.LAMBDA, *, typed: bool = False) -> str:
        text, binds = self._form(term, typed)
        return text if binds >= at_least else f"({text})"

    def _number(self, term: Term, at_least: int = _Binds.LAMBDA) -> str:
        """Where a number is expected, so that a Bool can stand for itself."""
        return self.text(term, at_least, typed=True)

    def _rigid(self, term: Term) -> bool:
        return term in self.names or term.op not in _TAKES_ITS_TYPE

    def _form(self, term: Term, typed: bool) -> _Text:
        if term in self.names:
            return self.names[term], _Binds.ATOM
        op, args = term.op, term.args
        if abbreviated := as_abbreviation(term):
            return self._abbreviation(*abbreviated) or self._form(head_step(term) or term, typed)
        if op == "mean" and (mean := as_mean(*args)):
            return self._mean(*mean, args[1]), _Binds.ATOM
        if op in _ARITHMETIC:
            symbol, binds = _ARITHMETIC[op]
            return f"{self._number(args[0], binds)} {symbol} {self._number(args[1], binds + 1)}", binds
        if op in _ORDERS:
            sides = self._elements_compared(*args) or args
            return self._compared(sides[0], _ORDERS[op], sides[1]), _Binds.COMPARISON
        if op == "apply" and args[0] not in self.names and _is_set_notation(args[0]):
            element = self.text(args[1], _Binds.UNION)
            return f"{element} in {self.text(args[0], _Binds.UNION)}", _Binds.COMPARISON
        if member := as_membership(term):
            return self._member(*member, "in")
        if op in BIG_OPERATORS:
            return self._big_operator(term, typed), _Binds.ATOM
        match op:
            case "number":
                binds = _Binds.SIGN if term.data < 0 else _Binds.ATOM
                return show_number(term.data), binds if term.data.denominator == 1 else _Binds.PRODUCT
            case "to_real":
                return self._form(args[0], typed)
            case "indicator" if typed:
                return self._form(args[0], typed)
            case "indicator":
                return f"1 if {self.text(args[0], _Binds.IFF)} else 0", _Binds.LAMBDA
            case "neg":
                return f"-{self._number(args[0], _Binds.POWER)}", _Binds.SIGN
            case "pow":
                return self._power(*args)
            case "not" | "and" | "or" | "implies" | "eq":
                return self._logic(term)
            case "if":
                then = self.text(args[1], _Binds.IFF, typed=typed or self._gives_type(args[2], args[1]))
                otherwise = self.text(args[2], typed=typed or not self._rigid(args[2]))
                return f"{then} if {self.text(args[0], _Binds.IFF)} else {otherwise}", _Binds.LAMBDA
            case "lambda":
                return self._lambda(term, typed), _Binds.LAMBDA
            case "table":
                return self._table(term, typed)
            case "default":
                return self._form(_default(term.type), typed)
            case "append":
                left = self._sequence(args[0], _Binds.SUM, typed)
                right = self._sequence(args[1], _Binds.ATOM, typed)
                return f"{left} + {right}", _Binds.SUM
        return self._atom(term, typed), _Binds.ATOM

    def _abbreviation(self, name: str, args: tuple[Term, ...]) -> _Text | None:
        """`None` if it has to be written out."""
        match name, args:
            case "union" | "intersection" | "difference", (left, right):
                symbol, binds = _SET_OPERATORS[name]
                # Few readers are sure which of these binds tighter.
                is_chain = (as_abbreviation(left) or ("",))[0] == name
                first = self._set(left, binds if is_chain else _Binds.ATOM)
                return f"{first} {symbol} {self._set(right, _Binds.ATOM)}", binds
            case "subset" | "proper_subset", (left, right):
                symbol = "<=" if name == "subset" else "<"
                return f"{self._set(left)} {symbol} {self._set(right)}", _Binds.COMPARISON
            case "size", (held,):
                return f"card({self.text(held)})", _Binds.ATOM
            case "mass", (weights, held):
                return f"{self.text(weights, _Binds.ATOM)}({self.text(held)})", _Binds.ATOM
            case "set", (listed,) if listed.op == "list" and listed.args:
                return f"{{{self._several(listed.args, typed=False)}}}", _Binds.ATOM
            case "set" | "zip" | "enumerate" | "reversed", (_, *_) if name not in self.declared:
                return f"{name}({', '.join(map(self._sequence, args))})", _Binds.ATOM
            case "count", (sequence, entry):
                return f"{self._sequence(sequence, _Binds.ATOM)}.count({self.text(entry)})", _Binds.ATOM
            case "slice" | "slice_from" | "slice_to", (sequence, *limits):
                ends = [self._number(limit, _Binds.IFF) for limit in limits]
                inside = ":".join([""] * (name == "slice_to") + ends + [""] * (name == "slice_from"))
                return f"{self._sequence(sequence, _Binds.ATOM)}[{inside}]", _Binds.ATOM
            case "power", (base, exponent):
                return self._power(base, exponent)
            case "log_to_base", (_, _):
                name = "log"
            case _ if name not in NAMED_ABBREVIATIONS or name in self.declared:
                return None
        return f"{name}({self._several(args, typed=True)})" if args else name, _Binds.ATOM

    def _set(self, term: Term, at_least: int = _Binds.UNION) -> str:
        """Where a type is read as the set of all its values, and a list is not read as a set."""
        if as_abbreviation(term) == ("whole_set", ()) and not isinstance(domain_of(term), Product | Function):
            return str(domain_of(term))
        if term.op == "table" and term not in self.names:
            return _stated(self.text(term, typed=True), term.type, typed=False)
        return self.text(term, at_least)

    def _elements_compared(self, left: Term, right: Term) -> tuple[Term, Term] | None:
        if not all(side.op == "index" and side not in self.names for side in (left, right)):
            return None
        a, b = left.args[0], right.args[0]
        return (a, b) if a.type == b.type and is_ordered(a.type) else None

    def _power(self, base: Term, exponent: Term) -> _Text:
        return f"{self._number(base, _Binds.ATOM)} ** {self._number(exponent, _Binds.SIGN)}", _Binds.POWER

    def _gives_type(self, sibling: Term, term: Term) -> bool:
        return self._rigid(sibling) and not self._rigid(term) and term.op != "if"

    def _atom(self, term: Term, typed: bool) -> str:
        args = term.args
        match term.op:
            case "bool":
                return str(term.data)
            case "element":
                return _stated(str(term.data), term.type, typed)
            case "list":
                return _stated(f"[{self._several(args, typed=True)}]", term.type, typed)
            case "tuple":
                return f"({self._several(args, typed)})"
            case "def":
                return _generic(term.data[0].name, term.data[1])
            case "self":
                return _generic("self", term.data)
            case "card":
                return f"card({term.data})"
            case "apply":
                return self._call(term)
            case "project":
                return f"{self.text(args[0], _Binds.ATOM)}[{term.data}]"
            case "at":
                return f"{self._sequence(args[0], _Binds.ATOM)}[{self._number(args[1])}]"
            case "len":
                return f"len({self._sequence(args[0])})"
            case "index":
                return f"index({self.text(args[0])})"
            case "universe":
                return str(domain_of(term))
            case "entries":
                return self._sequence(args[0], _Binds.IFF)
            case "sequences":
                sequence = domain_of(term)
                assert isinstance(sequence, Seq)
                return f"sequences({sequence.item}, {self._number(args[0])})"
            case "range" if args[0] is number(0):
                args = args[1:]
        return f"{_CALLED.get(term.op, term.op)}({self._several(args, typed=True)})"

    def _several(self, terms: Sequence[Term], typed: bool) -> str:
        return ", ".join([self.text(term, typed=typed) for term in terms])

    def _sequence(self, term: Term, at_least: int = _Binds.LAMBDA, typed: bool = False) -> str:
        """Where a list is read as a sequence."""
        if term.op == "list" and term.args and term not in self.names:
            return f"[{self._several(term.args, typed)}]"
        return self.text(term, at_least, typed=typed)

    def _compared(self, left: Term, symbol: str, right: Term) -> str:
        first = self.text(left, _Binds.UNION, typed=self._gives_type(right, left))
        second = self.text(right, _Binds.UNION, typed=not self._rigid(right) and right.op != "if")
        return f"{first} {symbol} {second}"

    def _member(self, element: Term, sequence: Term, symbol: str) -> _Text:
        typed = sequence.op == "list" and self._rigid(element) and not isinstance(element.type, Base)
        text = f"{self.text(element, _Binds.SUM)} {symbol} {self._sequence(sequence, _Binds.SUM, typed)}"
        return text, _Binds.COMPARISON

    def _logic(self, term: Term) -> _Text:
        op, first, last = term.op, term.args[0], term.args[-1]
        if op == "not":
            if first.op == "eq" and first not in self.names:
                return self._compared(first.args[0], "!=", first.args[1]), _Binds.COMPARISON
            if first not in self.names and (member := as_membership(first)):
                return self._member(*member, "not in")
            return f"not {self.text(first, _Binds.NOT)}", _Binds.NOT
        if op == "eq":
            if first.type != BOOL or all(
                t.op in ("var", "apply", "project", "bool", "at") for t in term.args
            ):
                return self._compared(first, "==", last), _Binds.COMPARISON
            return f"{self.text(first, _Binds.IMPLIES)} iff {self.text(last, _Binds.IMPLIES)}", _Binds.IFF
        if op == "implies":
            return f"{self.text(first, _Binds.OR)} implies {self.text(last, _Binds.IMPLIES)}", _Binds.IMPLIES
        if op == "and" and self._chains(first, last):
            start = self._compared(first.args[0], _ORDERS[first.op], first.args[1])
            return f"{start} {_ORDERS[last.op]} {self.text(last.args[1], _Binds.SUM)}", _Binds.COMPARISON
        binds = _Binds.AND if op == "and" else _Binds.OR
        return f"{self.text(first, binds)} {op} {self.text(last, binds)}", binds

    def _chains(self, first: Term, last: Term) -> bool:
        orders = all(t.op in _ORDERS and t not in self.names for t in (first, last))
        return orders and first.op[0] == last.op[0] and first.args[1] is last.args[0]

    def _call(self, term: Term) -> str:
        groups: list[Term] = []
        while term.op == "apply" and not (groups and (term in self.names or as_abbreviation(term))):
            term, argument = term.args
            groups.insert(0, argument)
        is_declared = term.op == "def" and term not in self.names and not as_abbreviation(term)
        inferred = is_declared and self._arguments_give_types(term, groups)
        head = term.data[0].name if inferred else self.text(term, _Binds.ATOM)
        spread = [
            group.args if group.op == "tuple" and group not in self.names else [group] for group in groups
        ]
        return head + "".join(f"({self._several(group, typed=True)})" for group in spread)

    def _arguments_give_types(self, name: Term, groups: list[Term]) -> bool:
        definition = name.data[0]
        declared = definition.body.type
        open_types = set(definition.type_parameters)
        for group in groups:
            if not isinstance(declared, Function):
                break
            pairs = [(group, declared.domain)]
            if group.op == "tuple" and isinstance(declared.domain, Product):
                pairs = list(zip(group.args, declared.domain.items, strict=True))
            for argument, type_ in pairs:
                if self._rigid(argument):
                    open_types -= set(type_variables(type_))
            declared = declared.result
        return not open_types

    @contextmanager
    def _scope(self) -> Iterator[None]:
        """Names bound inside it are free again after it."""
        taken = set(self.taken)
        yield
        self.taken = taken

    def _bind(self, value: Term, wanted: BinderName, *, annotated: bool = False) -> str:
        """Name a variable, or its components, and give the pattern for it without outer brackets."""
        if (
            isinstance(wanted, tuple)
            and isinstance(value.type, Product)
            and len(wanted) == len(value.type.items)
        ):
            components = [make("project", value, data=i) for i in range(len(wanted))]
            patterns = [
                self._bind(*pair, annotated=annotated) for pair in zip(components, wanted, strict=True)
            ]
            self.names[value] = f"({', '.join(self.names[part] for part in components)})"
            nested = [self.names[part].startswith("(") for part in components]
            return ", ".join(
                f"({text})" if inner else text for text, inner in zip(patterns, nested, strict=True)
            )
        name = self.names[value] = unused_name(wanted if isinstance(wanted, str) else "p", self.taken)
        self.taken.add(name)
        return f"{name}: {value.type}" if annotated else name

    def _lambda(self, term: Term, typed: bool) -> str:
        var = local_variable("x", domain_of(term))
        with self._scope():
            pattern = self._bind(var, term.binder_name, annotated=not typed)
            body = self.text(instantiate(term, var), typed=typed)
        return f"lambda {pattern}: {body}" if typed else f"lambda ({pattern}): {body}"

    def _table(self, term: Term, typed: bool) -> _Text:
        keys, values, domain = term.args[::2], term.args[1::2], domain_of(term)
        literals = [literal_value(key) for key in keys]
        if None in literals or len(set(literals)) < len(keys):
            return self._form(_as_lambda(term), typed)
        if isinstance(domain, Fin) and len(keys) == domain.size:
            in_order = sorted(zip(keys, values, strict=True), key=lambda entry: entry[0].data)
            return f"[{self._several([value for _, value in in_order], typed)}]", _Binds.ATOM
        entries = [
            f"{self.text(key, _Binds.IFF, typed=True)}: {self.text(value, typed=True)}"
            for key, value in zip(keys, values, strict=True)
        ]
        return _stated(f"{{{', '.join(entries)}}}", term.type, typed), _Binds.ATOM

    def _mean(self, loops: list[Loop], body: Term, weight: Term) -> str:
        if body.op in ("pow", "mul") and (spread := self._covariance(loops, body, weight)):
            return spread
        usual = "Pr" if bare(body).type == BOOL else "E"
        preferred = [usual] if any(loop.drawn_from for loop in loops) else []
        name = next((n for n in (*preferred, "mean", "E", "Pr") if n not in self.declared), "mean")
        return f"{name}({self._generator(loops, body, typed=True)})"

    def _covariance(self, loops: list[Loop], body: Term, weight: Term) -> str | None:
        name, factors = ("Var", body.args[:1]) if body.op == "pow" else ("Cov", body.args)
        centred = [found for factor in factors if (found := as_centred(factor, loops, weight))]
        if len(centred) < len(factors) or name == "Var" and body.args[1] is not number(2):
            return None
        return None if name in self.declared else f"{name}({self._generator(loops, *centred, typed=True)})"

    def _big_operator(self, term: Term, typed: bool) -> str:
        op, body = term.op, term
        loops: list[Loop] = []
        while not loops or (
            body.op == op
            and op in ("sum", "prod", "all", "any", "concat")
            and body not in self.names
            and len(loops) < limits.CLAUSES - 1
            and not as_membership(body)
        ):
            loop, body = open_big_operator(body)
            loops.append(loop)
            law = distribution(loop, body.args[0]) if op == "sum" and body.op == "mul" else None
            # A weight on the elements of a type reads as a draw only beside a sample from it.
            if law and (loop.domain.op != "universe" or any(law is it.drawn_from for it in loops)):
                loop.drawn_from, body = law, body.args[1]
        is_whole = loops == [loop] and loop.domain.op == "entries" and not loop.filters
        if is_whole and bare(body) is loop.variable and op not in ("concat", "argmin", "argmax"):
            return f"{op}({self.text(loop.domain)})"
        if op != "concat":
            return f"{op}({self._generator(loops, body, typed=True)})"
        if body.op != "list" or len(body.args) != 1:
            assert isinstance(body.type, Seq)
            loops.append(Loop(local_variable("y", body.type.item), "y", make("entries", body), []))
            return f"[{self._generator(loops, loops[-1].variable, typed=typed)}]"
        return f"[{self._generator(loops, body.args[0], typed=typed)}]"

    def _generator(self, loops: list[Loop], *bodies: Term, typed: bool) -> str:
        with self._scope():
            clauses = [self._clause(loop) for loop in loops]
            return " ".join([self._several(bodies, typed), *clauses])

    def _clause(self, loop: Loop) -> str:
        filters = loop.filters
        if loop.drawn_from and loop.domain.op == "sequences":
            domain = f"~ iid({self.text(loop.drawn_from)}, {self._number(loop.domain.args[0])})"
        elif loop.drawn_from:
            domain = f"~ {self.text(loop.drawn_from, _Binds.IFF)}"
        elif loop.domain.op == "universe":
            declared, filters = declared_type(loop)
            domain = f"in {declared}"
        else:
            domain = f"in {self.text(loop.domain)}"
        clause = f"for {self._bind(loop.variable, loop.binder_name)} {domain}"
        binds = _Binds.IFF if len(filters) == 1 else _Binds.AND
        return (
            f"{clause} if {' and '.join([self.text(test, binds) for test in filters])}" if filters else clause
        )


def _is_set_notation(term: Term) -> bool:
    name, args = as_abbreviation(term) or ("", ())
    return bool(args) and (name in _SET_OPERATORS or name == "set")


def unused_name(name: str, taken: set[str]) -> str:
    name = name if is_name(name) and name != "_" else "x"
    return next(n for n in chain([name], (f"{name}{i}" for i in count(2))) if n not in taken)


def _stated(text: str, type_: Type, typed: bool) -> str:
    return text if typed else f"({text}: {type_})"


def _generic(name: str, types: tuple[Type, ...]) -> str:
    return f"{name}[{', '.join(map(str, types))}]" if types else name


def _default(type_: Type) -> Term:
    """The language has no word for a default, so it is written as a value."""
    if isinstance(type_, TypeVariable):
        return big_operator("argmin", local_variable("x", type_), number(0))
    if isinstance(type_, Product):
        return make("tuple", *map(_default, type_.items))
    return make("table", type=type_) if isinstance(type_, Function) else default_term(type_)


def _as_lambda(table: Term) -> Term:
    assert isinstance(table.type, Function)
    x, body = local_variable("x", table.type.domain), _default(table.type.result)
    for key, value in reversed(list(zip(table.args[::2], table.args[1::2], strict=True))):
        body = make("if", make("eq", x, key), value, body)
    return lam(x, body)
