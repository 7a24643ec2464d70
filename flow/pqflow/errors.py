"""The errors that the flow reports. Each message is fit to show to a user as it stands."""


class FlowError(Exception):
    """Base of every error below."""


class MissingToolError(FlowError):
    """A program that the step needs is not installed."""


class BuildError(FlowError):
    """A compiler or a synthesis tool refused its input."""


class BenchError(FlowError):
    """A test bench ran and failed."""


class NoSuchCallError(FlowError):
    """A test bench passed, without making the call that was asked about."""

    @classmethod
    def of(cls, call: int, made: int) -> "NoSuchCallError":
        return cls(f"there is no call {call}: the bench makes {made}")


class DeviceError(FlowError):
    """A simulated device was misused, or failed while it ran."""
