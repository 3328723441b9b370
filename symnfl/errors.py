"""The errors that a user is meant to see, in place of a traceback."""


class InputError(Exception):
    """Bad input. The message names the place and the cause; the command exits with status 2."""


class MissingExtra(InputError):
    def __init__(self, purpose: str, extra: str) -> None:
        super().__init__(purpose, extra)

    def __str__(self) -> str:
        purpose, extra = self.args
        return f'{purpose} needs the "{extra}" extra: in the symnfl folder, run pip install ".[{extra}]"'
