"""The package's public exception and warning. Bad input raises ValueError or TypeError instead."""

import inspect
import warnings
from collections.abc import Sequence


class AcceleratorError(RuntimeError):
    """A back end could not be opened, or an IP did not complete its work."""


class MissingIpError(AcceleratorError):
    """The overlay lacks the IP that an operation needs. `present` names those that it has."""

    def __init__(self, message: str, present: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.present = tuple(present)


class SimulatorWarning(UserWarning):
    """A secret key is on a simulator that "auto" chose."""


def warn_caller(message: str, category: type[Warning]) -> None:
    """Warn at the nearest line outside this package, however deep the call has gone."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").split(".")[0] in ("pqfpga", "contextlib"):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
