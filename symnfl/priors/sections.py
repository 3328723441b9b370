"""A prior's analysis in words and tables, laid out alike for a terminal and a notebook."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from html import escape
from itertools import islice
from textwrap import wrap

from rich.cells import cell_len

from symnfl.priors.analysis import PriorAnalysis
from symnfl.priors.learners import TITLES
from symnfl.priors.prior import HALF, Prior
from symnfl.priors.spellings import figure

_MOST_ROWS = 32
_BAR_WIDTH = 20

Cell = str | Fraction  # a fraction is drawn as a bar of that length


@dataclass(frozen=True)
class Section:
    title: str
    rows: Sequence[Sequence[Cell]] = ()
    head: Sequence[Sequence[str]] = ()
    notes: list[str] = field(default_factory=list)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _short(labelling: str) -> str:
    return labelling if len(labelling) <= 64 else f"{labelling[:40]}…{labelling[-20:]}"


def weights_of(prior: Prior, title: str) -> Section:
    shown = list(islice(prior.weights.items(), _MOST_ROWS))
    rows: list[list[Cell]] = [[_short(f), figure(weight), weight / shown[0][1]] for f, weight in shown]
    rest = len(prior.weights) - len(shown)
    notes = [f"and {rest:,} more, of total weight {figure(1 - sum(w for _, w in shown) + Fraction(0))}"]
    size = f"{_counted(len(prior.weights), 'labelling')} of {_counted(len(prior.cases), 'case')}"
    return Section(f"{title}: {size}", rows, notes=notes if rest else [])


def marginals_of(prior: Prior) -> Section:
    marginals = prior.marginals
    least_fair = sorted(range(len(marginals)), key=lambda e: -abs(marginals[e] - HALF))[:_MOST_ROWS]
    rows: list[list[Cell]] = [
        [prior.cases[e], figure(marginals[e]), marginals[e]] for e in sorted(least_fair)
    ]
    notes = [f"These are the {len(rows)} least fair of the {len(marginals):,} cases."]
    return Section("Marginals: the chance that a case is +", rows, notes=notes[: len(marginals) > len(rows)])


def _table_one(analysis: PriorAnalysis) -> Section:
    prior = analysis.prior
    targets = list(next(iter(analysis.table.values())))
    weights = [prior.weights.get(f, Fraction(0)) for f in targets]
    # Long labellings would not fit side by side.
    numbered = len(prior.cases) > 8
    names = [f"#{place + 1}" for place in range(len(targets))] if numbered else targets
    head = [["target", *names, ""], ["weight", *map(figure, weights), "EGP"]]
    rows = [
        [_short(learner), *(figure(value, signed=True) for value in (*row.values(), prior.egp(learner)))]
        for learner, row in analysis.table.items()
    ]
    notes = ["Targets are numbered in the order of the prior above."] if numbered else []
    if len(rows) < 2 ** len(prior.cases) or len(targets) < len(rows):
        notes.append("The learners shown are the best, the worst, and those that guess a target shown.")
    if len(targets) < len(prior.weights):
        notes.append(f"The {len(targets)} heaviest targets are shown; EGP counts all {len(prior.weights):,}.")
    return Section("Table 1: accuracy less 1/2, for each learner (row) and target", rows, head, notes)


def _symmetry(analysis: PriorAnalysis) -> Iterator[Section]:
    prior = analysis.prior
    fair = prior.marginals.count(HALF)
    extremes = [
        [title, _short(learner), f"EGP {figure(prior.egp(learner), signed=True)}"]
        for title, learner in (("best learner", prior.best_learner), ("worst learner", prior.worst_learner))
    ]
    if prior.is_symmetric:
        mirror = (
            "also mirror-symmetric: each" if prior.is_mirror_symmetric else "not mirror-symmetric: not every"
        )
        notes = ["All learners tie.", f"It is {mirror} labelling is as likely as its opposite."]
        yield Section("Symmetric: every marginal is 1/2, so every learner has EGP 0", extremes, notes=notes)
        return
    ties = [f"At the {_counted(fair, 'case')} with marginal 1/2, either label does as well."] if fair else []
    yield Section("Not symmetric: some marginal is not 1/2, so some learner gains", extremes, notes=ties)
    nearest = weights_of(analysis.nearest_symmetric, "A nearest symmetric prior")
    distance = figure(analysis.distance_to_symmetry)
    nearest.notes.append(f"Distance {distance}: the least expected share of labels that must change.")
    yield nearest


def _learning_curves(analysis: PriorAnalysis) -> Section:
    rows = [[str(n), *(figure(v, signed=True) for v in row.values())] for n, row in analysis.tegp.items()]
    notes = ["Accuracy on an unseen case, less 1/2. Ties are broken at random."]
    hopeless = [str(n) for n, row in analysis.tegp.items() if not row["bayes_optimal"]]
    perfect = [n for n, row in analysis.tegp.items() if row["bayes_optimal"] == HALF]
    if hopeless:
        notes.append(f"No learner gains at n = {', '.join(hopeless)}.")
    if perfect:
        notes.append(f"The Bayes-optimal learner is perfect from n = {perfect[0]}.")
    if skipped := analysis.sizes_over_budget:
        sizes = f"{skipped[0]} to {skipped[-1]}" if len(skipped) > 1 else skipped[0]
        notes.append(f"Left out: n = {sizes}, over the budget of {analysis.budget:,} predictions (--budget).")
    else:
        notes.append(f"Every size is within the budget of {analysis.budget:,} predictions.")
    head = [["n", *TITLES.values()]] if rows else []
    return Section("TEGP after n distinct cases, drawn uniformly", rows, head, notes)


def of_analysis(analysis: PriorAnalysis) -> list[Section]:
    return [
        weights_of(analysis.prior, "Prior"),
        marginals_of(analysis.prior),
        _table_one(analysis),
        *_symmetry(analysis),
        _learning_curves(analysis),
    ]


def _text_cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in cell)
    filled = round(cell * _BAR_WIDTH)
    return "█" * filled + "·" * (_BAR_WIDTH - filled)


def body_lines(section: Section) -> Iterator[str]:
    """Columns are never squeezed to fit: a cut number would be a wrong one."""
    grid = [list(map(_text_cell, row)) for row in (*section.head, *section.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*grid, strict=True)]
    for place, row in enumerate(grid):
        if place and place == len(section.head):
            yield "  " + "  ".join("─" * width for width in widths)
        gaps = [" " * (width - cell_len(cell)) for width, cell in zip(widths, row, strict=True)]
        cells = [row[0] + gaps[0], *map(str.__add__, gaps[1:], row[1:])]
        yield f"  {'  '.join(cells)}".rstrip()
    for note in section.notes:
        yield from wrap(note, 100, initial_indent="  ", subsequent_indent="  ")


def as_text(sections: Sequence[Section]) -> str:
    return "\n\n".join("\n".join([section.title, *body_lines(section)]) for section in sections)


def _html_cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return f'<td style="font-family:monospace;white-space:nowrap">{escape(cell)}</td>'
    return f'<td><meter style="width:10em" value="{float(cell):.4f}"></meter></td>'


def as_html(sections: Sequence[Section]) -> str:
    parts = []
    for section in sections:
        head = "".join(f"<tr>{''.join(f'<th>{escape(c)}</th>' for c in row)}</tr>" for row in section.head)
        body = "".join(f"<tr>{''.join(map(_html_cell, row))}</tr>" for row in section.rows)
        parts.append(
            f"<h4>{escape(section.title)}</h4><table><thead>{head}</thead><tbody>{body}</tbody></table>"
        )
        parts.extend(f"<p>{escape(note)}</p>" for note in section.notes)
    # The classes keep a notebook from reading a case named $x$ as TeX.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
