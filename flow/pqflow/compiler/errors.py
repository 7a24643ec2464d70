"""The compiler's one error."""

from pqflow.errors import FlowError


class CompileError(FlowError):
    """The source is outside the subset. The text reads "file:line: cause"."""


class UnsupportedError(Exception):
    """A cause raised by code that does not know the line; the caller that does reports it."""
