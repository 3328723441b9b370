"""Verify files or statements: the way in to the registry."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from symnfl.errors import MissingExtra, did_you_mean
from symnfl.registry.cache import Cache, digest
from symnfl.registry.lookup import find_files, load_files, normal_name
from symnfl.registry.options import Options
from symnfl.registry.results import Entry, Result, Verification
from symnfl.registry.snapshot import snapshot
from symnfl.registry.watchers import HoldingBack, Watcher

if TYPE_CHECKING:
    from symnfl.frontend.loader import Module
    from symnfl.logic.declarations import Statement
    from symnfl.registry.cluster import Cluster
    from symnfl.registry.pool import Pool
    from symnfl.registry.verification_job import Steps

_DEFAULTS, _UNWATCHED = Options(), Watcher()


def _local_coq() -> str:
    from symnfl.coq.coqc import installation

    return installation()


@contextmanager
def open_workers(options: Options, given: Pool | Cluster | None = None) -> Iterator[Pool | Cluster]:
    """The workers that the options ask for, unless the caller keeps its own from run to run."""
    from symnfl.registry.pool import Pool
    from symnfl.registry.tasks import ENGINE_MODULES

    if options.cross_check and not options.scheduler and not find_spec("cvc5"):
        raise MissingExtra("--cross-check", "cvc5")
    if options.coq and not options.scheduler:
        _local_coq()  # so that its absence is said before any work
    if given:
        yield given
    elif options.scheduler:
        from symnfl.registry.cluster import Cluster

        with Cluster(options.scheduler) as cluster:
            yield cluster
    else:
        with Pool(options.jobs, preload=ENGINE_MODULES) as pool:
            yield pool


def select(modules: Sequence[Module], options: Options) -> tuple[list[Statement], list[str]]:
    """The statements that the options ask about, and what is wrong with the options."""
    from symnfl.search.sizes import scope_names

    statements = [statement for module in modules for statement in module.statements]
    names, only = {statement.name for statement in statements}, [normal_name(name) for name in options.only]
    errors = [f"--only: no statement is named {n}{did_you_mean(n, names)}" for n in only if n not in names]
    chosen = [statement for statement in statements if not only or statement.name in only]
    sizes = {name for statement in chosen for name in scope_names(statement)}
    types = {variable.name for statement in chosen for variable in statement.type_parameters}
    for name, size in options.scope if chosen else ():
        if name not in sizes:
            hint = did_you_mean(name, sizes)
            return [], [*errors, f"--scope: no statement here has a type or a parameter named {name}{hint}"]
        if name in types and size < 1:
            return [], [*errors, f"--scope: {name} is a type, so its size is at least 1"]
    return chosen, errors


def _settle(
    statements: Sequence[Statement],
    errors: Sequence[str],
    options: Options,
    watcher: Watcher,
    workers: Pool | Cluster,
) -> tuple[Verification, bool]:
    """The verification, and whether another run would give the same."""
    from symnfl.frontend.reading import library_folder
    from symnfl.registry.citations import work_order
    from symnfl.registry.digests import Digests
    from symnfl.registry.scheduler import Scheduler
    from symnfl.registry.verification_job import VerificationJob

    digests, asked, library = Digests(), set(statements), os.path.realpath(library_folder())
    watcher.planned([Entry.of(statement) for statement in statements], errors)
    jobs: dict[Statement, VerificationJob] = {}
    cache, inner = Cache() if options.cache else None, HoldingBack(watcher) if options.exports else watcher

    def start(statement: Statement) -> Steps[Result]:
        bundled = os.path.dirname(os.path.realpath(statement.place.file)) == library
        is_asked = statement in asked
        jobs[statement] = VerificationJob(statement, options, digests, asked=is_asked, bundled=bundled)
        return jobs[statement].steps()

    schedulers = [Scheduler(start, workers, cache, inner)]
    schedulers[0].run(work_order(statements) if options.proofs else statements)
    results, project = schedulers[0].results, {}

    def run_for_coq(subjects: Sequence[Statement], job: Callable[[Statement], Steps[None]]) -> None:
        def steps(statement: Statement) -> Steps[Result]:
            yield from job(statement)
            return results[statement]

        watcher.confirming([statement.key for statement in subjects])
        schedulers.append(Scheduler(steps, workers, cache, inner))
        schedulers[-1].run(subjects)

    if options.exports:
        from symnfl.registry.confirmation import Confirmation
        from symnfl.registry.coq_work import CoqWork

        derivations = {statement: job.derivation for statement, job in jobs.items() if job.derivation}
        work = CoqWork(options.timeout, cache, _coq_installation(options, workers) if options.coq else "")
        confirmation = Confirmation(derivations, digests, work, run_for_coq)
        if options.coq:
            confirmation.check()
        project = confirmation.project() if options.coq_project else {}
        for statement in derivations:
            results[statement] = confirmation.added_to(results[statement], statement)
            watcher.finished(results[statement])
    supporting = sorted(results.keys() - asked, key=lambda statement: (statement.rank, statement.key))
    verification = Verification(
        tuple(results[statement] for statement in statements),
        tuple(results[statement] for statement in supporting),
        (*errors, *dict.fromkeys(error for scheduler in schedulers for error in scheduler.errors)),
        project,
    )
    return verification, all(scheduler.repeatable for scheduler in schedulers)


def _coq_installation(options: Options, workers: Pool | Cluster) -> str:
    """Where the work is done."""
    from symnfl.coq.coqc import installation

    return str(workers.submit(installation, timeout=None).result()) if options.scheduler else installation()


def verify_statements(
    statements: Sequence[Statement],
    options: Options = _DEFAULTS,
    watcher: Watcher = _UNWATCHED,
    workers: Pool | Cluster | None = None,
) -> Verification:
    """Verify statements that one `Loader` has loaded, and all that their proofs cite."""
    with open_workers(options, workers) as workers:
        return _settle(statements, (), options, watcher, workers)[0]


def verify_paths(
    paths: Sequence[Path],
    options: Options = _DEFAULTS,
    watcher: Watcher = _UNWATCHED,
    workers: Pool | Cluster | None = None,
) -> Verification:
    """Verify files and folders, or else the library. Bad input is among the `errors`, and hides nothing."""
    files, path_errors = find_files(paths)
    is_local = not (options.coq and options.scheduler)  # a cluster's Coq may have changed
    cache = (
        Cache()
        if options.cache and is_local and not path_errors and all(map(os.path.isfile, files))
        else None
    )
    coq = _local_coq() if cache and options.coq else ""
    before = snapshot(files) if cache else {}
    key = digest("run", options.question, coq, os.getcwd(), repr(files), repr(sorted(before.items())))
    if cache and (stored := cache.get(key)) is not None:
        return _replay(stored, watcher)
    with open_workers(options, workers) as workers:
        workers.warm_up()
        modules, file_errors = load_files(files)
        unchanged = cache and snapshot(files) == before
        statements, option_errors = select(modules, options)
        if file_errors and not statements and options.only:
            option_errors = []  # the name may be in the file that did not load
        errors = [*path_errors, *file_errors, *option_errors]
        verification, repeatable = _settle(statements, errors, options, watcher, workers)
    from symnfl.frontend.names import with_imports

    seen = set(map(os.path.realpath, before))
    all_seen = all(os.path.realpath(module.file) in seen for module in with_imports(*modules))
    if cache and unchanged and all_seen and repeatable and not verification.errors:
        from symnfl.registry.serialize import pack

        cache.put(key, verification, pack)  # a failed step holds terms, which may be deep
    return verification


def _replay(stored: Verification, watcher: Watcher) -> Verification:
    results = tuple(replace(result, cached=True) for result in stored.results)
    watcher.planned(results, ())
    for result in (*stored.supporting, *results):
        watcher.finished(result)
    return replace(stored, results=results)
