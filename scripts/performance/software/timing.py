"""Building one candidate for this computer, and timing its operations."""

import statistics
import subprocess
import tempfile
from pathlib import Path

from pqflow.build import tools
from pqflow.build.tools import Tool
from pqflow.errors import BuildError
from pqfpga.bench.workload import MESSAGE_BYTES

from ..board_software import packages
from ..board_software.candidates import GUEST, Candidate
from ..board_software.counting import Samples, by_operation

C_FLAGS = ["-O3", "-march=native", "-ffp-contract=off", "-DNDEBUG"]
# The guest is seeded, so each run does the same work. A call's least time is the least disturbed.
RUNS = 5


def build(candidate: Candidate, scheme: str, program: Path) -> None:
    inputs = [GUEST / "main.c", *candidate.inputs(scheme)]
    _c_compiler(candidate).run(*C_FLAGS, "-DTIMED", *inputs, "-lm", "-o", program)


def built_with(candidate: Candidate) -> str:
    if candidate.compiler == "rustc":
        return packages.rust_compiler()
    return f"{candidate.compiler} {_c_compiler(candidate).run('-dumpversion').strip()}"


def mean_microseconds(candidate: Candidate, scheme: str, samples: Samples) -> dict[str, float]:
    """By the guest's operations. It fails unless each signature verifies."""
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch) / "guest"
        build(candidate, scheme, program)
        runs = [_nanoseconds(program, samples) for _ in range(RUNS)]
    least = [min(times) for times in zip(*runs, strict=True)]
    return {
        operation: round(statistics.fmean(times) / 1000, 1)
        for operation, times in by_operation(least, samples).items()
    }


def _c_compiler(candidate: Candidate) -> Tool:
    if candidate.compiler == "clang":
        return tools.clang()
    return tools.find("gcc", purpose="building the software to compare with")


def _nanoseconds(program: Path, samples: Samples) -> list[int]:
    command = [str(program), *map(str, (*samples, MESSAGE_BYTES))]
    done = subprocess.run(command, capture_output=True, check=False)
    lines = done.stderr.decode(errors="replace").splitlines()
    if done.returncode:
        complaints = " ".join(line for line in lines if not line.isdigit())
        raise BuildError(f"the software ended with status {done.returncode}: {complaints}")
    return list(map(int, lines))
