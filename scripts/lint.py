"""Lint one kind of source.

cpp       C and C++, with clang-format and clang-tidy
kernels   the tops in hls/*/top, against the rules for source that Vitis synthesises
tcl       Tcl, with tclint and tclfmt
verilog   the hand-written Verilog, with Verilator
"""

import argparse
import functools
import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import source_rules
from changes import changed_files
from pqflow import paths
from pqflow.build import tools, verilate
from pqflow.build.includes import with_headers
from pqflow.build.kernel import Kernel, project_kernel, project_tops
from pqflow.build.knobs import kernel_of
from pqflow.errors import FlowError
from pqplatform.overlay import shipped_overlays

Check = Callable[[], object]

CPP_SUFFIXES = (".c", ".cpp", ".h", ".hpp")
RULES_AND_TOOLS = (".clang-format", ".clang-tidy", "scripts/install_tools.py", "scripts/lint.py")
WARNINGS = ["-Wall", "-Wextra", "-Wno-unknown-pragmas", "-Wno-unused-label"]
# Any design has the ports that sim/model.cpp names, and this one needs no compiling.
SAMPLE_DESIGN = paths.PROJECT / "tests" / "flow" / "scripted_ip.v"
C_DRIVER = paths.PROJECT / "host" / "c"
C_LIBRARY = paths.PROJECT / "host" / "lib"
C_MOCKS = paths.PROJECT / "tests" / "c_driver" / "mocks"
CONTRACT_TESTS = paths.PROJECT / "tests" / "contract"
# Files that compile only once their test has laid them over a copy of the project, and lints that.
TOY_FAMILY = paths.PROJECT / "tests" / "new_family" / "toy"
HOST_COST = paths.PROJECT / "scripts" / "performance" / "host_cost"
TCLINT = paths.TOOLS / "extra" / "tclint" / "bin" / "tclint"


def find_files(*suffixes: str) -> list[Path]:
    names = ("flow", "hls", "host", "scripts", "tcl", "tests", "vivado")
    folders = (paths.PROJECT / name for name in names)
    return sorted(
        file for folder in folders for file in folder.rglob("*") if file.suffix in suffixes
    )


@functools.cache
def system_includes() -> list[str]:
    """The headers of our g++, which clang would not find on a computer that has no other."""
    sysroot = tools.cxx().run("-print-sysroot").strip()
    gcc = Path(tools.cxx().run("-print-libgcc-file-name").strip()).parent
    return [f"--sysroot={sysroot or '/'}", f"--gcc-install-dir={gcc}"]


def tidy_flags(source: Path, sample_model: Path) -> list[str]:
    kernel = ["-std=c++14", f"-I{paths.HLS}", f"-I{paths.INCLUDE}"]
    driver = [f"-I{C_DRIVER}", f"-I{C_MOCKS / 'standalone'}", "-DFALCON_VERIFY_BASE=0xA0020000u"]
    if CONTRACT_TESTS in source.parents:
        # A test's build names the family, and any will do here.
        ip = ["-DPQ_TOP=falcon_sign", '-DPQ_TOPS="falcon/tops.hpp"']
        family = ["-DFAMILY=mldsa", '-DHEADER="pqfpga_mldsa.h"']
        in_c = ["-std=gnu11", "-D_GNU_SOURCE", *driver, f"-I{C_LIBRARY}", *family]
        return in_c if source.suffix == ".c" else [*kernel, *ip]
    if C_LIBRARY in source.parents:
        return [*(C_LIBRARY / "compile.flags").read_text().split()[:2], *driver, f"-I{C_LIBRARY}"]
    if source.parent.name == "openssl":
        # The provider, and its tests' programs.
        openssl = [f"-isystem{paths.TOOLS / 'include'}", '-DPQFPGA_VERSION="0"']
        meter = [f"-I{HOST_COST / 'guest'}", f"-I{HOST_COST.parent / 'emulator'}"]
        return [*tidy_flags(C_LIBRARY / source.name, sample_model), *openssl, *meter]
    if HOST_COST in source.parents:
        marks = f"-I{HOST_COST.parent / 'emulator'}"
        return [*tidy_flags(C_LIBRARY / source.name, sample_model), marks]
    if source.suffix == ".c":
        # With the headers that `make install` gives to an application.
        own = ["-std=c99", *driver] if C_DRIVER in source.parents else ["-std=gnu99"]
        return [*own, f"-I{C_DRIVER}", f"-I{C_LIBRARY}"]
    if source == paths.SIM / "csim.cpp":
        return [*kernel, "-include", "falcon/tops.hpp", "-DPQ_TOP=falcon_verify"]
    verilator = verilate.include_dir()
    folders = (verilator, verilator / "vltstd", sample_model)
    if paths.SIM in source.parents or "verilated.h" in source.read_text():
        return ["-std=c++17", *(f"-isystem{folder}" for folder in folders)]
    return [*kernel, *driver, f"-I{C_MOCKS}", f"-I{source.parent / 'include'}"]


def cpp_checks(files: Sequence[Path], scratch: Path) -> list[Check]:
    formatter = tools.find("clang-format", purpose="linting")
    tidy = tools.find("clang-tidy", purpose="linting")
    tools.verilator().run(
        *verilate.VERILATOR_FLAGS, "--Mdir", scratch, "-y", paths.RTL, SAMPLE_DESIGN
    )
    checks: list[Check] = [
        functools.partial(formatter.run, "--dry-run", "--Werror", file) for file in files
    ]
    # Headers are checked where they are included. Only generated code includes cosim.hpp.
    for file in (file for file in files if TOY_FAMILY not in file.parents):
        if file.suffix in (".c", ".cpp") or file.name == "cosim.hpp":
            flags = [*WARNINGS, *system_includes(), *tidy_flags(file, scratch)]
            checks.append(functools.partial(tidy.run, "--quiet", file, "--", *flags))
    return checks


def check_kernel(kernel: Kernel) -> None:
    if found := source_rules.violations(kernel):
        raise FlowError(
            "\n".join([f"in {' '.join([kernel.top, *kernel.defines])}:", *map(str, found)])
        )


def changed_cpp(files: Sequence[Path]) -> list[Path]:
    """Those that changed or include one that did, and all if the rules or the tools did."""
    changed = changed_files()
    if changed is None or not set(changed).isdisjoint(RULES_AND_TOOLS):
        return list(files)
    wanted = {paths.PROJECT / name for name in changed}
    # A header that is gone is found by nobody, so its includers cannot be told.
    if any(file.suffix in CPP_SUFFIXES and not file.exists() for file in wanted):
        return list(files)
    folders = sorted({paths.PROJECT, paths.HLS, *(file.parent for file in files)})
    return [file for file in files if not wanted.isdisjoint(with_headers([file], folders))]


def kernel_checks(files: Sequence[Path]) -> list[Check]:
    kernels = [Kernel(file, file.stem, [paths.HLS]) for file in files]
    if not kernels:
        # A knob can bring in code that the default leaves out.
        tuned = [ip for overlay in shipped_overlays(None) for ip in overlay.ips if ip.knobs]
        kernels = [*map(project_kernel, project_tops()), *(kernel_of(ip) for ip in tuned)]
    return [functools.partial(check_kernel, kernel) for kernel in kernels]


def tcl_checks(files: Sequence[Path]) -> list[Check]:
    if not TCLINT.is_file():
        raise FlowError("tclint is not installed; `make lint-tcl` does that")
    linter, formatter = tools.Tool(TCLINT), tools.Tool(TCLINT.with_name("tclfmt"))
    return [
        functools.partial(linter.run, *files, cwd=paths.PROJECT),
        functools.partial(formatter.run, "--check", *files, cwd=paths.PROJECT),
    ]


def verilog_checks(files: Sequence[Path]) -> list[Check]:
    flags: list[str | Path] = ["--lint-only", "-Wall", "--default-language", "1364-2005"]
    return [functools.partial(tools.verilator().run, *flags, "-y", paths.RTL, f) for f in files]


def passes(check: Check) -> bool:
    try:
        check()
    except FlowError as error:
        print(error, flush=True)
        return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("language", choices=("cpp", "kernels", "tcl", "verilog"))
    parser.add_argument("files", nargs="*", type=Path, help="by default, all of the project's")
    parser.add_argument("--changed", action="store_true", help="of cpp, what CI's base lacks")
    options = parser.parse_args()
    files = [file.resolve() for file in options.files]
    with tempfile.TemporaryDirectory() as scratch:
        if options.language == "cpp":
            files = files or find_files(*CPP_SUFFIXES)
            checks = cpp_checks(changed_cpp(files) if options.changed else files, Path(scratch))
        elif options.language == "kernels":
            checks = kernel_checks(files)
        elif options.language == "tcl":
            checks = tcl_checks(files or find_files(".tcl"))
        else:
            checks = verilog_checks(files or sorted(paths.RTL.glob("*.v")))
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            results = list(pool.map(passes, checks))
    print(f"{options.language}: {sum(results)} of {len(results)} checks clean")
    sys.exit(0 if (results or options.changed) and all(results) else 1)


if __name__ == "__main__":
    try:
        main()
    except FlowError as error:
        sys.exit(f"error: {error}")
