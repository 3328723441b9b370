"""Damage the library one token at a time, and see that the search and the kernel never disagree.

    python benchmarks/mutation.py [--sample N] [--seed S]

A mutant changes a constant, a comparison or a sign, or drops a hypothesis, in one statement or definition.
Its proof is left as it was. It is a fault if the search refutes a statement that the kernel proves from
lemmas that are not refuted. Exits with 1 if there is one.
"""

import argparse
import random
import re
import shutil
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from symnfl.errors import InputError
from symnfl.frontend.loader import Loader, library_folder
from symnfl.registry.citations import usable_lemmas
from symnfl.registry.graph import definitions_beneath
from symnfl.registry.pool import Pool, WorkerLost

NOT_MATHEMATICS = re.compile(
    r'(?s:""".*?"""|^ +proof:.*)|#.*|^ +(?:source|scope|trigger) .*|Fin\[\d+\]|->', re.MULTILINE
)
TOKEN = re.compile(
    r"""(?<![\w.])\d+(?![\w.]) | [<>=!]= | [<>+-]
      | \b(?:Nat|Prob)\b | \bDist\[[^][]+\]
      | ^\ {4}assume\ .*(?:\n(?:\ {5}|\ {4}\)).*)*  # with the lines that continue it
    """,
    re.MULTILINE | re.VERBOSE,
)
SWAPS = {
    "<": ["<=", ">"],
    "<=": ["<", ">="],
    ">": [">=", "<"],
    ">=": [">", "<="],
    "==": ["!=", "<="],
    "!=": ["=="],
    "+": ["-"],
    "-": ["+"],
}
OUTCOMES = (
    "ill-typed",
    "not refuted",
    "refuted, proof fails",
    "refuted, with a lemma",
    "worker lost",
    "FAULT",
)
USERS_TRIED = 4  # of the statements that a changed definition reaches


@dataclass(frozen=True)
class Mutant:
    file: str
    name: str
    kind: str
    start: int
    old: str
    new: str

    def apply(self, library):
        path, end = library / self.file, self.start + len(self.old)
        text = path.read_text(encoding="utf-8")
        assert text[self.start : end] == self.old
        path.write_text(text[: self.start] + self.new + text[end:], encoding="utf-8")


def replacements(text, offset):
    """(kind, position, old, new) for each mutation of a declaration's text."""
    masked = NOT_MATHEMATICS.sub(lambda match: re.sub(r"[^\n]", "_", match[0]), text)
    position = 0
    while token := TOKEN.search(masked, position):
        old, start, position = text[token.start() : token.end()], offset + token.start(), token.end()
        if old.isdigit():
            yield from (
                ("constant", start, old, str(int(old) + step)) for step in (1, -1) if int(old) + step >= 0
            )
        elif old in SWAPS:
            yield from (("sign" if old in "+-" else "comparison", start, old, new) for new in SWAPS[old])
        elif old.startswith(" "):
            yield "hypothesis", start, old, ""
            position = token.start() + 1  # and go on inside it
        elif not text.startswith("def") and token.start() < text.find("):\n"):  # a parameter's constraint
            yield (
                "hypothesis",
                start,
                old,
                {"Nat": "Int", "Prob": "Real"}.get(old, f"(({old[5:-1]}) -> Real)"),
            )


@cache
def all_mutants():
    loader, mutants = Loader(), []
    for path in sorted(library_folder().glob("*.nfl")):
        module = loader.load(path)
        named = [(s.name, s.text) for s in module.statements if s.kind != "nontheorem"]
        for name, text in named + [(entry.definition.name, entry.text) for entry in module.definitions]:
            offset = ("\n" + module.text).index("\n" + text)
            mutants += (Mutant(path.name, name, *change) for change in replacements(text, offset))
    return mutants


def uses(statement, mutant):
    beneath = definitions_beneath(*statement.hypotheses, *statement.claims)
    return any((Path(d.file).name, d.name) == (mutant.file, mutant.name) for d in beneath)


def changed_statements(mutant, library):
    """Load the damaged library, and give the statements whose meaning has changed."""
    mutant.apply(library)
    loader = Loader(library)
    if own := [s for s in loader.load(library / mutant.file).statements if s.name == mutant.name]:
        return own
    statements = [s for file in sorted(library.glob("*.nfl")) for s in loader.load(file).statements]
    return [s for s in statements if s.kind != "nontheorem" and uses(s, mutant)]


def try_mutant(mutant):
    from symnfl.counterexamples.refutation import refute
    from symnfl.proof.prover import prove
    from symnfl.search.outcome import SearchOptions

    def refuted(statement, effort):
        return refute(statement, SearchOptions(effort=effort)).status == "refuted"

    def rests_on_refuted(statement, proof):
        lemmas = usable_lemmas(statement, proof.cites).values()
        return any(refuted(lemma, "normal") for lemma in lemmas if lemma in changed)

    with tempfile.TemporaryDirectory() as folder:
        try:
            changed = changed_statements(
                mutant, Path(shutil.copytree(library_folder(), Path(folder, "library")))
            )
        except InputError:
            return "ill-typed"
    outcomes = ["not refuted"]
    for statement in random.Random(mutant.start).sample(changed, min(len(changed), USERS_TRIED)):
        if refuted(statement, "light"):
            proof = prove(statement)
            if not proof.proved:
                outcomes.append("refuted, proof fails")
            else:
                outcomes.append("refuted, with a lemma" if rests_on_refuted(statement, proof) else "FAULT")
    return max(outcomes, key=OUTCOMES.index)


def run(mutants, pool, timeout=120):
    """Each mutant with its outcome."""
    jobs = [pool.submit(try_mutant, mutant, timeout=timeout) for mutant in mutants]
    for mutant, job in zip(mutants, jobs, strict=True):
        yield mutant, "worker lost" if isinstance(job.exception(), WorkerLost) else job.result()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sample", type=int, default=120, help="how many mutants to try; 0 for all")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    mutants = all_mutants()
    chosen = random.Random(options.seed).sample(mutants, min(options.sample or len(mutants), len(mutants)))
    counts = Counter()
    with Pool(options.jobs) as pool:
        for mutant, outcome in run(chosen, pool):
            counts[mutant.kind, outcome] += 1
            if outcome in ("FAULT", "worker lost"):
                print(f"{outcome}: {mutant}", flush=True)
    kinds = sorted({kind for kind, _ in counts})
    print(
        f"{len(chosen)} of {len(mutants)} mutants\n{'':24}"
        + "".join(f"{kind:>12}" for kind in (*kinds, "all"))
    )
    for outcome in OUTCOMES:
        row = [counts[kind, outcome] for kind in kinds]
        print(f"{outcome:24}" + "".join(f"{count:12}" for count in (*row, sum(row))))
    return any(outcome == "FAULT" for _, outcome in counts)


if __name__ == "__main__":
    import mutation  # by name, so that the workers can import it too

    sys.exit(mutation.main())
