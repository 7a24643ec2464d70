"""Install the pinned hardware tools from conda-forge into a folder. Needs no root."""

import argparse
import asyncio
import os
import platform
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve

TOOLS = [
    "clang-19 19.1.7.*",
    "clang-tools 19.1.7.*",  # clang-format and clang-tidy
    "gxx 14.4.*",
    "libclang13 19.1.7.*",  # unpinned, it brings a second LLVM
    "make 4.4.*",
    "verilator 5.052.*",
    "yosys 0.69.*",
]


async def install_tools(prefix: Path) -> None:
    records = await solve(["conda-forge"], TOOLS, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=sys.stderr.isatty())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="the folder to install into")
    prefix = parser.parse_args().prefix.resolve()
    if platform.system() != "Linux":
        sys.exit(f"error: the tools are set up for Linux only, and this is {platform.system()}")
    try:
        asyncio.run(install_tools(prefix))
    except Exception as error:  # rattler's errors have no common base
        print(f"error: cannot install the tools from conda-forge: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    status = main()
    # rattler's threads can crash the interpreter while it shuts down, so skip the shutdown.
    sys.stderr.flush()
    os._exit(status)
