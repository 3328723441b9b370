"""What verification answers. It is quick to import, so that a cached run needs no engine."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, get_args

from symnfl.arguments import flag
from symnfl.display import as_html

if TYPE_CHECKING:
    from symnfl.counterexamples.explanation import Explanation
    from symnfl.logic.declarations import Kind, Statement
    from symnfl.proof.outcome import StepFailure

Status = Literal["proved", "conditional", "checked", "assumed", "refuted", "vacuous", "unknown"]


@dataclass(frozen=True, kw_only=True)
class Entry:
    """Which statement, without its mathematics."""

    name: str
    kind: Kind
    file: str
    line: int
    source: str = ""
    key: str = field(repr=False)
    height: int = field(default=0, repr=False)  # of its file, among those that import one another

    @staticmethod
    def of(statement: Statement) -> Entry:
        return Entry(
            name=statement.name,
            kind=statement.kind,
            file=statement.place.file,
            line=statement.place.line,
            source=statement.source,
            key=statement.key,
            height=statement.rank[0],
        )

    @property
    def paper(self) -> str:
        return self.source.partition(": ")[0]


@dataclass(frozen=True)
class CrossCheck:
    """How many solver queries, or polynomial identities, got each answer when they were checked again."""

    confirmed: int = 0
    undecided: int = 0
    contradicted: int = 0


def _total(checks: Iterable[CrossCheck | None]) -> CrossCheck | None:
    counts = [vars(check).values() for check in checks if check]
    return CrossCheck(*map(sum, zip(*counts, strict=True))) if counts else None


@dataclass(frozen=True, kw_only=True, repr=False)
class Result(Entry):
    """The verdict on one statement."""

    status: Status
    scope: Mapping[str, int] = field(default_factory=dict)  # a box of sizes that was wholly checked
    depends_on: tuple[str, ...] = ()  # the statements that its proof uses
    conditional_on: tuple[str, ...] = ()  # the unproved statements beneath it, at any depth
    engine: Literal["kernel", "search"] | None = None
    methods: tuple[str, ...] = ()  # what the search used, such as "z3"
    axioms: tuple[str, ...] = ()  # the kernel's axioms that its own proof uses
    reason: str = ""  # why it is unknown or vacuous
    advice: str = ""
    counterexample: Explanation | None = None
    proof_failures: tuple[StepFailure, ...] = ()  # of a written proof
    found_proof: str | None = None  # the steps that the automation found, as text to put under the statement
    warnings: tuple[str, ...] = ()
    internal_error: str = ""  # the engines contradict each other
    cross_check: CrossCheck | None = None  # of z3's answers, by cvc5
    identity_check: CrossCheck | None = None  # of the search's exact algebra, by sympy
    coq: Literal["confirmed", "not confirmed"] | None = None  # None if Coq had nothing to check
    seconds: float = 0.0  # of the work, whenever it was done
    cached: bool = False
    cites: tuple[str, ...] = ()  # `depends_on`, as keys
    queries: tuple[str, ...] = ()  # the solver queries that it rests on, if they were asked for

    def exit_status(self, require_proved: bool = False, require_coq: bool = False) -> int:
        """0 if it is as its kind expects, 1 if it is not, 3 if that is still open."""
        wanted = "refuted" if self.kind == "nontheorem" else "proved"
        wrong = ("proved", "conditional") if self.kind == "nontheorem" else ("refuted",)
        if (
            self.status in (*wrong, "vacuous")
            or ((require_proved or require_coq) and self.status != wanted)
            or (require_coq and self.status == "proved" and self.coq != "confirmed")
            or self.proof_failure
            or self.disputed
        ):
            return 1
        return 3 if self.status == "unknown" or (self.kind, self.status) == ("nontheorem", "checked") else 0

    @property
    def disputed(self) -> bool:
        checks = filter(None, (self.cross_check, self.identity_check))
        return bool(self.internal_error) or any(check.contradicted for check in checks)

    @property
    def summary(self) -> str:
        """What the status covers, in a few words."""
        box = ", ".join(f"{name} <= {size}" for name, size in self.scope.items())
        match self.status:
            case "refuted":
                sizes = self.counterexample.sizes if self.counterexample else {}
                where = ", ".join(f"{name} = {size}" for name, size in sizes.items())
                expected = "as expected" if self.kind == "nontheorem" else ""
                return ", ".join(filter(None, [expected, where and f"at {where}"]))
            case "vacuous":
                return self.reason or "no values meet the hypotheses"
            case "assumed":
                return "an axiom" + (box and f", checked for {box}")
            case "proved" if self.engine == "search":
                return "by the search" + (f" ({', '.join(self.methods)})" if self.methods else "")
            case "proved":
                return "for all sizes" + "; confirmed by Coq" * (self.coq == "confirmed")
            case "conditional":
                return f"on {', '.join(self.conditional_on)}"
            case "checked":
                by = f" ({', '.join(self.methods)})" if self.methods else ""
                return f"for {box}{by}" if box else by.strip()
        return box and f"checked only for {box}"

    @property
    def proof_failure(self) -> StepFailure | None:
        """The first of them."""
        return next(iter(self.proof_failures), None)

    def as_json(self) -> dict[str, Any]:
        failures = [
            {
                "line": failure.place.line,
                "column": failure.place.column,
                "reason": failure.reason,
                "goal": failure.goal,
                "facts": list(failure.facts),
                "named_facts": list(failure.named_facts),
                "notes": list(failure.notes),
                "counterexample": list(failure.counterexample),
            }
            for failure in self.proof_failures
        ]
        return {
            "name": self.name,
            "kind": self.kind,
            "file": self.file,
            "line": self.line,
            "status": self.status,
            "scope": dict(self.scope),
            "depends_on": list(self.depends_on),
            "seconds": round(self.seconds, 3),
            "counterexample": self.counterexample and self.counterexample.as_json(),
            "conditional_on": list(self.conditional_on),
            "engine": self.engine,
            "methods": list(self.methods),
            "reason": self.reason,
            "advice": self.advice,
            "proof_failure": next(iter(failures), None),
            "proof_failures": failures,
            "found_proof": self.found_proof,
            "warnings": [*self.warnings, *filter(None, [self.internal_error])],
            "cross_check": self.cross_check and vars(self.cross_check),
            "identity_check": self.identity_check and vars(self.identity_check),
            "coq": self.coq,
            "cached": self.cached,
        }

    def __repr__(self) -> str:
        return f"<{f'{self.name}: {self.status} {self.summary}'.strip()}>"

    def _repr_html_(self) -> str:
        return as_html(Verification((self,)))


@dataclass(frozen=True, repr=False)
class Verification:
    """The results of one run, in the order of their files. Index it by position or by name."""

    results: tuple[Result, ...] = ()
    supporting: tuple[Result, ...] = ()  # of the statements that were settled only because proofs cite them
    errors: tuple[str, ...] = ()  # bad input
    _coq_project: Mapping[str, str] = field(default_factory=dict)  # each file's text, for --emit-coq

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, which: int | str) -> Result:
        if not isinstance(which, str):
            return self.results[which]
        found = [result for result in self.results if which in (result.name, result.key)]
        if len(found) > 1:
            raise KeyError(f"{which} is in several files: use one of {[result.key for result in found]}")
        if not found:
            raise KeyError(which)
        return found[0]

    def __contains__(self, which: object) -> bool:
        return any(which in (result, result.name, result.key) for result in self.results)

    def __bool__(self) -> bool:
        """So that `assert verify(...)` means what it seems to."""
        return self.exit_status() == 0

    @property
    def by_key(self) -> dict[str, Result]:
        return {result.key: result for result in (*self.supporting, *self.results)}

    def exit_status(self, require_proved: bool = False, require_coq: bool = False) -> int:
        """What `symnfl verify` exits with."""
        require_proved, require_coq = flag(require_proved, "require_proved"), flag(require_coq, "require_coq")
        if self.errors:
            return 2
        statuses = {result.exit_status(require_proved, require_coq) for result in self.results}
        if 1 in statuses or any(result.disputed for result in self.supporting):
            return 1
        return max(statuses, default=0)

    @property
    def counts(self) -> dict[Status, int]:
        counts = Counter(result.status for result in self.results)
        return {status: counts[status] for status in get_args(Status) if counts[status]}

    @property
    def tally(self) -> str:
        counts = self.counts
        parts = {status: f"{count} {status}" for status, count in counts.items()}
        expected = sum((result.kind, result.status) == ("nontheorem", "refuted") for result in self.results)
        if expected:
            parts["refuted"] += (
                " as expected" if expected == counts["refuted"] else f" ({expected} as expected)"
            )
        return ", ".join(parts.values()) or "no statements"

    @property
    def cross_check(self) -> CrossCheck | None:
        """The total over the results and all that they rest on."""
        return _total(result.cross_check for result in self.by_key.values())

    @property
    def identity_check(self) -> CrossCheck | None:
        """Likewise."""
        return _total(result.identity_check for result in self.by_key.values())

    def as_json(self) -> dict[str, Any]:
        return {
            "schema": 1,
            "results": [result.as_json() for result in self.results],
            "errors": list(self.errors),
            "cross_check": self.cross_check and vars(self.cross_check),
            "identity_check": self.identity_check and vars(self.identity_check),
        }

    def __repr__(self) -> str:
        return "\n".join([*(repr(result)[1:-1] for result in self.results), *self.errors]) or self.tally

    def _repr_html_(self) -> str:
        return as_html(self)
