"""Runs Coq's compiler on text, in a scratch folder, and reads its answer."""

import os
import re
import shutil
import subprocess
import tempfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from symnfl.errors import InputError

THEORIES = Path(__file__).with_name("theories")
# Each after those that it requires.
THEORY_NAMES = ("Finite", "Builtins", "Laws", "Integrals", "Axioms", "Polynomials", "Certificates")
# The folders of a project, which are its logical names too.
LIBRARY, PROJECT = "Symnfl", "Project"

# The standard library's axioms of classical logic, and those on which it builds the reals.
STANDARD_AXIOMS = (
    "Coq.Logic.Classical_Prop.classic",
    "Coq.Logic.ClassicalEpsilon.constructive_indefinite_description",
    "Coq.Logic.FunctionalExtensionality.functional_extensionality_dep",
    "Coq.Logic.PropExtensionality.propositional_extensionality",
    "Coq.Reals.ClassicalDedekindReals.sig_forall_dec",
    "Coq.Reals.ClassicalDedekindReals.sig_not_dec",
)
_LONGEST_REASON = 200
_MEMORY = {"OCAMLRUNPARAM": "s=4M,o=200,a=2,h=16M"}  # by default each start touches 256 MB more


@dataclass(frozen=True)
class Compiled:
    library: bytes  # the .vo file, compressed
    output: str


@dataclass(frozen=True)
class Refusal:
    reason: str
    line: int | None = None
    is_repeatable: bool = True  # not for want of time or memory


def installation() -> str:
    """What tells one build of Coq from another, since each reads only its own compiled files."""
    program = _program()
    try:
        version = subprocess.run([program, "--version"], capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise InputError(f"--coq: {program} does not run: {error}") from None
    return f"{version!r} {os.path.realpath(program)} {os.stat(program).st_mtime_ns}"


def _program() -> str:
    if program := shutil.which("coqc"):
        return os.path.abspath(program)
    raise InputError("--coq needs Coq's coqc on the PATH: on Debian or Ubuntu, run sudo apt-get install coq")


def theory(name: str) -> str:
    return (THEORIES / f"{name}.v").read_text(encoding="utf-8")


def compile_text(path: str, text: str, libraries: Mapping[str, bytes]) -> Compiled | Refusal:
    """A path is within a project, and has no suffix. `libraries` has the compiled files that it needs."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for name in (*libraries, path, f"{LIBRARY}/_", f"{PROJECT}/_"):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
        for name, library in libraries.items():
            (root / f"{name}.vo").write_bytes(zlib.decompress(library))
        (root / f"{path}.v").write_text(text, encoding="utf-8")
        options = "-noglob", "-w", "-all", "-Q", LIBRARY, LIBRARY, "-Q", PROJECT, PROJECT
        run = subprocess.run(
            [_program(), *options, f"{path}.v"],
            cwd=root,
            env=_MEMORY | os.environ,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if run.returncode == 0 and (root / f"{path}.vo").exists():
            return Compiled(zlib.compress((root / f"{path}.vo").read_bytes(), 1), run.stdout)
    return _refusal(run)


def _refusal(run: subprocess.CompletedProcess[str]) -> Refusal:
    place = re.search(r'^File ".*", line (\d+)', run.stderr, re.MULTILINE)
    said = " ".join(run.stderr.partition("Error:")[2].split() or run.stderr.split())
    if re.search("has type|Illegal application", said):  # the rest names generated terms
        said = "the proof is not well typed"
    reason = said[:_LONGEST_REASON] or f"coqc stopped with status {run.returncode}"
    return Refusal(
        reason, place and int(place[1]), is_repeatable=bool(place) and "memory" not in reason.lower()
    )


def other_assumptions(output: str) -> list[str]:
    """What `Print Assumptions` lists besides the standard axioms. An answer of no known form counts."""
    heading, *entries = [line for line in output.splitlines() if line[:1].strip()] or [""]
    if heading == "Closed under the global context" and not entries:
        return []
    if heading != "Axioms:" or not entries:
        return [f"an answer that is not understood: {heading[:_LONGEST_REASON]!r}"]
    # Coq writes as much of a name's end as tells it from the others.
    names = (entry.partition(" :")[0].strip() for entry in entries)
    return [name for name in names if not any(axiom.endswith(f".{name}") for axiom in STANDARD_AXIOMS)]
