"""Running a self-checking C++ bench, against the kernel's C++ or against its RTL."""

import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pqflow import paths
from pqflow.build import bench_data, hardware, native
from pqflow.build.cache import cached
from pqflow.build.kernel import Bench, Kernel
from pqflow.compiler import Design
from pqflow.errors import BenchError
from pqplatform.forking import no_fork

DEFAULT_MAX_CYCLES = 50_000_000

_CALL_LINE = re.compile(r"cosim: call \d+ took (\d+) cycles(?: \((.*)\))?")

# Compiled after the kernel's source, in which a macro has renamed the top function. The second
# definition serves a top that is declared extern "C".
_STAND_IN = """\
#undef {top}
using PqTop = pqflow::Signature<decltype(&pq_original_top)>;
PqTop::Result {top}({parameters}) {{
  static pqflow::Cosimulation pq_rtl({{{arguments}}});
  return pq_rtl.call<PqTop::Result>({values});
}}
namespace pq_c {{
extern "C" PqTop::Result {top}({parameters}) {{ return ::{top}({values}); }}
}}
"""


class Call(NamedTuple):
    cycles: int
    kind: str  # its scalar arguments and its result, such as "logn=9, count=1, returns 0"


def run_csim(kernel: Kernel, bench: Bench, *, progress: bool = True) -> None:
    """Raises BenchError unless the bench's main returns 0."""
    objects = native.compile_objects(kernel, (*bench.sources, *kernel.sources), progress=progress)
    _run(native.link_program(objects), bench, f"C simulation of {kernel.top}", {})


def run_cosim(
    kernel: Kernel,
    bench: Bench,
    design: Design,
    *,
    stall_seed: int | None = None,
    max_cycles: int = DEFAULT_MAX_CYCLES,
    simulator: Path | None = None,
    environment: Mapping[str, str] | None = None,
    progress: bool = True,
) -> list[Call]:
    """As run_csim, with `design` in place of the top function. Returns the calls in order.

    `simulator` replaces the plain one, and `environment` sets its instruments in sim/cosim.hpp.
    """
    others = (source for source in kernel.sources if source != design.top_source)
    program = native.link_program(
        native.compile_objects(kernel, (*bench.sources, *others), progress=progress)
        | _stand_in(kernel, design, progress),
        simulator or hardware.simulator(kernel.top, design, progress=progress),
    )
    options = {"PQ_COSIM_MAX_CYCLES": str(max_cycles), **(environment or {})}
    if stall_seed is not None:
        options["PQ_COSIM_STALL_SEED"] = str(stall_seed)
    output = _run(program, bench, f"co-simulation of {kernel.top}", options)
    calls = [Call(int(cycles), kind) for cycles, kind in _CALL_LINE.findall(output)]
    if not calls:
        raise BenchError(f"{bench} never called {kernel.top}, so the RTL was not tested")
    return calls


@contextmanager
def working_folder(bench: Bench) -> Iterator[Path]:
    """With a copy of the bench's data. What a run writes in it or beside it is dropped."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "bench")
        folder.mkdir()
        bench_data.copy(bench.data, folder)
        yield folder


def _stand_in(kernel: Kernel, design: Design, progress: bool) -> dict[Path, Path]:
    """The objects of the top function's source, in which that function is a call of the RTL."""
    indices = range(len(design.arguments))
    text = _STAND_IN.format(
        top=kernel.top,
        parameters=", ".join(f"PqTop::Parameter<{i}> pq_{i}" for i in indices),
        values=", ".join(f"pq_{i}" for i in indices),
        arguments=", ".join(
            f'{{"{a.name}", {a.offset}, {a.depth or 0}}}' for a in design.arguments
        ),
    )

    home = design.top_source
    is_c = home.suffix == ".c"
    text = _c_prototype(design) + text if is_c else text

    def write(folder: Path) -> list[Path]:
        (folder / "rename.hpp").write_text(f"#define {kernel.top} pq_original_top\n")
        (folder / "stand_in.cpp").write_text(text)
        return []

    def build(source: Path, *headers: Path) -> Path:
        includes = (word for header in headers for word in ("-include", str(header)))
        # The kernel's own code comes along, but the top function's does not run.
        return native.compile_object(kernel, source, ["-O0", *includes], progress=progress)

    folder = cached("stand-in", [text], write)
    stand_in, cosim, rename = (
        folder / "stand_in.cpp",
        paths.SIM / "cosim.hpp",
        folder / "rename.hpp",
    )
    if is_c:
        return {build(stand_in, cosim): stand_in, build(home, rename): home}
    return {build(stand_in, cosim, rename, home): home}


def _c_prototype(design: Design) -> str:
    """C++ cannot read a C source, but C's calls need only the kinds and sizes of the values."""

    def scalar(bits: int, is_double: bool) -> str:
        return "double" if is_double else f"uint{max(bits, 8)}_t"

    parameters = ", ".join(
        f"{'' if a.written else 'const '}uint64_t *"
        if a.is_pointer
        else scalar(a.bits, a.is_double)
        for a in design.arguments
    )
    returns = design.returns
    result = scalar(returns.bits, returns.is_double) if returns else "void"
    return f"{result} pq_original_top({parameters});\n"


def _start(program: Path, folder: Path, options: Mapping[str, str]) -> subprocess.Popen[str]:
    with no_fork:  # as in tools.py
        return subprocess.Popen(
            [program],
            cwd=folder,
            env={**os.environ, **options},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )


def _run(program: Path, bench: Bench, description: str, options: Mapping[str, str]) -> str:
    """Show the program's output as it comes, and return it."""
    lines = []
    with working_folder(bench) as folder, _start(program, folder, options) as process:
        try:
            for line in process.stdout or ():
                print(line, end="", flush=True)
                lines.append(line)
        except BaseException:
            process.kill()
            raise
    status = process.returncode
    if status:
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        raise BenchError(f"{description} failed ({cause})")
    return "".join(lines)
