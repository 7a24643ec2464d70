"""Install the pinned hardware tools from conda-forge into a folder. Needs no root."""

import asyncio
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve

TOOLS = [
    "clang-19 19.1.7.*",
    "gxx 14.*",
    "make 4.*",
    "verilator 5.052.*",
    "yosys 0.69.*",
]


async def install_tools(prefix: Path) -> None:
    records = await solve(["conda-forge"], TOOLS, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(install_tools(Path(sys.argv[1]).resolve()))
