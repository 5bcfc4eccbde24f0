"""What can be raised. Trouble within a turn is not raised: the response carries it as `error_code`."""


class NeedleError(Exception):
    """The base of every exception here."""


class SchemaError(NeedleError, ValueError):
    """A tool cannot be declared. The message names the tool, the path in its schema and the cause."""


class ModelError(NeedleError, ValueError):
    """A model file is truncated, corrupt, of another version, or no model of this project."""


class FileError(NeedleError, OSError):
    """A file cannot be opened or written."""


class UsageError(NeedleError, ValueError):
    """An option is out of range, or a call is out of order."""


class ClosedError(UsageError):
    """The agent has been closed."""


class OutOfMemoryError(NeedleError, MemoryError):
    """The core could not allocate what it needs."""


class LibraryError(NeedleError, OSError):
    """The native library cannot be found, built or loaded."""


class SuiteError(NeedleError, ValueError):
    """A suite or tools file is malformed. The message starts with the file and the line."""

    def __init__(self, path: object, line: int, cause: str) -> None:
        super().__init__(path, line, cause)
        self.line, self.cause = line, cause

    def __str__(self) -> str:
        return "{}:{}: {}".format(*self.args)


class ExtractionError(NeedleError):
    """`extract` could not read the passage, which is not the same as finding no record in it."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message, code)
        self.code = code

    def __str__(self) -> str:
        return f"{self.code}: {self.args[0]}"


class UncalibratedWarning(UserWarning):
    """The weights have no calibration, so responses have no `confidence`."""
