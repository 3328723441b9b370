"""A second opinion from cvc5 on queries that z3 found unsatisfiable."""

from typing import Literal

Opinion = Literal["confirmed", "undecided", "contradicted"]

# Tried in turn. The first settles nearly all; each of the others settles some that those before it leave.
STRATEGIES = (
    {"nl-cov": "true"},
    {"nl-cov": "true", "nl-ext": "none"},
    {"nl-cov": "false", "nl-ext-tplanes": "true"},
)
SECONDS_A_STRATEGY = 3  # by the clock, as its resource count misses most nonlinear work


def standard_script(query: str) -> str:
    """The query as a whole SMT-LIB file, which any solver can run."""
    logic = "" if "(set-logic " in query else "(set-logic ALL)\n"
    return f"{logic}{query.strip()}\n(check-sat)\n"


def _answer(script: str, settings: dict[str, str]) -> str:
    import cvc5

    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    for name, value in (settings | {"tlimit-per": str(1000 * SECONDS_A_STRATEGY)}).items():
        solver.setOption(name, value)
    parser = cvc5.InputParser(solver, symbols)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "query")
    printed = ""
    while not (command := parser.nextCommand()).isNull():
        printed = str(command.invoke(solver, symbols)).strip()
        if printed.startswith("(error"):
            raise RuntimeError(printed)  # going on without an assertion could make it `sat`
    return printed


def second_opinion(query: str, strategy: int = 0) -> Opinion:
    """`nl-cov` may run past its time limit, so call this in a process that can be killed."""
    answer = _answer(standard_script(query), STRATEGIES[strategy])
    return "confirmed" if answer == "unsat" else "contradicted" if answer == "sat" else "undecided"
