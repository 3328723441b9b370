"""A prior, and who can learn under it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

from symnfl.present.blocks import Block, Line, Table, counted
from symnfl.priors.analysis import PriorAnalysis
from symnfl.priors.learners import TITLES
from symnfl.priors.prior import HALF, Prior
from symnfl.priors.spellings import figure

_MOST_ROWS = 32


def prior_alone(prior: Prior) -> list[Block]:
    return [*_weights(prior, "Prior"), *_marginals(prior)][1:]


def prior_analysed(analysis: PriorAnalysis) -> list[Block]:
    return [
        *prior_alone(analysis.prior),
        *_table_one(analysis),
        *_symmetry(analysis),
        *_learning_curves(analysis),
    ]


def _section(
    title: str,
    rows: Sequence[Sequence[str | float]],
    head: Sequence[Sequence[str]] = (),
    *,
    notes: Sequence[str],
) -> list[Block]:
    return [Line(), Line((title, "bold")), [Table(rows, head, "numbers"), *map(Line, notes)]]


def _short(labelling: str) -> str:
    return labelling if len(labelling) <= 64 else f"{labelling[:40]}…{labelling[-20:]}"


def _weights(prior: Prior, title: str) -> list[Block]:
    shown = list(islice(prior.weights.items(), _MOST_ROWS))
    rows = [(_short(f), figure(weight), float(weight / shown[0][1])) for f, weight in shown]
    rest = len(prior.weights) - len(shown)
    notes = [f"and {rest:,} more, of total weight {figure(1 - sum(w for _, w in shown) + Fraction(0))}"]
    size = f"{counted(len(prior.weights), 'labelling')} of {counted(len(prior.cases), 'case')}"
    return _section(f"{title}: {size}", rows, notes=notes if rest else [])


def _marginals(prior: Prior) -> list[Block]:
    marginals = prior.marginals
    least_fair = sorted(range(len(marginals)), key=lambda e: -abs(marginals[e] - HALF))[:_MOST_ROWS]
    rows = [(prior.cases[e], figure(marginals[e]), float(marginals[e])) for e in sorted(least_fair)]
    notes = [f"These are the {len(rows)} least fair of the {len(marginals):,} cases."]
    return _section("Marginals: the chance that a case is +", rows, notes=notes[: len(marginals) > len(rows)])


def _table_one(analysis: PriorAnalysis) -> list[Block]:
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
    return _section("Table 1: accuracy less 1/2, for each learner (row) and target", rows, head, notes=notes)


def _symmetry(analysis: PriorAnalysis) -> Iterator[Block]:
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
        yield from _section(
            "Symmetric: every marginal is 1/2, so every learner has EGP 0", extremes, notes=notes
        )
        return
    ties = [f"At the {counted(fair, 'case')} with marginal 1/2, either label does as well."] if fair else []
    yield from _section(
        "Not symmetric: some marginal is not 1/2, so some learner gains", extremes, notes=ties
    )
    yield from _weights(analysis.nearest_symmetric, "A nearest symmetric prior")
    distance = figure(analysis.distance_to_symmetry)
    yield [Line(f"Distance {distance}: the least expected share of labels that must change.")]


def _learning_curves(analysis: PriorAnalysis) -> list[Block]:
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
    return _section("TEGP after n distinct cases, drawn uniformly", rows, head, notes=notes)
