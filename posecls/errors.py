"""The one exception that means "the user can fix this"."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """A file or setting cannot be used. The message names it and the cause."""


class UnknownExerciseError(InputError):
    """The name asked for is in no sample set: wrong usage, not a bad input."""


@contextmanager
def as_input_error() -> Iterator[None]:
    """Report the system's refusals, such as a lack of permission, in the same way."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = error.strerror or str(error)
        raise InputError(f"{error.filename}: {cause}" if error.filename else cause) from error
