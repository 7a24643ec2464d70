"""We found no published hardware for HAWK, and no software that installs from a package."""

from ..baselines import Published, QuotedSoftware
from ..runtime.scheme import KEYGEN, SIGN, VERIFY
from .params import PARAMETER_SETS


def _reference(code: str, *times: tuple[int, int, int]) -> QuotedSoftware:
    """`times` has the microseconds of the three operations, for each scheme."""
    source = (
        f"the designers' code of version 1.0 {code}, built by gcc 12, on one thread of a busy "
        "virtual machine with an AMD EPYC (Zen 3, 2.4 GHz); it starts from the encoded keys, and "
        "was not timed with the others"
    )
    by_scheme = {
        scheme: dict(zip((KEYGEN, SIGN, VERIFY), each, strict=True))
        for scheme, each in zip(PARAMETER_SETS, times, strict=True)
    }
    return QuotedSoftware(f"reference {code}", source, by_scheme)


PUBLISHED = Published(
    quoted=[
        _reference("with AVX2", (520, 14, 13), (2_400, 22, 27), (13_500, 49, 58)),
        _reference("in plain C", (1_100, 56, 45), (4_100, 100, 95), (21_000, 230, 210)),
    ]
)
