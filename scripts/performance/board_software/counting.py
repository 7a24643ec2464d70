"""Building one candidate, and counting its operations."""

import hashlib
import math
import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pqflow.build import tools
from pqflow.build.tools import Tool
from pqflow.reports.store import Report
from pqfpga.bench.workload import MESSAGE_BYTES

from ..emulator import PROCESSOR, CountError, Emulator
from . import packages
from .candidates import GUEST, RUST_FLAGS, Candidate

# Without fused multiply-adds, which could change Falcon's signatures.
C_FLAGS = ["-O3", f"-mcpu={PROCESSOR}", "-ffp-contract=off", "-DNDEBUG"]


class Samples(NamedTuple):
    keys: int
    signatures_per_key: int


def count(emulator: Emulator, candidate: Candidate, scheme: str, samples: Samples) -> Report:
    """An entry of the record. The guest fails unless each signature verifies."""
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch) / "guest"
        compiler, *target = _c_compiler(emulator, candidate)
        inputs = [GUEST / "main.c", *candidate.inputs(scheme)]
        Tool(Path(compiler)).run(*target, *C_FLAGS, *inputs, "-o", program)
        counted = emulator.count(program, *map(str, (*samples, MESSAGE_BYTES)))
    operations = by_operation(counted.regions, samples)
    if not candidate.keeps:
        del operations["prepare"]
    return {
        "scheme": scheme,
        "name": candidate.name,
        "package": str(candidate.package),
        **_built_with(emulator, candidate),
        "is_same_scheme": candidate.is_same_scheme,
        "keeps": candidate.keeps,
        "signatures_sha256": hashlib.sha256(counted.output).hexdigest(),
        "instructions": {name: _summary(counts) for name, counts in operations.items()},
    }


def _c_compiler(emulator: Emulator, candidate: Candidate) -> list[str]:
    """The program, and what aims it at the boards."""
    if candidate.compiler != "clang":
        return [str(emulator.cc.path)]
    return [
        str(tools.clang().path),
        f"--target={emulator.cc.run('-dumpmachine').strip()}",
        f"--sysroot={emulator.sysroot}",
        f"--gcc-install-dir={Path(emulator.cc.run('-print-libgcc-file-name').strip()).parent}",
        f"--ld-path={emulator.cc.run('-print-prog-name=ld').strip()}",
    ]


def _built_with(emulator: Emulator, candidate: Candidate) -> Report:
    if candidate.compiler == "rustc" and isinstance(candidate.package, packages.Crate):
        return {
            "compiler": packages.rust_compiler(),
            "flags": [*packages.rust_profile(), *RUST_FLAGS],
            "dependencies": candidate.package.dependencies(),
        }
    version = Tool(Path(_c_compiler(emulator, candidate)[0])).run("-dumpversion").strip()
    return {"compiler": f"{candidate.compiler} {version}", "flags": C_FLAGS}


def by_operation(regions: Sequence[int], samples: Samples) -> dict[str, list[int]]:
    """In the order of guest/main.c, less the empty region."""
    per_key = 2 + 2 * samples.signatures_per_key
    if len(regions) != 1 + samples.keys * per_key:
        raise CountError(f"the guest marked {len(regions)} regions, which does not fit {samples}")
    counts = [region - regions[0] for region in regions[1:]]
    keys = [counts[start : start + per_key] for start in range(0, len(counts), per_key)]
    return {
        "keygen": [key[0] for key in keys],
        "prepare": [key[1] for key in keys],
        "sign": [each for key in keys for each in key[2::2]],
        "verify": [each for key in keys for each in key[3::2]],
    }


def _summary(counts: Sequence[int]) -> Report:
    return {
        "mean": round(statistics.fmean(counts)),
        "standard_error": round(statistics.stdev(counts) / math.sqrt(len(counts))),
        "min": min(counts),
        "max": max(counts),
        "samples": len(counts),
    }
