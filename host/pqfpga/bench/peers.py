"""Software to compare with, and how it is timed."""

import platform
import re
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..errors import AcceleratorError

# Thousands of fast signatures, which steady the mean of a rejection loop to about 2 %.
_MIN_SECONDS = 0.5
_CLOCK_READINGS = 101

Calls = dict[str, Callable[[], object]]


@dataclass(frozen=True)
class Peer:
    implementation: str  # a short name for the code that is loaded
    description: str
    calls: Calls  # each runs one operation

    @classmethod
    def of(cls, implementation: str, code: str, calls: Calls) -> "Peer":
        """`code` says what the software is, and where it came from."""
        key = "an expanded key" if "expand_privkey" in calls else "a plain key"
        return cls(
            implementation, f"{code}, on one core of {processor()}; it signs from {key}", calls
        )

    def time(self, operation: str, count: int) -> list[float]:
        """Seconds of each of `count` runs or more: CPU time, which a busy machine inflates less."""
        if operation not in self.calls:
            return []
        call = self.calls[operation]
        call()  # fills the caches
        # Reading this clock is a system call, and a few percent of a fast verification.
        overhead = statistics.median(_seconds(lambda: None) for _ in range(_CLOCK_READINGS))
        samples: list[float] = []
        end = time.thread_time() + _MIN_SECONDS
        while len(samples) < count or time.thread_time() < end:
            samples.append(_seconds(call) - overhead)
        return samples


def signing_calls(
    sign: Callable[[bytes], bytes], verify: Callable[[bytes, bytes], bool], message: bytes
) -> Calls:
    """Sign and verify, once they agree. Fresh randomness makes each signature a new sample."""
    signature = sign(message)
    if not verify(message, signature) or verify(message + b"!", signature):
        raise AcceleratorError("the software peer misjudges its own signature, so it is not timed")
    if sign(message) == signature:
        raise AcceleratorError("the software peer repeats one signature, so its time is no mean")
    return {"sign": lambda: sign(message), "verify": lambda: verify(message, signature)}


def processor() -> str:
    model = re.search(r"^model name\s*: (.+)", cpu_information(), re.MULTILINE)
    return model[1] if model else platform.machine()


def cpu_information() -> str:
    path = Path("/proc/cpuinfo")
    return path.read_text() if path.is_file() else ""


def _seconds(call: Callable[[], object]) -> float:
    start = time.thread_time()
    call()
    return time.thread_time() - start
