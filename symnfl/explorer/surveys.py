"""Questions about a statement as a whole: at which sizes it holds, and which hypotheses it needs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from symnfl.counterexamples.shrink import shrink
from symnfl.explorer.explorer import Explorer
from symnfl.explorer.frames import Frame, axes, frame_at, smallest_first, widest_frames
from symnfl.explorer.jobs import covered, explained, limits_of, searched
from symnfl.explorer.results import Cell, CellStatus, Hypothesis, Needs, described
from symnfl.logic.build import TRUE, conjunction, conjuncts
from symnfl.logic.printer import show
from symnfl.logic.terms import Term
from symnfl.logic.types import INT
from symnfl.registry.pool import WorkerLost

MOST_CELLS = 1_000
_DEFAULT_EXTENTS = (0, 6, 4, 3, 2)  # by the number of axes
_STATUSES: dict[str, CellStatus] = {"refuted": "fails", "vacuous": "vacuous", "unknown": "unknown"}
_LONGEST_EXAMPLE = 200


def size_map(explorer: Explorer) -> tuple[Cell, ...]:
    """Here a size that the user gives is the end of its axis."""
    module, statement, narrowing = explorer.module, explorer.statement, explorer.narrowing
    open_sizes = replace(narrowing, sizes={})
    widest_frames(module, statement, open_sizes)  # refuses expressions that type at no size
    starts = {name: start for name, start in axes(statement).items() if name not in narrowing.values}
    usual = _DEFAULT_EXTENTS[min(len(starts), 4)]
    ends = dict.fromkeys(starts, usual) | dict(statement.scope) | dict(narrowing.sizes)
    choices = {
        name: range(start, min(max(ends[name], start), MOST_CELLS) + 1) for name, start in starts.items()
    }
    for parameter in statement.parameters:
        if parameter.declared == INT and parameter.name in choices:
            choices[parameter.name] = range(1 - choices[parameter.name].stop, choices[parameter.name].stop)
    cells: list[Cell] = []
    undecided: list[dict[str, int]] = []
    for sizes in islice(smallest_first({n: sorted(c, key=abs) for n, c in choices.items()}), MOST_CELLS):
        beyond = sum(
            all(abs(sizes[name]) >= abs(size) for name, size in other.items()) for other in undecided
        )
        frame = None if beyond >= 2 else frame_at(module, statement, open_sizes, sizes)
        try:
            cells.append(explorer.session.run(_cell, frame) if frame else Cell(sizes, "skipped"))
        except WorkerLost:
            cells.append(Cell(sizes, "unknown"))
        undecided += [sizes] * (cells[-1].status == "unknown")
    return tuple(cells)


def _cell(frame: Frame) -> Cell:
    outcome = searched(frame, frame.restated())
    status = _STATUSES.get(outcome.status, "holds")
    return Cell(frame.sizes, status, limits_of(frame, outcome) if status in ("holds", "vacuous") else {})


def needed_hypotheses(explorer: Explorer) -> Needs:
    """Each hypothesis is dropped in turn; then each conjunct of those that are needed."""
    statement, frame = explorer.statement, explorer.widest[0]
    names = {term: name for name, term in statement.lets if term.args}
    hypotheses = statement.hypotheses

    def without(changes: dict[int, Term]) -> tuple[bool | None, str]:
        kept = (changes.get(i, hypothesis) for i, hypothesis in enumerate(hypotheses))
        weaker = replace(statement, hypotheses=tuple(term for term in kept if term is not TRUE))
        try:
            return explorer.session.run(_fails, replace(frame, statement=weaker))
        except WorkerLost as lost:
            return None, str(lost)

    def parts_of(i: int) -> Iterator[Hypothesis]:
        parts = list(conjuncts(hypotheses[i]))
        for part in parts if len(parts) > 1 else ():
            rest = conjunction(other for other in parts if other is not part)
            yield Hypothesis(show(part, names), *without({i: rest}), show(hypotheses[i], names))

    if not hypotheses:
        return Needs((), "It has no `assume` lines.")
    if (whole := without({}))[0]:
        return Needs((), f"With every hypothesis {whole[1]}, so none can be called unused.")
    found: list[Hypothesis] = []
    spare: dict[int, Term] = {}
    for i, hypothesis in enumerate(hypotheses):
        found.append(Hypothesis(show(hypothesis, names), *without({i: TRUE})))
        if found[-1].needed is False:
            spare[i] = TRUE
        elif found[-1].needed:
            found += parts_of(i)
    if len(spare) < 2:
        return Needs(tuple(found))
    fails, detail = without(spare)
    together = {
        True: "cannot all be dropped together",
        False: "can all be dropped together",
        None: "were each dropped alone",
    }
    return Needs(tuple(found), f"The unused lines {together[fails]}: {detail}.")


def _fails(frame: Frame) -> tuple[bool | None, str]:
    statement = frame.restated()
    outcome = searched(frame, statement)
    if outcome.counterexample:
        explanation = explained(frame, shrink(statement, outcome.counterexample)).explanation
        values = ", ".join(f"{name} = {value}" for name, value in explanation.values.items())
        example = values if len(values) <= _LONGEST_EXAMPLE else ""
        at = ", ".join(filter(None, [described(explanation.sizes), example]))
        return True, f"the claim fails at {at}" if at else "the claim fails"
    sizes = covered(frame, outcome)
    if outcome.status == "unknown":
        return None, outcome.reason + (f"; the claim holds for {sizes}" if outcome.scope else "")
    verdict = "no values meet the other hypotheses" if outcome.status == "vacuous" else "the claim holds"
    return False, f"{verdict} for {sizes}" if sizes else verdict
