"""What `run_test.py --leakage` gives ML-DSA's IPs."""

from ..stimuli import Inputs
from .interface import SEED_BYTES
from .params import TR

# With another key's rho and tr the signatures are not valid, which no IP can tell.
STIMULI = Inputs({"seed": SEED_BYTES}, (slice(SEED_BYTES), TR))
