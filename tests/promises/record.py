"""What programs and stored files can see of the installed symnfl, as plain data.

`release.json` is this script's output under commit 60b747f (where `frontend` was `language`), which also
wrote `files/saved`. Neither is ever made again with newer code: a later release gets a record of its own.
"""

import contextlib
import inspect
import io
import json
import sys
from pathlib import Path
from unittest import mock

import typer.main

import symnfl
from symnfl.cli.main import app, main
from symnfl.frontend.loader import Loader, library_folder

FILES = Path(__file__).with_name("files")

COMMAND_LINES = [
    "--version",
    "verify study.nfl --json",
    "verify study.nfl --json --only total --cross-check",
    "verify study.nfl --only happens",
    "verify study.nfl --only happens --require proved",
    "verify study.nfl --only positive",
    "verify study.nfl --only empty",
    "verify study.nfl --only misstep",
    "verify study.nfl --only true_so_far",
    "verify absent.nfl --json",
    "verify --no-such-flag",
    "list study.nfl --json",
    "list absent.nfl",
    *(f"show study.nfl heavy --format {form}" for form in ("text", "latex")),
    "show study.nfl absent",
    *(f"graph study.nfl happens --format {form}" for form in ("json", "tree", "dot", "mermaid")),
    "explore study.nfl heavy --json --count 1 --map",
    "explore study.nfl heavy --json --with n=2 --with D=[1]",
    "explore study.nfl heavy --json --size A=1000000000",
    "explore study.nfl pigeonhole --json --unused",
    "explore study.nfl variance --json --maximize c",
    "explore study.nfl absent",
    "eval 1/0 --json",
    "eval 10**10**10",
    "eval 1+",
    "prior priors/parity.txt --json",
    "prior data.csv",
    "bound data.csv --json --iid-error 0.1 --target 0.5",
    "bound --n 100 --r 1 --json --table1",
    "bound --n 100",
    "new study",
    "axioms",
]

# The attributes that the manual of that commit names.
ATTRIBUTES = {
    "Verification": "__len__ __iter__ __getitem__ __bool__ exit_status as_json _repr_html_",
    "Result": """name kind file line status scope engine methods depends_on conditional_on counterexample
        proof_failure reason advice warnings cross_check seconds cached as_json _repr_html_""",
    "Result.counterexample": "sizes values _repr_html_",
    "Result.proof_failure": "reason goal facts counterexample",
    "Result.cross_check": "confirmed undecided contradicted",
    "Exploration": "counterexamples optimum map unused note as_json save plot _repr_html_",
    "Counterexample": "sizes values evaluate as_json _repr_html_",
    "Optimum": "value certified attained at",
    "Expression": "__str__ __float__",
    "Prior": """uniform cases weights marginals is_symmetric is_mirror_symmetric best_learner worst_learner
        egp nearest_symmetric _repr_html_""",
    "PriorAnalysis": """table tegp nearest_symmetric distance_to_symmetry sizes_over_budget as_json
        _repr_html_""",
    "Bound": "n r delta sharp paper closed_form read warnings ots_error as_json",
}


def flags():
    """Each command's options by spelling, and its argument."""
    group, found = typer.main.get_command(app), {}
    for name, command in {"symnfl": group, **group.commands}.items():
        for parameter in command.params:
            is_option = parameter.param_type_name == "option"
            for spelling in parameter.opts + parameter.secondary_opts if is_option else ["ARGUMENT"]:
                found[f"{name} {spelling}"] = {
                    "takes a value": not getattr(parameter, "is_flag", False),
                    "repeats": parameter.multiple or parameter.nargs == -1,
                    "required": parameter.required,
                }
    return found


def json_paths(value, path="$"):
    """Where each value stands, with its JSON type. A null may be filled in later, so it has no type."""
    yield path
    if isinstance(value, dict):
        for key, part in value.items():
            yield from json_paths(part, f"{path}.{key}")
    elif isinstance(value, list):
        for part in value:
            yield from json_paths(part, f"{path}[]")
    elif value is not None:
        yield f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}"


def outcome(command_line):
    """The exit status, and the keys of the JSON."""
    printed = io.StringIO()
    with (
        contextlib.chdir(FILES),
        contextlib.redirect_stdout(printed),
        contextlib.redirect_stderr(io.StringIO()),
        mock.patch("sys.argv", ["symnfl", *command_line.split()]),
    ):
        try:
            main()
        except SystemExit as stop:
            status = stop.code or 0
    paths = set(json_paths(json.loads(printed.getvalue()))) if "json" in command_line else set()
    # Which sizes a search limits may change as it improves.
    return {"status": status, "keys": sorted(p for p in paths if ".scope." not in p and ".within." not in p)}


def signature(function):
    return [
        [parameter.name, parameter.kind.name, parameter.default is parameter.empty or repr(parameter.default)]
        for parameter in inspect.signature(function).parameters.values()
    ]


def api():
    """Each public name and documented attribute, with its parameters if users call it."""
    study, prior = FILES / "study.nfl", symnfl.read_prior(FILES / "priors" / "parity.txt")
    verification = symnfl.verify(study, only=["heavy", "misstep"], cross_check=True)
    exploration = symnfl.explore(study, "variance", maximize="c")
    examples = {
        "Verification": verification,
        "Result": verification[0],
        "Result.counterexample": verification["heavy"].counterexample,
        "Result.proof_failure": verification["misstep"].proof_failure,
        "Result.cross_check": verification["misstep"].cross_check,
        "Exploration": exploration,
        "Counterexample": exploration.optimum.at,
        "Optimum": exploration.optimum,
        "Expression": symnfl.evaluate("sqrt(2)"),
        "Prior": prior,
        "PriorAnalysis": symnfl.analyse_prior(prior),
        "Bound": symnfl.bound(n=100, r=1),
    }
    found = {}
    for name in symnfl.__all__:
        value = getattr(symnfl, name)
        found[name] = signature(value) if inspect.isfunction(value) or name == "Prior" else None
        assert name not in examples or isinstance(examples[name], value)
    for owner, names in ATTRIBUTES.items():
        for name in names.split():
            value = getattr(examples[owner], name)
            found[f"{owner}.{name}"] = signature(value) if inspect.ismethod(value) else None
    return found


def _described(meaning):
    """A citation gives its arguments by position, so a statement's parameters are promised too."""
    if not hasattr(meaning, "claims"):
        return "type or definition"
    types = ", ".join(variable.name for variable in meaning.type_parameters)
    parameters = ", ".join(str(parameter.variable.type) for parameter in meaning.parameters)
    return f"{'refuted' if meaning.kind == 'nontheorem' else 'citable'} [{types}]({parameters})"


def bundled_names(module):
    """What `import module` brings; or with no module, what any proof may cite."""
    loader = Loader()
    if module:
        modules = loader.load_text(f"import {module}\n").imports
        return {name: _described(meaning) for it in modules for name, meaning in it.names.items()}
    modules = list(loader.implicit_modules())
    for implicit in modules:
        modules += (imported for imported in implicit.imports if imported not in modules)
    return {statement.name: _described(statement) for it in modules for statement in it.statements}


def verdicts(folder):
    results = symnfl.verify(FILES / folder)
    return {f"{Path(r.file).name} {r.name}": [r.status, r.exit_status()] for r in results}


def prior(name):
    read = symnfl.read_prior(FILES / "priors" / name)
    return {"cases": list(read.cases), "weights": {f: str(weight) for f, weight in read.weights.items()}}


if __name__ == "__main__":
    modules = ["", *sorted(path.stem for path in library_folder().glob("*.nfl"))]
    release = {
        "flags": flags(),
        "outcomes": {line: outcome(line) for line in COMMAND_LINES},
        "api": api(),
        "library": {module: bundled_names(module) for module in modules},
        "verdicts": {folder: verdicts(folder) for folder in ("proofs", "saved")},
        "priors": {path.name: prior(path.name) for path in sorted((FILES / "priors").iterdir())},
    }
    # One line for each entry of a section.
    sections = (
        f'"{title}": {{\n'
        + ",\n".join(f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in part.items())
        + "\n}"
        for title, part in release.items()
    )
    sys.stdout.write("{\n" + ",\n".join(sections) + "\n}\n")
