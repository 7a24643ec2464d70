"""Loading a private copy of a shared library.

Two loads of one file would share its static arrays, and would both see later damage to the file.
"""

import ctypes
import itertools
import os
import tempfile
from pathlib import Path

from pqflow import paths
from pqflow.errors import DeviceError

# PyDLL keeps the interpreter's lock, so that no other thread forks in the middle of an unloading.
_libc = ctypes.PyDLL(None, use_errno=True)
_libc.dlclose.argtypes = [ctypes.c_void_p]
_MFD_CLOEXEC = 1

_serial_numbers = itertools.count(1)


def load_copy(library: Path) -> ctypes.CDLL:
    """Writes no file, unless the system refuses to run code from memory."""
    try:
        image = library.read_bytes()
        try:
            return _load_from_memory(image)
        except OSError:
            return _load_from_file(image)
    except OSError as error:
        raise DeviceError(
            f"cannot load a copy of {library}: {error}; "
            "set PQFLOW_BUILD_DIR to a folder where programs can be written and run"
        ) from error


def unload(library: ctypes.CDLL) -> None:
    _libc.dlclose(library._handle)


def _load_from_memory(image: bytes) -> ctypes.CDLL:
    # Not os.memfd_create, which a Python that was built for an old C library lacks.
    descriptor = _libc.memfd_create(b"pqflow", _MFD_CLOEXEC)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), "memfd_create failed")
    with os.fdopen(descriptor, "wb") as copy:
        copy.write(image)
        copy.flush()
        return ctypes.CDLL(_unused_name(descriptor))


def _unused_name(descriptor: int) -> str:
    """dlopen answers a name that it knows with the old library, and descriptors are used again.

    So each path spells a serial number, in steps that lead nowhere.
    """
    steps = "".join("./" if bit == "1" else "/" for bit in f"{next(_serial_numbers):b}")
    return f"/proc/self/fd/{steps}{descriptor}"


def _load_from_file(image: bytes) -> ctypes.CDLL:
    # Not in /tmp, which may forbid execution.
    suffix = f"-{next(_serial_numbers)}.so"
    with tempfile.NamedTemporaryFile(dir=paths.build_dir(), suffix=suffix) as copy:
        copy.write(image)
        copy.flush()
        return ctypes.CDLL(copy.name)
