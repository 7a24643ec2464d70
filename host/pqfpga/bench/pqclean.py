"""A signature scheme of PQClean, compiled from a copy of its source, for timing alone."""

import ctypes
import platform
from collections.abc import Mapping, Sequence
from pathlib import Path

from pqplatform.forking import no_fork

from ..errors import AcceleratorError
from .peers import cpu_information

Buffer = ctypes.Array[ctypes.c_char]

_KINDS = {"avx2": "AVX2", "aarch64": "NEON", "clean": "portable, far slower than AVX2 or NEON"}
# The bit instructions speed up Keccak.
_AVX2_FEATURES = {"avx2": "-mavx2", "bmi1": "-mbmi", "bmi2": "-mbmi2", "popcnt": "-mpopcnt"}


def describe(implementation: str, origin: str) -> str:
    kind = _KINDS.get(implementation, "of a kind that is not known here")
    return f"PQClean {implementation} ({kind}), {origin}"


def sized(data: bytes | Buffer) -> tuple[bytes | Buffer, ctypes.c_size_t]:
    return data, ctypes.c_size_t(len(data))


class Library:
    """The fastest implementation in crypto_sign/`name` that this processor runs.

    `needs` gives the files of common/ that an implementation links, beyond SHAKE and randomness.
    """

    def __init__(
        self, source: Path, name: str, needs: Mapping[str, Sequence[str]] | None = None
    ) -> None:
        source = source.resolve()
        folder = _fastest(source / "crypto_sign" / name)
        shared = ["fips202.c", "randombytes.c", *(needs or {}).get(folder.name, ())]
        # Only now, since it brings the flow with it.
        with no_fork:
            from .peer_build import build_library

        flags = list(_AVX2_FEATURES.values()) if folder.name == "avx2" else []
        library, compiler = build_library(folder, source / "common", shared, flags)
        self.symbols = ctypes.CDLL(str(library))
        self.implementation = folder.name
        self.description = describe(folder.name, f"built by {compiler}")
        self._prefix = f"PQCLEAN_{name.replace('-', '')}_{folder.name}_".upper()

    def call(self, name: str, *arguments: object) -> int:
        """One of the scheme's functions, by its name without the prefix."""
        try:
            function = getattr(self.symbols, self._prefix + name)
        except AttributeError:
            raise ValueError(f"this copy of PQClean has no function {self._prefix}{name}") from None
        return int(function(*arguments))

    def keygen(self, public_key: Buffer, secret_key: Buffer) -> None:
        if self.call("crypto_sign_keypair", public_key, secret_key):
            raise AcceleratorError("the software peer made no key")


def _fastest(scheme_folder: Path) -> Path:
    runs_here = {
        "avx2": set(_AVX2_FEATURES) <= set(cpu_information().split()),
        "aarch64": platform.machine() in ("aarch64", "arm64"),
        "clean": True,
    }
    for name, runs in runs_here.items():
        if runs and (scheme_folder / name / "api.h").is_file():
            return scheme_folder / name
    raise ValueError(f"this is not PQClean's source, or it lacks the scheme: no {scheme_folder}")
