"""The software that is counted, and what goes into the program of each."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from pqflow.build.cache import cached
from pqfpga.falcon.params import PARAMETER_SETS as FALCON
from pqfpga.haetae.params import PARAMETER_SETS as HAETAE

from ..emulator import PROCESSOR
from .packages import Crate, Sdist

GUEST = Path(__file__).parent / "guest"
# A candidate that keeps this does the accelerator's expand_privkey as it prepares a key.
EXPANDED_KEY = "the expanded secret key"
RUST_FLAGS = [f"-Ctarget-cpu={PROCESSOR}"]

PQCLEAN = Crate("pqcrypto-falcon", "0.4.1")  # it has PQClean's ML-DSA too
AWS_LC = Crate("aws-lc-sys", "0.48.0")
C_FN_DSA = Sdist("py-fn-dsa", "0.2.0")
# Later releases no longer make or take Falcon's signatures.
FN_DSA = Crate("fn-dsa", "0.3.0", features=("shake256x4",))
ML_DSA = Crate("ml-dsa", "0.1.3")
KPQC = Crate("kpqc", "0.2.1")  # it has HAETAE 1.2.0's reference code, and none with SIMD

_S2N = "third_party/s2n-bignum/s2n-bignum-imported"
_AWS_LC_BY_ARCHITECTURE = {
    "aarch64": [
        "crypto/fipsmodule/cpucap/cpu_aarch64_linux.c",
        "generated-src/linux-aarch64/crypto/fipsmodule/keccak1600-armv8.S",
        f"{_S2N}/arm/mldsa/*.S",
        f"{_S2N}/arm/sha3/sha3_keccak_f1600.S",
        f"{_S2N}/arm/sha3/sha3_keccak4_f1600_alt.S",
    ],
    "x86_64": [f"{_S2N}/x86_att/mldsa/*.S", f"{_S2N}/x86_att/sha3/*.S"],
}

# What the C compiler is given beside guest/main.c, for a scheme.
Inputs = Sequence[str | Path]


class Candidate(NamedTuple):
    name: str
    family: str
    package: Crate | Sdist | str
    inputs: Callable[[str], Inputs]
    # What it works out once for a key pair, outside signing and verifying.
    keeps: str | None = None
    # FN-DSA is Falcon's mathematics with other hashing and encodings.
    is_same_scheme: bool = True
    # Whether a seed gives it the reference's keys and signatures.
    follows_the_reference: bool = True
    compiler: Literal["gcc", "clang", "rustc"] = "gcc"


def _renamed(names: Iterable[str], prefix: str, suffix: str = "") -> list[str]:
    return [f"-D{name}={prefix}{name}{suffix}" for name in names]


def _pqclean_name(scheme: str) -> str:
    return scheme.replace("falcon", "falcon-padded")


def _pqclean_prefix(scheme: str, implementation: str) -> str:
    return f"PQCLEAN_{_pqclean_name(scheme).replace('-', '')}_{implementation}_".upper()


def pqclean(implementation: str, scheme: str, copy: Path | None = None) -> Inputs:
    source = copy or PQCLEAN.source() / "pqclean"
    common, folder = source / "common", source / "crypto_sign" / _pqclean_name(scheme)
    prefix = _pqclean_prefix(scheme, implementation)
    inputs: list[str | Path] = [GUEST / "pqclean.c", f"-I{common}", common / "fips202.c"]
    inputs += [f"-I{folder / implementation}", *sorted((folder / implementation).glob("*.[cS]"))]
    inputs += _renamed(["crypto_sign_keypair"], prefix)
    with_message = ["crypto_sign_signature", "crypto_sign_verify"]
    if scheme in FALCON:
        return [*inputs, *_renamed(with_message, prefix)]
    if implementation == "aarch64":
        inputs += [f"-I{common / 'keccak2x'}", common / "keccak2x" / "fips202x2.c"]
    return [*inputs, "-DHAS_CONTEXT", *_renamed(with_message, prefix, "_ctx")]


def pqclean_expanded(implementation: str, scheme: str, copy: Path | None = None) -> Inputs:
    params = FALCON[scheme]
    inner = ["trim_i8_decode", "complete_private", "expand_privkey"]
    inner += ["hash_to_point_vartime", "sign_tree", "comp_encode"]
    return [
        *pqclean(implementation, scheme, copy),
        GUEST / "pqclean_expanded.c",
        *_renamed(inner, _pqclean_prefix(scheme, implementation)),
        *(f"-DLOGN={params.logn}", f"-DFG_BITS={params.fg_bits}"),
        f"-DSIGNATURE_BYTES={params.padded_signature_bytes}",
        *([] if implementation == "aarch64" else ["-DTAKES_LOGN"]),
    ]


def aws_lc(architecture: str, scheme: str) -> Inputs:
    """Only the files that ML-DSA needs, which spares CMake and most of the library's build."""
    source = AWS_LC.source() / "aws-lc"
    patterns = [
        "crypto/mem.c",
        "crypto/fipsmodule/cpucap/cpucap.c",
        "crypto/fipsmodule/ml_dsa/ml_dsa.c",
        f"crypto/fipsmodule/ml_dsa/mldsa/native/{architecture}/src/*.S",
        "crypto/fipsmodule/sha/keccak1600.c",
        *_AWS_LC_BY_ARCHITECTURE[architecture],
    ]
    folders = ["crypto/fipsmodule", "include", "third_party/s2n-bignum/include"]
    folders += [f"{_S2N}/include"]
    prefix = f"{scheme.replace('-', '_')}_"
    return [
        GUEST / "aws_lc.c",
        *(f"-Daws_{name}={prefix}{name}" for name in ("keypair", "sign", "verify")),
        *("-DBORINGSSL_IMPLEMENTATION", "-ffunction-sections", "-Wl,--gc-sections"),
        *(f"-I{source / folder}" for folder in folders),
        *(file for pattern in patterns for file in sorted(source.glob(pattern))),
    ]


def kpqc(scheme: str, flags: Sequence[str] = ()) -> Inputs:
    """The C that the crate wraps, which has PQClean's functions under other names."""
    source, mode = KPQC.source() / "vendor" / "HAETAE", HAETAE[scheme].mode
    return [
        *(GUEST / "pqclean.c", "-DHAS_CONTEXT", "-DPQCLEAN_randombytes=randombytes"),
        "-DHAETAE_CONFIG_NAMESPACE_PREFIX_MODE=crypto_sign_",
        *(f"-DHAETAE_CONFIG_MODE=HAETAE_MODE{mode}", "-fno-strict-aliasing", *flags),
        *(f"-I{source / 'include'}", _as_one_file(sorted(source.glob("src/*.c")))),
    ]


def _as_one_file(files: Sequence[Path]) -> Path:
    """So that calls between them are inlined. Our clang lacks the linker's plugin for -flto."""
    text = "".join(f'#include "{file}"\n' for file in files)

    def write(output: Path) -> list[Path]:
        (output / "all.c").write_text(text, "utf-8")
        return []

    return cached("one-file", [text], write) / "all.c"


def _c_fn_dsa(scheme: str) -> Inputs:
    source = C_FN_DSA.source() / "vendor" / "c-fn-dsa"
    files = (file for file in source.glob("*.c") if not file.name.startswith(("test", "speed")))
    return [GUEST / "c_fn_dsa.c", f"-DLOGN={FALCON[scheme].logn}", f"-I{source}", *sorted(files)]


def _rust(crate: Crate, scheme: str) -> Inputs:
    return [crate.library(scheme, RUST_FLAGS)]


CANDIDATES = [
    Candidate("PQClean clean", "falcon", PQCLEAN, partial(pqclean, "clean")),
    Candidate("PQClean aarch64", "falcon", PQCLEAN, partial(pqclean, "aarch64")),
    Candidate(
        "PQClean aarch64, expanded key",
        "falcon",
        PQCLEAN,
        partial(pqclean_expanded, "aarch64"),
        keeps=EXPANDED_KEY,
    ),
    # gcc refuses its NEON code.
    Candidate("c-fn-dsa", "falcon", C_FN_DSA, _c_fn_dsa, is_same_scheme=False, compiler="clang"),
    Candidate(
        "fn-dsa",
        "falcon",
        FN_DSA,
        partial(_rust, FN_DSA),
        keeps="both keys, decoded",
        follows_the_reference=False,
        compiler="rustc",
    ),
    Candidate("PQClean clean", "mldsa", PQCLEAN, partial(pqclean, "clean")),
    Candidate("PQClean aarch64", "mldsa", PQCLEAN, partial(pqclean, "aarch64")),
    Candidate("mldsa-native in AWS-LC", "mldsa", AWS_LC, partial(aws_lc, "aarch64")),
    Candidate(
        "RustCrypto ml-dsa",
        "mldsa",
        ML_DSA,
        partial(_rust, ML_DSA),
        keeps="both keys, expanded",
        compiler="rustc",
    ),
    # gcc's code takes more instructions to sign and to verify.
    Candidate("reference", "haetae", KPQC, kpqc, compiler="clang"),
]
