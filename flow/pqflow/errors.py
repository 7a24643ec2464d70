"""The errors that the flow reports. Each message is fit to show to a user as it stands."""


class FlowError(Exception):
    """Base of every error below."""


class MissingToolError(FlowError):
    """A program that the step needs is not installed."""


class BuildError(FlowError):
    """A compiler or a synthesis tool refused its input."""


class BenchError(FlowError):
    """A test bench ran and failed."""


class DeviceError(FlowError):
    """A simulated device was misused, or failed while it ran."""
