"""Install pinned programs from conda-forge into a folder. Needs no root.

Without a name this installs the hardware tools. With one it installs an environment that only lint
or the longer tests need into the folder's extra/NAME, unless that is there already.
"""

import argparse
import asyncio
import fcntl
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rattler import Subdir, VirtualPackage, install, solve

TOOLS = [
    "clang-19 19.1.7.*",
    "clang-tools 19.1.7.*",  # clang-format and clang-tidy
    "gxx 14.4.*",
    "libclang13 19.1.7.*",  # unpinned, it brings a second LLVM
    "lz4-c 1.10.*",  # with zlib, for the writer of waveforms
    "make 4.4.*",
    "openssl >=3.5",  # the tests' second peer for ML-DSA's key files
    "pkg-config 0.29.*",  # for the tests of `make install`
    "tk 8.6.*",  # tclsh
    "verilator 5.052.*",
    "yosys 0.69.*",
    "zlib 1.3.*",
]


class Environment(NamedTuple):
    conda: Sequence[str]
    pip: Sequence[str] = ()


class EmulatedEnvironment(Environment):
    """Programs for the boards' processor, which run on the C library of the environment aarch64."""


# The package's, but for numpy.
DEPENDENCIES = (
    *("charset-normalizer", "click", "cryptography", "platformdirs", "pyasn1"),
    *("pyasn1-modules", "tabulate", "tomli", "tqdm"),
)


def pynq_environment(*pins: str) -> Environment:
    # PYNQ imports pkg_resources and pycparser.plyparser, which later releases have dropped.
    old = ["setuptools==69.5.1", "pycparser==2.23"]
    return Environment(["python 3.10.*", "pip"], [*pins, *old, *DEPENDENCIES, "pytest"])


LATER_PYNQ_NEEDS = ("pynqmetadata==0.2.0", "pynqutils==0.1.3", "numpy==1.26.4")

EXTRA = {
    # The boards' processor.
    "aarch64": Environment(["gxx_impl_linux-aarch64 14.3.*", "qemu-execve-aarch64 10.2.*"]),
    # The boards' releases of Python, numpy and pip.
    "aarch64-python": EmulatedEnvironment(
        ["python 3.10.*"], ["numpy==1.21.5", "pip==22.0.2", *DEPENDENCIES]
    ),
    # The nearest to the clang 7 that Vitis synthesises with. g++ lends its library's headers.
    "clang-8": Environment(["clangxx 8.0.0.*", "gxx 9.5.*"]),
    # The device tree compiler, with fdtoverlay and fdtget.
    "dtc": Environment(["dtc 1.7.*"]),
    # The second simulator of docs/exporting.md.
    "iverilog": Environment(["iverilog 13.*"]),
    # With which docs/openssl.md fetches an OpenSSL for a board.
    "micromamba": Environment(["micromamba 2.*"]),
    # What a fresh Kria-PYNQ may be left with.
    "numpy-2": Environment(["python 3.10.*", "pip"], ["numpy==2.2.6"]),
    # The two releases that the provider serves.
    "openssl-3.5": Environment(["openssl 3.5.*"]),
    "openssl-4.0": Environment(["openssl 4.0.*"]),
    # The oldest that we serve. A clone builds its binding against these headers.
    "python-3.10": Environment(["python 3.10.*", "pip"]),
    "python-3.13": Environment(["python 3.13.*", "pip"]),
    "python-3.15": Environment(["python 3.15.*", "pip"]),
    # PYNQ as Kria-PYNQ installs it, on the boards' Python and oldest numpy; then later releases.
    "pynq": pynq_environment(
        "pynq==3.0.1",
        "pynqmetadata==0.1.2",
        "pynqutils==0.1.1",
        "pydantic==1.9.1",
        "ipython",
        "numpy==1.21.5",
    ),
    "pynq-3.1": pynq_environment("pynq==3.1.2", *LATER_PYNQ_NEEDS),
    "pynq-4.0": pynq_environment("pynq==4.0.0", *LATER_PYNQ_NEEDS),
    # Cargo fetches the software that the board's processor is measured with, and some is in Rust.
    "rust": Environment(["rust 1.94.0.*", "rust-std-aarch64-unknown-linux-gnu 1.94.0.*"]),
    # clang with the runtimes of its sanitizers and of libFuzzer.
    "sanitizers": Environment(["clangxx 19.1.7.*", "compiler-rt 19.1.7.*", "gxx 14.4.*"]),
    # Apart, because it and mypy need different versions of one package.
    "tclint": Environment(["python 3.13.*", "pip"], ["tclint==0.9.0"]),
    "valgrind": Environment(["valgrind 3.27.*"]),
}


async def install_conda(specs: Sequence[str], prefix: Path, target: Subdir | None = None) -> None:
    """For another processor, the packages are those that this system's C library would take."""
    platforms = [target, Subdir("noarch")] if target else None
    system = VirtualPackage.detect()
    records = await solve(["conda-forge"], specs, platforms=platforms, virtual_packages=system)
    await install(records, prefix, platform=target, show_progress=sys.stderr.isatty())


def install_native(environment: Environment, prefix: Path) -> None:
    asyncio.run(install_conda(environment.conda, prefix))
    if environment.pip:
        pip_install(prefix / "bin/python", *environment.pip)


def install_emulated(environment: Environment, prefix: Path) -> None:
    """Its Python runs only under the emulator, so the same release for this processor runs pip."""
    twin = prefix.with_name("python-3.10")
    install_extra(EXTRA[twin.name], twin)
    asyncio.run(install_conda(environment.conda, prefix, Subdir("linux-aarch64")))
    tags = [f"--platform=manylinux{glibc}_aarch64" for glibc in ("2014", "_2_28")]
    pip_install(
        twin / "bin/python",
        *(*tags, "--only-binary=:all:"),
        f"--target={prefix / 'lib/python3.10/site-packages'}",
        *environment.pip,
    )


def pip_install(python: Path, *arguments: str) -> None:
    pip = [str(python), "-I", "-m", "pip", "install", "--quiet", "--root-user-action=ignore"]
    subprocess.run([*pip, *arguments], check=True)


def install_extra(environment: Environment, prefix: Path) -> None:
    """Install once, however many tests ask at a time. The stamp comes last, in case of a kill."""
    prefix.parent.mkdir(parents=True, exist_ok=True)
    stamp = prefix / "installed.stamp"
    with (prefix.parent / f"{prefix.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if stamp.is_file() and stamp.read_text() == repr(environment):
            return
        shutil.rmtree(prefix, ignore_errors=True)
        is_emulated = isinstance(environment, EmulatedEnvironment)
        (install_emulated if is_emulated else install_native)(environment, prefix)
        stamp.write_text(repr(environment))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="the folder to install into")
    parser.add_argument("name", nargs="?", choices=EXTRA, help="an extra environment")
    options = parser.parse_args()
    prefix = options.prefix.resolve()
    if platform.system() != "Linux":
        sys.exit(f"error: the tools are set up for Linux only, and this is {platform.system()}")
    try:
        if options.name:
            install_extra(EXTRA[options.name], prefix / "extra" / options.name)
        else:
            asyncio.run(install_conda(TOOLS, prefix))
    except Exception as error:  # rattler's errors have no common base
        print(f"error: cannot install {options.name or 'the tools'}: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    status = main()
    # rattler's threads can crash the interpreter while it shuts down, so skip the shutdown.
    sys.stderr.flush()
    os._exit(status)
