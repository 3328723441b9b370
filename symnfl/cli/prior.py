"""`symnfl prior`."""

import json
from typing import Annotated

import typer

from symnfl.priors.analysis import DEFAULT_TOP
from symnfl.priors.learners import DEFAULT_BUDGET


def prior(
    file: Annotated[
        str,
        typer.Argument(
            help="A table of labellings and probabilities, such as `+-+ 0.4`; - for standard input."
        ),
    ],
    normalize: Annotated[
        bool, typer.Option("--normalize", "--normalise", help="Divide the weights by their sum.")
    ] = False,
    top: Annotated[
        int, typer.Option(min=1, help="How many of the heaviest targets Table 1 has.")
    ] = DEFAULT_TOP,
    budget: Annotated[
        int, typer.Option(min=0, help="The most predictions to score for TEGP, over all training-set sizes.")
    ] = DEFAULT_BUDGET,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with every number exact.")] = False,
) -> None:
    """Say who can learn under a prior: marginals, Rao's Table 1, symmetry and exact TEGP."""
    from symnfl.present.terminal import say
    from symnfl.present.views.priors import prior_analysed
    from symnfl.priors.analysis import analyse_prior
    from symnfl.priors.reader import read_prior_offering

    analysis = analyse_prior(read_prior_offering(file, normalize, "--normalize"), top=top, budget=budget)
    if as_json:
        typer.echo(json.dumps(analysis.as_json(), indent=2))
    else:
        say(*prior_analysed(analysis))
