"""The prompt of `symnfl explore`."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from symnfl.budget import Undecided
from symnfl.counterexamples.explanation import fallback_note
from symnfl.counterexamples.shown_values import shown
from symnfl.errors import InputError
from symnfl.explorer.calculator import value_within
from symnfl.explorer.exploration import Findings
from symnfl.explorer.explorer import Explorer
from symnfl.explorer.frames import Narrowing, parse_assignments
from symnfl.explorer.results import Absence
from symnfl.logic.declarations import Statement
from symnfl.logic.vocabulary import BUILTIN_USAGE
from symnfl.present.blocks import Line, Table
from symnfl.present.progress import searching
from symnfl.present.terminal import say
from symnfl.present.views import counterexamples
from symnfl.present.views.explorations import titled
from symnfl.registry.cache import cache_folder
from symnfl.registry.lookup import parse_sizes

COMMANDS = {
    "next": ("", "another counterexample"),
    "back": ("", "the one before, with the conditions that it had"),
    "show": ("", "this one again"),
    "where": ("EXPR", "only those that satisfy it too; alone, drop the conditions"),
    "size": ("Z=4", "only at this size; alone, any size"),
    "with": ("NAME=EXPR", "your own value for a parameter; alone, drop them"),
    "save": ("FILE", "write this one as a .nfl file; --force replaces a file"),
    "plot": ("FILE", "draw this one as a .png or .svg picture"),
    "help": ("", "this list"),
    "quit": ("", "leave; so does Ctrl-D"),
}


class Repl:
    """The counterexamples seen so far, each with the explorer that found it."""

    def __init__(self, explorer: Explorer) -> None:
        self._visited = [(explorer, position) for position in range(len(explorer.found))]

    @property
    def _explorer(self) -> Explorer:
        return self._visited[-1][0]

    def answer(self, line: str) -> bool:
        """Whether to go on."""
        self._explorer.session.restart_clock()
        try:
            return self._execute(line.strip())
        except InputError as error:
            say(Line((str(error), "red")))
        except Undecided as error:
            say(Line((f"unknown: {error}", "yellow")))
        except KeyboardInterrupt:
            say(Line("Stopped."))
        return True

    def _execute(self, line: str) -> bool:
        command, rest = (*line.split(maxsplit=1), "", "")[:2]
        narrowing = replace(self._explorer.narrowing, objective=None)
        match command, rest:
            case "", _:
                pass
            case "quit" | "exit", "":
                return False
            case "help" | "?", "":
                rows = [(f"{name} {usage}", text) for name, (usage, text) in COMMANDS.items()]
                say([Table([*rows, ("EXPR", "its value here; put a name like `size` in brackets")])])
            case "next", "":
                self._advance(self._explorer, self._visited[-1][1] + 1)
            case "back", "" if len(self._visited) == 1:
                say(Line("This is the first counterexample."))
            case "back" | "show", "":
                del self._visited[len(self._visited) - (command == "back") :]
                self._show()
            case "where", _:
                self._narrow(replace(narrowing, where=(*narrowing.where, rest) if rest else ()))
            case "size", _:
                sizes = {**narrowing.sizes, **parse_sizes([rest], "size")} if rest else {}
                self._narrow(replace(narrowing, sizes=sizes))
            case "with", _:
                values = {**narrowing.values, **parse_assignments([rest])} if rest else {}
                self._narrow(replace(narrowing, values=values))
            case "save" | "plot", _:
                self._write(command, rest)
            case _:
                self._evaluate(line)
        return True

    def _show(self) -> None:
        explorer, position = self._visited[-1]
        heading = f"{explorer.statement.name}: counterexample {position + 1}"
        conditions = f" where {'; '.join(explorer.narrowing.where)}" if explorer.narrowing.where else ""
        say(*titled(heading + conditions, explorer.found[position]))

    def _advance(self, explorer: Explorer, position: int) -> None:
        if position == len(explorer.found):
            with searching():
                result = explorer.next()
            if isinstance(result, Absence):
                findings = Findings(explorer.module, explorer.statement, tuple(explorer.found), result)
                tried = titled("Your values", result.tried) if result.tried else ()
                say(Line(findings.shortfall), *tried, Line(("Nothing has changed.", "dim")))
                return
        self._visited.append((explorer, position))
        self._show()

    def _narrow(self, narrowing: Narrowing) -> None:
        old = self._explorer
        self._advance(Explorer(old.module, old.statement, narrowing, old.session), 0)

    def _write(self, command: str, rest: str) -> None:
        name, forced = re.subn(r"^--force\s+|\s+--force$", "", rest)
        if not name or name == "--force":
            raise InputError(f"{command} needs a file's name")
        explorer, position = self._visited[-1]
        path = Path(os.path.expanduser(name[1:-1] if name[0] == name[-1] in "'\"" else name))
        findings = Findings(explorer.module, explorer.statement, (explorer.found[position],))
        (findings.save if command == "save" else findings.plot)(path, bool(forced))
        say(Line(f"Wrote {path}"))

    def _evaluate(self, text: str) -> None:
        explorer, position = self._visited[-1]
        instance = explorer.found[position].instance
        value, type_, fallbacks = value_within(
            text, explorer.module, explorer.statement, instance, explorer.session
        )
        layout = shown(text if text.isidentifier() else "it", value, type_)
        say(*counterexamples.value(layout) if layout.rows else [Line(layout.value, layout.row.about)])
        say(*(Line((fallback_note(rule), "yellow")) for rule in fallbacks))


class _Names(Completer):
    def __init__(self, explorer: Explorer) -> None:
        statement, modules = explorer.statement, (explorer.module, *explorer.module.imports)
        declared = (name for m in modules for name, it in m.names.items() if not isinstance(it, Statement))
        own = [
            *(p.name for p in statement.parameters),
            *dict(statement.lets),
            *map(str, statement.type_parameters),
        ]
        self._names = list(dict.fromkeys([*own, *sorted(declared), *sorted(BUILTIN_USAGE)]))

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        before = document.text_before_cursor.lstrip()
        if file := re.fullmatch(r"(?:save|plot)\s+(.*)", before):
            yield from PathCompleter(expanduser=True).get_completions(Document(file[1]), complete_event)
            return
        word = re.split(r"\W", before)[-1]
        names = [*COMMANDS, *self._names] if word == before else self._names
        yield from (Completion(name, -len(word)) for name in names if name.startswith(word))


def _history() -> History:
    with suppress(OSError):
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        file = cache_folder() / "explore-history"
        with file.open("ab"):
            return FileHistory(file)
    return InMemoryHistory()


def run_prompt(explorer: Explorer) -> None:
    repl = Repl(explorer)
    session: PromptSession[str] = PromptSession(
        "explore> ", history=_history(), completer=_Names(explorer), complete_while_typing=False
    )
    say(Line(), Line((f"Type an expression, or: {', '.join(COMMANDS)}.", "dim")))
    while True:
        try:
            if not repl.answer(session.prompt()):
                return
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
