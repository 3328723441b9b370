"""Text to a surface syntax tree.

This loop runs Lark's tables itself: a word is then a keyword only where the grammar can take it, and a
run that finds the tables on disk does not import Lark.
"""

from typing import Any

from symnfl import limits
from symnfl.frontend import syntax
from symnfl.frontend.diagnostics import Source, Span
from symnfl.frontend.syntax_errors import syntax_error
from symnfl.frontend.tables import Rule, Tables, tables
from symnfl.frontend.tokens import DEDENT, END, INDENT, NEWLINE, normalised, tokenize
from symnfl.frontend.tree_builder import TreeBuilder


def parse_file(source: Source) -> syntax.File:
    tree: syntax.File = _parse(source, "file")
    return tree


def parse_lone_expression(source: Source) -> syntax.Expression:
    tree: syntax.Expression = _parse(source, "lone_expression")
    return tree


def parse_declaration(text: str) -> syntax.Declaration:
    """The tree of a `Statement.text` or a `DefinitionEntry.text`."""
    source = Source("<declaration>", "<declaration>", normalised(text))
    declarations = parse_file(source).declarations
    if len(declarations) != 1:
        raise source.error(Span(0, 0), "expected one declaration")
    return declarations[0]


def _parse(source: Source, goal: str) -> Any:
    limits.make_room_for_deep_terms()
    table, builder = tables(), TreeBuilder(source)
    actions, rules, last_state = table.actions, table.rules, table.ends[goal]
    tokens = tokenize(source, layout=goal == "file")
    states = [table.starts[goal]]
    # Beside each state but the first: what was read, where it starts, and how deeply it nests.
    values: list[Any] = []
    starts: list[int] = []
    depths: list[int] = []
    end = 0
    for position, token in enumerate(tokens):
        is_keyword = token.kind == "NAME" and token.text in actions[states[-1]] and token.text.islower()
        kind = token.text if is_keyword else token.kind
        before = states.copy()
        while (action := actions[states[-1]].get(kind)) is not None and action < 0:
            rule = rules[~action]
            if rule.length == 1 and not rule.alias and rule.name[1] != "_":
                states[-1] = actions[states[-2]][rule.name]
            else:
                first = len(values) - rule.length
                start = starts[first] if rule.length else token.start
                depth = max(depths[first:], default=0)
                value = _children(rule, values[first:])
                if rule.alias:
                    value = getattr(builder, rule.alias)(*value)
                    if isinstance(value, syntax.Node):
                        value.start, value.end = start, end
                        depth += isinstance(value, syntax.Expression) and rule.alias != "group"
                        if depth > limits.NESTING:
                            raise _too_deep(source, Span(start, end))
                elif rule.name[1] != "_":
                    [value] = value
                del states[first + 1 :]
                states.append(actions[states[-1]][rule.name])
                values[first:], starts[first:], depths[first:] = [value], [start], [depth]
            if kind == END and states[-1] == last_state:
                return values[0]
        if action is None:
            raise syntax_error(source, tokens, position, _acceptable(table, before))
        states.append(action)
        values.append(token)
        starts.append(token.start)
        depths.append(0)
        if len(states) > 10 * limits.NESTING:
            raise _too_deep(source, Span(token.start, token.end))
        if kind not in (NEWLINE, INDENT, DEDENT):
            end = token.end
    raise AssertionError("the last token is END")


def _too_deep(source: Source, at: Span) -> Exception:
    hint = "each operator in a chain counts: use `sum`, `all` or a table, or bracket it in shorter parts"
    return source.error(at, f"this expression is nested more than {limits.NESTING} deep", hint)


def _children(rule: Rule, parts: list[Any]) -> list[Any]:
    children: list[Any] = []
    for i in rule.kept:
        if i not in rule.spliced:
            children.append(parts[i])
        elif children:
            children += parts[i]
        else:
            children = parts[i]  # taken over, so that a long list grows in linear time
    return children


def _acceptable(table: Tables, states: list[int]) -> set[str]:
    """The tokens that could have come next. A state's own row holds more, since LALR merges states."""

    def accepts(kind: str) -> bool:
        stack = states.copy()
        while (action := table.actions[stack[-1]].get(kind)) is not None and action < 0:
            rule = table.rules[~action]
            del stack[len(stack) - rule.length :]
            stack.append(table.actions[stack[-1]][rule.name])
            if stack[-1] in table.ends.values():
                return kind == END
        return action is not None

    terminals = (kind for kind in table.actions[states[-1]] if not (kind[0] == "<" and kind[-1] == ">"))
    return set(filter(accepts, terminals))
