"""The checker's formulas under a partial assignment, evaluated exactly as far as its `evaluate` goes."""

from collections.abc import Iterator, Mapping

from symnfl.coq.certificates.syntax import Syntax

Decided = Mapping[int, bool]


def residue(formula: Syntax, decided: Decided) -> Syntax:
    """What is left to decide: "Truth", "Falsity", or a formula in the undecided atoms."""
    if not isinstance(formula, tuple):
        return formula
    if formula[0] == "Atom":
        return formula if formula[1] not in decided else "Truth" if decided[formula[1]] else "Falsity"
    connective, parts = formula[0], [residue(part, decided) for part in formula[1:]]
    if connective == "Not":
        return _negated(parts[0])
    if connective == "Choice":
        return parts[1] if parts[0] == "Truth" else parts[2] if parts[0] == "Falsity" else ("Choice", *parts)
    if connective == "Implies":
        connective, parts[0] = "Or", _negated(parts[0])
    for one, other in (parts, parts[::-1]):
        if isinstance(one, str):
            if connective == "Same":
                return other if one == "Truth" else _negated(other)
            return other if (one == "Truth") == (connective == "And") else one
    return connective, *parts


def _negated(formula: Syntax) -> Syntax:
    if not isinstance(formula, tuple):
        return "Falsity" if formula == "Truth" else "Truth"
    return formula[1] if formula[0] == "Not" else ("Not", formula)


def forced(formula: Syntax, value: bool = True) -> Iterator[tuple[int, bool]]:
    """The atoms whose other value would at once give a residue the other value."""
    match formula:
        case "Atom", atom:
            yield atom, value
        case "Not", inner:
            yield from forced(inner, not value)
        case "And" | "Or" as connective, a, b if value == (connective == "And"):
            yield from forced(a, value)
            yield from forced(b, value)


def atoms(formula: Syntax) -> list[int]:
    if not isinstance(formula, tuple):
        return []
    return [formula[1]] if formula[0] == "Atom" else [atom for part in formula[1:] for atom in atoms(part)]


def reason(formula: Syntax, decided: Decided) -> tuple[bool, frozenset[int]] | None:
    """Its value, if it has one, and few of the atoms that give it."""
    if not isinstance(formula, tuple):
        return formula == "Truth", frozenset()
    if formula[0] == "Atom":
        return (decided[formula[1]], frozenset(formula[1:])) if formula[1] in decided else None
    connective, found = formula[0], [reason(part, decided) for part in formula[1:]]
    if connective in ("Not", "Implies") and found[0]:
        found[0] = not found[0][0], found[0][1]
    if connective == "Choice" and found[0]:
        branch = found[1 if found[0][0] else 2]
        return branch and (branch[0], branch[1] | found[0][1])
    if connective in ("And", "Or", "Implies"):
        decisive = [it for it in found if it and it[0] == (connective != "And")]
        if decisive:
            return min(decisive, key=lambda it: len(it[1]))
    known = [it for it in found if it]
    if len(known) < len(found):
        return None
    value = known[0][0] == known[1][0] if connective == "Same" else known[0][0]
    return value, frozenset().union(*(used for _, used in known))
