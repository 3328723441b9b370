"""The process around the command: how it ends when it is interrupted, or its output cannot be written."""

import os
import sys

# As a shell reports a program that SIGINT or SIGPIPE has ended.
INTERRUPTED, PIPE_CLOSED = 130, 141


def run() -> None:
    try:
        try:
            from symnfl.cli.main import main
            from symnfl.limits import collect_garbage_less_often

            collect_garbage_less_often()
            main()
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except BaseException as error:
        # Libraries turn these into other errors, or into status 1, which means "refuted".
        cause: BaseException | None = error
        while cause and not isinstance(cause, KeyboardInterrupt | BrokenPipeError):
            cause = cause.__context__
        if cause:
            _leave(INTERRUPTED if isinstance(cause, KeyboardInterrupt) else PIPE_CLOSED)
        if isinstance(error, OSError):
            _leave(2, f"{error.filename or 'symnfl'}: {error.strerror or error}\n")
        raise


def _leave(status: int, message: str = "") -> None:
    try:
        os.write(2, os.fsencode(message))
    finally:
        # Python would try the buffered output again as it exits, and complain.
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        sys.exit(status)


if __name__ == "__main__":
    run()
