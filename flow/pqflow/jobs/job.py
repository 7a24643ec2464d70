"""One piece of work, and what comes of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from pqflow.errors import FlowError
from pqflow.jobs import toolchain

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Job(Generic[Result]):
    name: str
    work: Callable[[], Result]  # it and its result must survive pickling


@dataclass(frozen=True)
class Failure:
    """The job raised an error, or its process was lost."""

    message: str


def perform(work: Callable[[], Result], expected: toolchain.Toolchain) -> Result | Failure:
    try:
        result = work()
    except (FlowError, OSError) as error:
        return Failure(str(error))
    # The flow reads its scripts and its library as it goes, and a job can take hours.
    toolchain.require(expected)
    return result
