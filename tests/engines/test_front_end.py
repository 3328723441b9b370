"""The front end against Python, against its own printer, and against damaged text."""

import re
from contextlib import suppress
from random import Random

from hypothesis import note

from symnfl.budget import Undecided
from symnfl.exact.instances import Sized
from symnfl.frontend.diagnostics import BadInput
from symnfl.frontend.loader import parse_expression
from symnfl.frontend.parser import terminals
from symnfl.frontend.suggestions import SYMBOL_HINTS
from symnfl.logic.printer import show
from symnfl.logic.signatures import DOMAINS
from symnfl.logic.terms import make, subterms
from symnfl.logic.types import BOOL, INT, REAL, Function, is_finite
from tests.engines.campaign import fuzzed
from tests.engines.expressions import COMPARED
from tests.engines.reference import Reference
from tests.engines.samples import WORK, sample_instance
from tests.engines.statements import (
    arbitrary,
    lawful,
    loader,
    statement_text,
    tampered,
    writer_with_parameters,
)

_DAMAGE = [
    *sorted(terminals()),
    *SYMBOL_HINTS,
    *("\n", "\n    ", "\t", "\0", "\ud800", "#", '"', '"""', "_", "0", "1e9", "[]", "{}", "()", "<", "<="),
    *("X", "Real", "Fin", "Dist", "Seq", "range", "iid", "sum", "len", "card", "index", "uniform", "ih"),
]


def random_expression(random, *, rational):
    writer = writer_with_parameters(random, rational=rational)
    type_ = writer.pick([REAL, REAL, INT, BOOL, BOOL, *COMPARED])
    expression = writer.of(type_, 3)
    note(expression.nfl)
    module = loader().load_text(statement_text(f"let it: {type_} = {expression.nfl}", "show card(X * Y) > 0"))
    return writer, expression, module


def valuations(statement):
    random = Random(0)
    for _ in range(3):
        instance = sample_instance(random, statement, largest=random.choice([2, 2, 3]))
        sized = Sized(statement, instance.sizes)
        yield sized, sized.values(instance)


def test_the_evaluator_agrees_with_python():
    compared = []

    @fuzzed(100)
    def compare(random):
        writer, expression, module = random_expression(random, rational=True)
        [statement] = module.statements
        for sized, values in valuations(statement):
            with suppress(Undecided):
                found = sized.evaluator(values, work=WORK // 10).value(sized.term(statement.lets[0][1]))
                assert found == Reference(sized.sizes).run(expression.python, {"T": writer.types, **values})
                compared.append(found)

    compare()
    assert len(compared) >= 250


def test_printing_and_parsing_keep_the_meaning():
    kept = []

    @fuzzed(100)
    def compare(random):
        _, _, module = random_expression(random, rational=False)
        [statement] = module.statements
        whole = statement.lets[0][1]
        parts = [t for t in subterms(whole) if not t.loose and t.op not in DOMAINS and _comparable(t.type)]
        names = {p.name: p.variable for p in statement.parameters}
        types = {var.name: var for var in statement.type_parameters}
        for term in (whole, parts[random.randrange(len(parts))]):
            note(show(term))
            again = parse_expression(show(term), module, names=names, types=types, expected=term.type)
            with suppress(Undecided):
                for sized, values in valuations(statement) if again is not term else ():
                    assert sized.evaluator(values, work=WORK).value(sized.term(make("eq", term, again)))
                kept.append(again is term)

    compare()
    assert len(kept) >= 190 and not all(kept)


def _comparable(type_):
    return not isinstance(type_, Function) or is_finite(type_.domain)


@fuzzed(150)
def test_damaged_text_gives_only_a_diagnostic(random):
    text = (arbitrary, lawful, tampered)[random.randrange(3)](random)
    pieces = re.findall(r"\w+|\s+|.", text)
    for _ in range(1 + random.randrange(2)):
        # The end of the text is the part that varies.
        place, other = (len(pieces) - 1 - random.randrange(min(len(pieces), 300)) for _ in range(2))
        damage = _DAMAGE[random.randrange(len(_DAMAGE))]
        pieces[place] = ("", pieces[other], pieces[other], damage, f" {damage} {pieces[place]}")[
            random.randrange(5)
        ]
    text = "".join(pieces)
    note(text)
    try:
        for statement in loader().load_text(text).statements[-1:]:
            assert show(statement.formula)
    except BadInput as error:
        assert re.match(r"<string>:\d+:\d+: error: \S", str(error))
        assert error.place.line <= text.count("\n") + 1
        assert str(error).encode()
