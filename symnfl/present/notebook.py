"""The results of the Python API as a notebook shows them. `symnfl.display` is the way in."""

from collections.abc import Iterable

from symnfl.counterexamples.explanation import Explanation
from symnfl.derivation.result import Derivation
from symnfl.explorer.exploration import Findings
from symnfl.present import terminal
from symnfl.present.blocks import Block
from symnfl.present.html import TEMPLATES
from symnfl.present.typeset import expressions
from symnfl.present.views import counterexamples, derivations, explorations, priors, verdicts
from symnfl.priors.analysis import PriorAnalysis
from symnfl.priors.prior import Prior
from symnfl.registry.results import Verification


def _blocks(result: object) -> Iterable[Block]:
    match result:
        case Verification():
            return verdicts.verification(result)
        case Findings():
            return explorations.findings(result)
        case Derivation():
            return derivations.derivation(result, expressions.as_line)
        case Explanation():
            return counterexamples.counterexample(result)
        case Prior():
            return priors.prior_alone(result)
        case PriorAnalysis():
            return priors.prior_analysed(result)
    raise TypeError(f"no view of a {type(result).__name__}")


def as_html(result: object) -> str:
    return TEMPLATES.get_template("notebook.html.jinja").render(result=_blocks(result))


def as_latex(expression: str) -> str:
    return expressions.as_latex(expression)


def as_text(result: object) -> str:
    return terminal.as_text(_blocks(result))
