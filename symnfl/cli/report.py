"""`symnfl report`."""

from pathlib import Path
from typing import Annotated

import typer

from symnfl.registry.options import DEFAULT_TIMEOUT, Options


def report(
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="DIR", help="A new or empty folder, or an earlier report's."),
    ],
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Files and folders. Without any, the bundled library.", readable=False),
    ] = None,
    title: Annotated[str | None, typer.Option(help="The page's heading.")] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="A backstop for each statement.")
    ] = DEFAULT_TIMEOUT,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", metavar="N", help="Worker processes; one a core.")
    ] = None,
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache.")] = False,
) -> None:
    """Verify, and write a page to read and share: the graph, the mathematics, a prior and the bounds.

    Exits with 0 once the page is written, whatever the verdicts.
    """
    from symnfl.errors import InputError
    from symnfl.frontend.loader import Loader
    from symnfl.present.report.contents import Contents
    from symnfl.present.report.figures import bounds
    from symnfl.present.report.site import check_destination, render, write_report
    from symnfl.present.terminal.verdicts import Progress
    from symnfl.registry.cache import Cache
    from symnfl.registry.lookup import load_modules
    from symnfl.registry.verify import verify_statements

    options, loader = Options(timeout=timeout, jobs=jobs, cache=not no_cache), Loader()
    check_destination(output)
    modules = load_modules(paths or [], loader)
    with Progress() as watcher:
        verification = verify_statements(
            [s for module in modules for s in module.statements], options, watcher
        )
    if verification.errors:
        raise InputError("\n".join(verification.errors))
    title = title or ", ".join(path.resolve().name for path in paths or []) or "No free lunch, checked"
    contents = Contents(modules, loader.implicit_modules(), verification)
    page = write_report(render(contents, bounds(None if no_cache else Cache()), title), output)
    typer.echo(f"{verification.tally}\nWrote {page}")
