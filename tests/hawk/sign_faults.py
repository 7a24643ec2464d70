"""What HAWK's signer may show and keep, and the faults that tests plant in it."""

from tests.support.planted import Change
from tests.support.profile import Campaign, Leftovers, Secrecy, Stages, Timing

SECRECY = Secrecy(
    Timing.SAME_MEAN,
    # The sampler's entry, the first layer's product, and the word that a run ends in.
    secret_addresses=["gauss", "halves", "encoder"],
    public_streams={"writer"},
    public_cores=0,
    secret_jump=Change("hawk/sign/sampler.hpp", "declassified(norm >", "(norm >"),
    missing_wipe=Change("hawk/sign/response.hpp", "transforms[i] = 0;", ""),
)

LEFTOVERS = Leftovers(variables=[], arrays=[], streams=set(), cores=[], unused_with_knobs=[])

# The IP itself notices nearly every fault in t, x or w, as a lost bit. It cannot notice one in hm.
# This seed takes two attempts, so half way through hm waits in its slot for the second.
CAMPAIGN = Campaign(
    randomness={"seed": bytes([7]) * 54},
    vital_arrays="_slots",
    flips=600,
    outcomes={"status"},
)

STAGES = Stages(reads_the_key="expand_key", see_no_secret={"frame_jobs"})

# None is needed: a damaged key ends with its first attempt, and no job has more than 64.
FEW_ATTEMPTS = None
# Job k of a call fails its first k attempts.
LATE_ATTEMPTS = Change(
    "hawk/sign/sampler.hpp",
    "declassified(norm >",
    "pass.attempt < pass.first_job + ticket.slot || declassified(norm >",
)
# At degree 512 some attempts have a coefficient of s1 beyond this range.
NARROW_RANGE = Change("hawk/sign/encoder.hpp", "folded(s1) >= range_end", "folded(s1) > 200")
