"""The compiler's errors."""

from pqflow.errors import FlowError


class CompileError(FlowError):
    """The source is outside the subset. The text reads "file:line: cause"."""


class SourceError(CompileError):
    """The source is wrong in any flow, so Vitis is no way out."""


class UnsupportedError(Exception):
    """A cause raised by code that does not know the line; the caller that does reports it."""
