"""What HAETAE's key generation may show and keep, and the faults that tests plant in it."""

from tests.support.planted import Change
from tests.support.profile import Leftovers, Secrecy, Timing

# They carry rho, and the a and G that it gives.
UNIFORM_STREAMS = {"rho", "groups", "pairs", "a", "g"}

SECRECY = Secrecy(
    Timing.SHOWS_REJECTIONS,
    secret_addresses=[],
    public_streams=UNIFORM_STREAMS,
    public_cores=1,  # for a and G
    secret_jump=Change(
        "haetae/keygen/score.hpp", "verdicts.write(declassified(", "verdicts.write(("
    ),
    missing_wipe=Change("haetae/keygen/records.hpp", "s2[i % (2 * SECRET_ROOM)] = 0;", ""),
)

LEFTOVERS = Leftovers(
    variables=[r"haetae.*multiply_secrets.*E6matrix\b", r"haetae.*E8vector_a\b"],
    arrays=[r"keygen_batch.*_(matrix|vector_a)_\d\."],
    streams={"a"},  # which a blank call of mode 5 does not reach
    cores=[],
    unused_with_knobs=[],
)

# No seed is known to reach the real bound. This one ends within a pass of every mode.
FEW_CANDIDATES = Change("haetae/interface.hpp", "MAX_CANDIDATES = 2048;", "MAX_CANDIDATES = 9;")
# What the scheme's authors meant, and what gives other keys.
ONE_SMALL_WEIGHT = Change(
    "haetae/keygen/score.hpp", "peak == smallest", "i + 1U == peak_count(mode)"
)
