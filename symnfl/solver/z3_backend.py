"""SMT-LIB text in, an answer out. A fresh z3 context for each query makes `rlimit` repeatable."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from threading import Event, Thread
from time import process_time
from typing import Any, Literal

import z3

Status = Literal["sat", "unsat", "unknown"]


class SolverError(Exception):
    """A script that z3 cannot read: a fault in whatever wrote it."""


@dataclass(frozen=True)
class Root:
    """The `index`-th smallest real root, from 0, of the polynomial with these coefficients, lowest first."""

    coefficients: tuple[Fraction, ...]
    index: int


Scalar = bool | Fraction | Root


@dataclass(frozen=True)
class Answer:
    status: Status
    work: int  # how much of `rlimit` was used
    core: tuple[str, ...] = ()
    model: Mapping[str, Scalar] = field(default_factory=dict)  # partial: a missing constant is free
    reason: str = ""  # why it is unknown


def version() -> str:
    return str(z3.get_version_string())


def solve(
    script: str,
    *,
    rlimit: int,
    seed: int = 0,
    unsat_core: bool = False,
    model: bool = False,
    tactic: str | None = None,
    parameters: Mapping[str, bool | int] | None = None,
    cpu_seconds: float | None = None,
) -> Answer:
    """Decide a script of declarations and assertions, with no `check-sat`.

    `tactic` is in z3's own notation: `smt`, `qfnra-nlsat`, `(then simplify solve-eqs smt)`. `smt` alone has
    the least overhead. With `unsat_core`, `core` holds the names of the `:named` assertions that were used.
    `cpu_seconds` is a backstop for the nonlinear arithmetic that `rlimit` counts far too low.
    """
    context = z3.Context()
    solver = _solver(tactic, context)
    settings = {"rlimit": max(1, min(rlimit, 2**32 - 1)), "ctrl_c": False}
    if seed:
        settings["seed" if tactic and "nlsat" in tactic else "random_seed"] = seed % 2**32
    settings |= {"unsat_core": unsat_core} | dict(parameters or {})
    for name, value in settings.items():
        solver.set(name, value)
    try:
        # The parser drops the names unless the script itself asks for cores.
        solver.from_string("(set-option :produce-unsat-cores true)" * unsat_core + script)
    except z3.Z3Exception as error:
        raise SolverError(_message(error)) from None
    try:
        with _interrupted_after(cpu_seconds, solver):
            result = solver.check()
        work = _work(solver)
        if result == z3.unsat:
            names = (name.decl().name() for name in solver.unsat_core()) if unsat_core else ()
            return Answer("unsat", work, core=tuple(sorted(names)))
        if result == z3.sat:
            return Answer("sat", work, model=_constants(solver.model()) if model else {})
        return Answer("unknown", work, reason=str(solver.reason_unknown()))
    except z3.Z3Exception as error:  # out of memory, a tactic that does not apply, or a model cut short
        return Answer("unknown", rlimit, reason=_message(error))


@contextmanager
def _interrupted_after(cpu_seconds: float | None, solver: Any) -> Iterator[None]:
    """Processor time, unlike the clock, hardly depends on what else the machine is doing."""
    if cpu_seconds is None:
        yield
        return
    done, deadline = Event(), process_time() + cpu_seconds

    def watch() -> None:
        while not done.wait(max(0.02, deadline - process_time())):
            if process_time() >= deadline:
                solver.interrupt()  # unlike the context's, this does nothing once the check is over

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _solver(tactic: str | None, context: Any) -> Any:
    if tactic is None:
        return z3.Solver(ctx=context)
    if tactic == "smt":
        return z3.SimpleSolver(ctx=context)
    steps = tactic.removeprefix("(then ").removesuffix(")").split()
    if len(steps) == 1:
        return z3.Tactic(steps[0], ctx=context).solver()
    return z3.Then(*steps, ctx=context).solver()


def _message(error: Any) -> str:
    return error.value.decode(errors="replace") if isinstance(error.value, bytes) else str(error.value)


def _work(solver: Any) -> int:
    statistics = solver.statistics()
    try:
        return int(statistics.get_key_value("rlimit count"))
    except z3.Z3Exception:
        return 0


def _constants(model: Any) -> dict[str, Scalar]:
    values = {d.name(): _scalar(model[d]) for d in model.decls() if d.arity() == 0}
    return {name: value for name, value in values.items() if value is not None}


def _scalar(value: Any) -> Scalar | None:
    if z3.is_true(value) or z3.is_false(value):
        return bool(z3.is_true(value))
    if z3.is_int_value(value) or z3.is_rational_value(value):
        return _fraction(value)
    if z3.is_algebraic_value(value):
        return Root(tuple(_fraction(c) for c in value.poly()), value.index() - 1)
    return None


def _fraction(numeral: Any) -> Fraction:
    # Python refuses to read very long decimal integers; flint does not.
    from flint import fmpq

    exact = fmpq(numeral.as_string())
    return Fraction(int(exact.p), int(exact.q))
