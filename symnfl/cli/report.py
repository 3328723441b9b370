"""`symnfl report`."""

from pathlib import Path
from typing import Annotated

import typer

from symnfl.cli.options import Coq, Jobs, NoCache, Paths, Timeout
from symnfl.registry.options import DEFAULT_TIMEOUT, Options


def report(
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="DIR", help="A new or empty folder, or an earlier report's."),
    ],
    paths: Paths = None,
    title: Annotated[str | None, typer.Option(help="The page's heading.")] = None,
    coq: Coq = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    jobs: Jobs = None,
    no_cache: NoCache = False,
) -> None:
    """Verify, and write a page to read and share: the graph, the mathematics, a prior and the bounds.

    Exits with 0 once the page is written, whatever the verdicts.
    """
    from symnfl.cli.runs import verified
    from symnfl.frontend.loader import Loader
    from symnfl.present.report.contents import Contents
    from symnfl.present.report.figures import bounds
    from symnfl.present.report.site import check_destination, render, write_report
    from symnfl.registry.cache import Cache
    from symnfl.registry.lookup import load_modules

    options, loader = Options(coq=coq, timeout=timeout, jobs=jobs, cache=not no_cache), Loader()
    check_destination(output)
    modules = load_modules(paths or [], loader)
    verification = verified([s for module in modules for s in module.statements], options)
    title = title or ", ".join(path.resolve().name for path in paths or []) or "No free lunch, checked"
    contents = Contents(modules, loader.implicit_modules(), verification)
    page = write_report(render(contents, bounds(None if no_cache else Cache()), title), output)
    typer.echo(f"{verification.tally}\nWrote {page}")
