"""The software that is timed. Each is the fastest, or level with it, at some operation."""

from functools import partial
from pathlib import Path

from ..board_software import candidates as board
from ..board_software.candidates import (
    AWS_LC,
    EXPANDED_KEY,
    FN_DSA,
    KPQC,
    PQCLEAN,
    Candidate,
    Inputs,
)
from ..board_software.counting import Samples
from ..board_software.packages import Crate, rust_host

LIBCRUX = Crate("libcrux-ml-dsa", "0.0.13", ("std", "simd256", "mldsa44", "mldsa65", "mldsa87"))

# Falcon's keys retry, ML-DSA's signatures, and both of HAETAE's, so those means need many.
SAMPLES = {
    "falcon": Samples(keys=100, signatures_per_key=5),
    "mldsa": Samples(100, 30),
    "haetae": Samples(400, 2),
}


def _rust(crate: Crate, scheme: str) -> Inputs:
    return [crate.library(scheme, ["-Ctarget-cpu=native"], rust_host())]


def candidates(pqclean_copy: Path | None = None) -> list[Candidate]:
    """`pqclean_copy` is built in place of the pinned source."""
    pqclean = partial(
        Candidate,
        "PQClean avx2",
        package="a local copy" if pqclean_copy else PQCLEAN,
        compiler="clang",  # gcc's code is slower
    )
    return [
        pqclean(
            "falcon",
            inputs=partial(board.pqclean_expanded, "avx2", copy=pqclean_copy),
            keeps=EXPANDED_KEY,
        ),
        Candidate(
            "fn-dsa",
            "falcon",
            FN_DSA,
            partial(_rust, FN_DSA),
            keeps="both keys, decoded",
            compiler="rustc",
        ),
        pqclean("mldsa", inputs=partial(board.pqclean, "avx2", copy=pqclean_copy)),
        Candidate("mldsa-native", "mldsa", AWS_LC, partial(board.aws_lc, "x86_64")),
        Candidate("libcrux", "mldsa", LIBCRUX, partial(_rust, LIBCRUX), compiler="rustc"),
        Candidate("reference, clang", "haetae", KPQC, board.kpqc, compiler="clang"),
        Candidate("reference, gcc", "haetae", KPQC, partial(board.kpqc, flags=["-funroll-loops"])),
    ]
