"""What HAWK's key generation may show and keep, and the faults that tests plant in it."""

from tests.support.planted import Change
from tests.support.profile import Leftovers, Secrecy, Timing

SECRECY = Secrecy(
    Timing.SHOWS_REJECTIONS,
    secret_addresses=[],
    public_streams=set(),
    public_cores=0,
    # A way out of the transforms that depends on the length of a secret.
    secret_jump=Change(
        "hawk/keygen/solver/quotient.hpp",
        "done != transforms;",
        "done != transforms && sizes.height != 255;",
    ),
    missing_wipe=Change("hawk/keygen/solver/solver.hpp", "solver_norms[slot] = 0;", ""),
)

LEFTOVERS = Leftovers(variables=[], arrays=[], streams=set(), cores=[], unused_with_knobs=[])

# No seed is known to reach the real bound.
FEW_CANDIDATES = Change("hawk/interface.hpp", "MAX_CANDIDATES = 8192;", "MAX_CANDIDATES = 3;")
# One bit of the final F is flipped.
WRONG_REDUCTION = Change(
    "hawk/keygen/solver/solver.hpp",
    "  if (is_inner) {\n    passes &=",
    "  solver_work[0][EVEN_REGION] ^= now.step == REDUCE && now.depth == 0 ? 1 : 0;\n"
    "  if (is_inner) {\n    passes &=",
)
NO_RINSE = Change("hawk/keygen/keygen.hpp", "if (passes || rinses) {", "if (passes) {")
ENCODER_NOT_RINSED = Change("hawk/keygen/keygen.hpp", "if (found || rinses) {", "if (found) {")
