"""The package's one exception. Bad input raises ValueError or TypeError instead."""


class AcceleratorError(RuntimeError):
    """A back end could not be opened, or an IP did not complete its work."""
