"""The one exception that means "the user can fix this"."""


class InputError(Exception):
    """A file or setting cannot be used. The message names it and the cause."""


def describe(error: Exception) -> str:
    """One line for a failure that is the file's or the system's, without Python's errno noise."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
