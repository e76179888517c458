"""The exception that means "the user can fix this", and the warning for what was passed over."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """A file or setting cannot be used. The message names it and the cause.

    A message names an argument as `fps=RATE`, in backquotes, and the command line shows that as its own option.
    """


class UnknownExerciseError(InputError):
    """The name asked for is in no sample set: wrong usage, not a bad input."""


class InputWarning(UserWarning):
    """A file in a folder was passed over, and the work went on without it."""


def warn_skipped(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)


@contextmanager
def as_input_error() -> Iterator[None]:
    """Report the system's refusals, such as a lack of permission, as an `InputError`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = error.strerror or str(error)
        raise InputError(f"{error.filename}: {cause}" if error.filename else cause) from error
