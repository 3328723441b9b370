"""The notation that `abbreviations.nfl` defines."""

from symnfl.frontend.context import Context
from symnfl.frontend.names import DefinitionName
from symnfl.logic.terms import Term, make
from symnfl.logic.types import Type


def abbreviation(context: Context, name: str, *arguments: Term, types: tuple[Type, ...] = ()) -> Term:
    """It is found whatever the file declares."""
    definition = context.module.abbreviations[name]
    assert isinstance(definition, DefinitionName)
    function = definition.at(types)
    if not arguments:
        return function
    return make("apply", function, make("tuple", *arguments) if arguments[1:] else arguments[0])
