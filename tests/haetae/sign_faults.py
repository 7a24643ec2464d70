"""What HAETAE's signer may show and keep, and the faults that tests plant in it."""

from tests.support.planted import Change
from tests.support.profile import Campaign, Leftovers, Secrecy, Stages, Timing

# They carry the public key, and the matrix that it gives.
MATRIX_STREAMS = {"t", "groups", "uniform", "joined", "column", "entries"}

SECRECY = Secrecy(
    Timing.SAME_MEAN,
    secret_addresses=["trial", "place"],
    public_streams={"writer"},
    public_cores=0,
    secret_jump=Change("haetae/sign/respond.hpp", "declassified(in_bounds &", "(in_bounds &"),
    missing_wipe=Change(
        "haetae/sign/secret_product.hpp", "pass.loads_key || pass.wipes", "pass.loads_key"
    ),
)

LEFTOVERS = Leftovers(
    variables=[r"haetae.*multiply_transforms.*E6matrix\b"],
    arrays=[r"multiply_transforms.*_matrix_\d\."],
    streams=MATRIX_STREAMS,
    cores=[],
    unused_with_knobs=[],
)

CAMPAIGN = Campaign(
    randomness={"seed": bytes([2]) * 32},
    vital_arrays="_planes",
    flips=600,
    outcomes={"timeout"},
)

STAGES = Stages(reads_the_key="split_secret_key", see_no_secret={"frame_jobs"})

# A key in range can be too long for any attempt to pass. This bound ends within a pass.
FEW_ATTEMPTS = Change("haetae/interface.hpp", "MAX_ATTEMPTS = 1024;", "MAX_ATTEMPTS = 5;")
# One row in 300 needs more than these blocks, where one in 100,000 needs more than the real ones.
SHORTER_ROWS = Change("haetae/sign/pass.hpp", "SHORT_ROW_BLOCKS = 53;", "SHORT_ROW_BLOCKS = 52;")
NO_LONG_ROWS = Change("haetae/interface.hpp", "MAX_ROW_BLOCKS = 64;", "MAX_ROW_BLOCKS = 52;")
# Roundings that no published record notices.
GAIN_ROUNDS_ITS_SQUARE = Change("haetae/sign/gain.hpp", "product != SQUARE ||", "true ||")
TRIAL_CUTS_ITS_ARGUMENT = Change("haetae/sign/trial.hpp", ">> 28) + 1) >> 1", ">> 28) + 0) >> 1")
