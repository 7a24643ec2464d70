"""The package's one public exception. Bad input raises ValueError or TypeError instead."""

from collections.abc import Sequence


class AcceleratorError(RuntimeError):
    """A back end could not be opened, or an IP did not complete its work."""


class MissingIpError(AcceleratorError):
    """The overlay lacks the IP that an operation needs. `present` names those that it has."""

    def __init__(self, message: str, present: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.present = tuple(present)
