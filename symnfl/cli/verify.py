"""`symnfl verify`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from symnfl.cli.completion import statement_names
from symnfl.cli.options import AsJson, Coq, Jobs, Lemmas, NoCache, Paths, Timeout
from symnfl.registry.options import DEFAULT_TIMEOUT, Options


def verify(
    paths: Paths = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this statement. Repeatable.", autocompletion=statement_names),
    ] = None,
    scope: Annotated[
        list[str] | None,
        typer.Option(metavar="Z=4", help="How far to search, in place of a scope line. Repeatable."),
    ] = None,
    require: Annotated[
        Literal["proved", "coq"] | None,
        typer.Option(
            help="Exit with 1 unless each nontheorem is refuted and all else is proved (and confirmed)."
        ),
    ] = None,
    no_proofs: Annotated[bool, typer.Option("--no-proofs", help="Use the search alone.")] = False,
    quick: Annotated[
        bool, typer.Option("--quick", help="Skip the full search, as while writing a proof.")
    ] = False,
    in_order: Annotated[
        bool,
        typer.Option("--in-order", envvar="SYMNFL_IN_ORDER", help="Let no verdict overtake a slower one."),
    ] = False,
    lemmas: Lemmas = False,
    as_json: AsJson = False,
    watch: Annotated[bool, typer.Option("--watch", help="Verify again after every edit.")] = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    jobs: Jobs = None,
    no_cache: NoCache = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster.")
    ] = None,
    cross_check: Annotated[
        bool, typer.Option("--cross-check", help="Replay the queries in cvc5, and the algebra in sympy.")
    ] = False,
    emit_smt: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the queries as SMT-LIB.")
    ] = None,
    coq: Coq = False,
    emit_coq: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the proofs as a Coq project.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Let --emit-coq and --emit-smt replace files.")
    ] = False,
) -> None:
    """Prove or refute statements: yours, or the library's.

    Exits with 0 if all is as expected, 1 if something is not, 2 for bad input, and 3 if something is unknown.
    """
    from symnfl.cli.runs import Run
    from symnfl.registry.coq_folder import CoqFolder
    from symnfl.registry.lookup import parse_sizes
    from symnfl.registry.queries import QueryFolder

    options = Options(
        only=tuple(only or ()),
        scope=tuple(parse_sizes(scope or ()).items()),
        proofs=not no_proofs,
        quick=quick,
        cross_check=cross_check,
        keep_queries=emit_smt is not None,
        coq=coq or require == "coq",
        coq_project=emit_coq is not None,
        timeout=timeout,
        jobs=jobs,
        cache=not no_cache,
        scheduler=scheduler,
    )
    queries = QueryFolder(emit_smt, force=force) if emit_smt else None
    run = Run(
        paths or [],
        options,
        as_json,
        not (lemmas or only),
        require,
        queries,
        CoqFolder(emit_coq, force=force) if emit_coq else None,
        in_order or not paths,
    )
    raise typer.Exit(run.watch() if watch else run.once())
