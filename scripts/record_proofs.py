"""Records each proof of the library whose record is missing, stale or refused, and drops unused records.

Usage: python scripts/record_proofs.py [MODULE ...]

With modules, it looks only at those, and at the relativised lemmas that they cite.
"""

import sys
from collections import defaultdict

from symnfl.counterexamples.refutation import refute
from symnfl.frontend.loader import Loader, library_folder
from symnfl.proof.kernel.records import record
from symnfl.proof.printing import show_proof
from symnfl.proof.prover import derive_with_steps, prove_by_replay
from symnfl.proof.record_format import Writer
from symnfl.registry.citations import for_a_search, for_the_automation, usable_lemmas
from symnfl.registry.records import (
    Record,
    for_a_replay,
    proof_digest,
    qualified,
    read_records,
    record_of,
    records_file,
    write_records,
)
from symnfl.registry.verification_job import is_about_limits
from symnfl.search.outcome import SearchOptions


def new_record(statement):
    """Of the proof that `verify` finds by the tactics."""
    theorem, steps = derive_with_steps(for_the_automation(statement), stages=("direct",))
    if theorem is None and statement.proof is None:
        theorem, steps = derive_with_steps(for_a_search(statement), stages=("search",))
    if theorem is None:
        return None
    written = Writer(record(theorem)[:-1])  # the last inference is `certify`, which the prover calls itself
    return Record(
        proof=proof_digest(statement),
        found_proof=show_proof(steps, statement) if steps else None,
        definitions=list(map(qualified, written.definitions)),
        lemmas=list(map(qualified, written.lemmas)),
        derivation=written.text,
    )


def is_contradicted(statement):
    """`verify` does not search a statement that its record proves, so the engines are compared here."""
    outcome = None if is_about_limits(statement) else refute(statement, SearchOptions(effort="light"))
    return bool(outcome and (outcome.status in ("refuted", "vacuous") or outcome.internal_error))


def replayed_lemmas(statement, stored):
    """What the record cites, or `None` if it does not prove the statement."""
    parts = stored and for_a_replay(statement, stored)
    outcome = parts and prove_by_replay(*parts, stored.derivation)
    return list(usable_lemmas(statement, outcome.cites).values()) if outcome and outcome.proved else None


def update(statements):
    """The names that have good records now, by their file, and the statements that have none."""
    good, failed, waiting = defaultdict(set), [], list(statements)
    for statement in waiting:
        path, lemmas = records_file(statement.place.file), replayed_lemmas(statement, record_of(statement))
        if lemmas is None:
            contradicted = is_contradicted(statement)
            new = None if contradicted else new_record(statement)
            lemmas = replayed_lemmas(statement, new)
            if lemmas is None:
                failed.append(statement)
                fault = "its new record does not replay" if new else "the tactics do not prove it"
                fault = "the search finds fault with it" if contradicted else fault
                print(f"{statement.place}: {statement.name}: {fault}", file=sys.stderr)
                continue
            write_records(path, {**read_records(path), statement.name: new})
            print(f"recorded {qualified(statement)}", flush=True)
        good[path].add(statement.name)
        waiting += [it for it in lemmas if "[" in it.name and it not in waiting]
    return good, failed


def drop_unused(good):
    for path in (library_folder() / "records").glob("*.json.gz"):
        stored = read_records(path)
        if not good[path]:
            path.unlink()
        elif stored.keys() != good[path]:
            write_records(path, {name: stored[name] for name in good[path]})


def main(names):
    loader, paths = Loader(), {path.stem: path for path in sorted(library_folder().glob("*.nfl"))}
    if unknown := set(names) - paths.keys():
        sys.exit(f"not in the library: {', '.join(sorted(unknown))}")
    modules = [loader.load(paths[name]) for name in names or paths]
    good, failed = update(it for module in modules for it in module.statements if it.kind != "nontheorem")
    if not names and not failed:
        drop_unused(good)
    print(f"{sum(map(len, good.values()))} records are good, and {len(failed)} statements have none")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
