"""The provider, over the library as tests/library builds it: its board is the current folder."""

from pathlib import Path

from pqflow import paths
from tests.library.builds import DRIVER

SOURCE = paths.PROJECT / "host/openssl"
HERE = Path(__file__).parent
# Not the installed library's name, which another test may have loaded.
LIBRARY_NAME = "libpqfpga-under-test.so"


def build_module(build, folder, fault=None):
    """Against the OpenSSL in .tools, whichever one is to load it."""
    library, module = folder / LIBRARY_NAME, folder / "pqfpga.so"
    soname = f"-Wl,-z,now,-soname,{LIBRARY_NAME}"
    build.run("-shared", soname, *build.library_objects(), "-ldl", "-o", library)
    sources = {file.name: file for file in SOURCE.glob("*.c")}
    if fault:
        sources[fault.file] = folder / fault.file
        sources[fault.file].write_text(fault.applied_to((SOURCE / fault.file).read_text()))
    build.run(
        *("-shared", "-Wextra", '-DPQFPGA_VERSION="test"', f"-I{SOURCE}"),
        *(f"-I{paths.TOOLS / 'include'}", f"-Wl,-z,nodelete,-z,now,-rpath,{folder}"),
        *(*sources.values(), DRIVER / "pqfpga_shake.c", DRIVER / "pqfpga_secrets.c", library),
        *("-o", module),
    )
    return module


def build_program(build, name, release, folder, *flags):
    """`release` is the folder of an OpenSSL. Its libraries come before the compiler's own."""
    libraries = [release / "lib" / f"lib{part}.so" for part in ("ssl", "crypto")]
    build.run(
        *(f"-I{release / 'include'}", *flags, HERE / f"{name}.c", *libraries),
        *(f"-Wl,-z,now,-rpath,{release / 'lib'}", "-o", folder / name),
    )
    return folder / name
