"""The calls of an exported bench, as a program beside the IP's C++ bench makes them.

hls/bench/exported_call.hpp says what that program prints. What the words mean is its own affair.
"""

import json
from dataclasses import dataclass
from pathlib import Path

from pqflow import paths
from pqflow.build import native, tools
from pqflow.build.kernel import Kernel
from pqflow.errors import BenchError, BuildError


@dataclass(frozen=True)
class Buffer:
    before: list[int]
    after: list[int] | None = None  # None if the IP only reads it


@dataclass(frozen=True)
class Call:
    name: str
    arguments: list[int | Buffer]
    returned: int


def program_of(kernel: Kernel) -> Path | None:
    """hls/NAME/tb/exported/TOP.cpp. Never a user's bench, which may hold keys that matter."""
    source = kernel.source.parent.parent / "tb" / "exported" / f"{kernel.top}.cpp"
    return source if source.is_relative_to(paths.HLS.resolve()) and source.is_file() else None


def record(kernel: Kernel, program: Path) -> list[Call]:
    """Runs it on the kernel's C++, with the kernel's knobs."""
    objects = [native.compile_object(kernel, s, progress=True) for s in (program, *kernel.sources)]
    executable = tools.Tool(native.link(objects))
    try:
        calls = [_call(line) for line in executable.run().splitlines()]
    except BuildError as error:
        raise BenchError(
            f"C simulation of {program} failed, so nothing is exported: {error}"
        ) from error
    except (ValueError, KeyError, TypeError) as error:
        raise BenchError(f"{program} printed a line that is not a call: {error}") from error
    if not calls:
        raise BenchError(f"{program} made no call, so its bench would test nothing")
    return calls


def _call(line: str) -> Call:
    call = json.loads(line)
    arguments = [a if isinstance(a, int) else Buffer(**a) for a in call["arguments"]]
    return Call(call["name"], arguments, call["returned"])
